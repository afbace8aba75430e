import { access, constants, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { openContext } from '../attempt/context.js';
import { requireTools } from '../attempt/required-tools.js';
import { trySandbox } from '../attempt/sandbox-trial.js';
import { agentNames } from '../config/agents.js';
import { type Config, loadConfig, override } from '../config/load-config.js';
import type { Settings } from '../config/settings.js';
import { suggest } from '../config/suggest.js';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { isDirty } from '../git/branches.js';
import { resolveBase } from '../git/refs.js';
import { openRepository } from '../git/repository.js';
import { newMark } from '../process/mark.js';
import { requireSandbox } from '../sandbox/sandboxed.js';
import { writeAll } from '../setup/new/write-all.js';
import { locate } from '../sources/files/find-files.js';
import type { Fault } from '../sources/plan/answer.js';
import type { PlannedFile } from '../sources/plan/check-plan.js';
import { readGoal } from '../sources/plan/goal.js';
import { makePlan } from '../sources/plan/make-plan.js';
import type { ProjectOptions } from '../store/project.js';
import { originOf } from '../task/origin.js';
import { newId } from '../task/task.js';
import type { Usage } from '../task/usage.js';
import { logsFolder } from '../worktree/places.js';
import { withKeptSlots } from '../worktree/pool.js';

export interface PlanOptions extends Omit<ProjectOptions, 'project'> {
  /** What is wanted, or the path of a file that says it. */
  goal: string;
  /** The folder to write to. Default: `tasks` at the repository's root. */
  out?: string;
  /** Default: the project's first agent. */
  agent?: string;
  signal?: AbortSignal;
}

export interface PlannedTask {
  name: string;
  title: string;
  /** An absolute path. */
  file: string;
  /** Tasks of one step can run at the same time. */
  step: number;
  needs: string[];
  scope: string[];
  verify: string[];
}

export interface Plan {
  schema: 1;
  /** Those that were written, in order. */
  tasks: PlannedTask[];
  questions: string[];
  /** What was still wrong after the planner's second try. */
  faults: Fault[];
  usage: Usage | null;
  /** The folder with the planner's prompts and answers. */
  logs: string;
}

/** Has an agent turn a goal into task files. It writes all of them or none, and queues nothing. */
export async function plan(options: PlanOptions): Promise<Plan> {
  const { onNotice, signal = new AbortController().signal } = options;
  const cwd = resolve(options.cwd ?? '.');
  const repo = await openRepository(cwd);
  const config = await loadConfig(repo.cwd);
  const goal = await readGoal(options.goal, cwd);
  const folder = options.out === undefined ? join(repo.cwd, 'tasks') : locate(options.out, cwd);
  await requireWritable(folder);
  const settings = plannerSettings(config, options.agent);
  const [agent = { name: '' }] = settings.agents;
  const base = await resolveBase(repo, settings.base);
  await requireTools(settings, repo.cwd);
  if (settings.sandbox) await requireSandbox();
  await trySandbox(repo, settings, agent.command ? [] : [agent]);

  onNotice?.(`Planning with ${agent.name}, on ${base.slice(0, 12)} (${settings.base})`);
  if (settings.base === 'HEAD' && (await isDirty(repo)))
    onNotice?.('The checkout is dirty. The planner reads the commit, without your uncommitted changes');
  const task = { id: newId('plan'), base, settings, origin: originOf(repo) };
  const logs = join(logsFolder(repo, 'plans'), task.id);
  await removeOlder(dirname(logs), config.retentionMs);
  const context = await openContext(repo, task, { mark: newMark(), logs, signal });
  const existing = (): Promise<string[]> => readdir(folder).catch(() => []);
  const request = { goal, agent, project: { root: repo.cwd, config }, existing, onNotice };
  const made = await withKeptSlots(repo, () => makePlan(context, request)).finally(async () => {
    if (signal.aborted) await rm(logs, { recursive: true, force: true });
  });
  signal.throwIfAborted();
  const { files, questions, faults, usage = null, failure } = made;
  if (failure?.outcome === 'limited' || failure?.outcome === 'agent_unavailable') {
    const hint = 'Try again when it can, or name another with --agent';
    throw new SwarmError('missing', { message: `${agent.name} cannot plan now: ${failure.cause}`, hint });
  }
  if (files.length > 0) await writeAll(folder, new Map(files.map(({ spec, source }) => [`${spec.name}.md`, source])));
  return { schema: 1, tasks: files.map((file) => describe(file, folder)), questions, faults, usage, logs };
}

function plannerSettings({ settings, customAgents }: Config, name = settings.agents[0]?.name ?? ''): Settings {
  const names = agentNames(customAgents);
  if (names.includes(name)) return override(settings, { agent: [name], review: false }, customAgents);
  throw new SwarmError('input', { message: `There is no agent "${name}"`, hint: suggest(name, names) });
}

/** Before any token is spent. The folder itself is made only with the files. */
async function requireWritable(folder: string): Promise<void> {
  await access(`${folder}/`, constants.W_OK).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return requireWritable(dirname(folder));
    const message = `the tasks cannot be written (${messageOf(error)})`;
    throw new SwarmError('input', { file: folder, message, hint: 'Choose another folder with --out' });
  });
}

/** A plan is no task, so nothing else cleans up its logs. */
async function removeOlder(folder: string, ageMs: number): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ageMs) await rm(join(folder, name), { recursive: true, force: true });
  }
}

function describe({ spec: { name, title, settings }, step }: PlannedFile, folder: string): PlannedTask {
  const verify = settings.checks.filter(({ source }) => source === 'task').map(({ run }) => run);
  return { name, title, file: join(folder, `${name}.md`), step, needs: settings.needs, scope: settings.scope, verify };
}
