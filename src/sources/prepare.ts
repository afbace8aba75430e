import { resolve } from 'node:path';
import { agentFor } from '../agents/agents.js';
import { requireTools } from '../attempt/required-tools.js';
import { trySandbox } from '../attempt/sandbox-trial.js';
import { agentsOf } from '../config/agents.js';
import { parseBudget } from '../config/amounts.js';
import { refuse } from '../config/bad-input.js';
import { parseDeadline } from '../config/duration.js';
import { type Config, loadConfig } from '../config/load-config.js';
import type { Budget, Settings } from '../config/settings.js';
import { SwarmError } from '../error/swarm-error.js';
import { isDirty } from '../git/branches.js';
import { branchOf, findCommit, resolveBase } from '../git/refs.js';
import { openRepository, type Repository } from '../git/repository.js';
import { sharedUrl } from '../store/connection.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import type { TaskSpec } from '../task/spec.js';
import type { Task } from '../task/task.js';
import { mostAgents } from '../worker/seats.js';
import { nameClashes, readTasks } from './files/read-tasks.js';
import { isGitHubArgument, parseRequest } from './github/address.js';
import type { FromGitHub } from './github/read.js';
import { readTexts, type TaskText } from './texts.js';

export interface SubmitOptions extends ProjectOptions {
  /** Task files, folders or globs; or `github:123`, an issue's URL, `github:label=NAME` or `github:feedback`. */
  files: string[];
  /** Tasks that an agent wrote. They have no file, and can loosen no setting. */
  texts?: TaskText[];
  /** Queue a file even if it was submitted before. */
  force?: boolean;
  concurrency?: number;
  /** When unfinished tasks end as `deadline`, such as `07:00` or `6h`. */
  until?: string;
  /** For the whole run, such as `$20` or `5M tokens`. */
  budget?: string;
}

type Base = Pick<Task, 'pinned' | 'baseBranch'>;

/** A submit with everything checked that can be checked without Redis. */
export interface Prepared {
  repo: Repository;
  config: Config;
  project: string;
  entries: ({ spec: TaskSpec } & Base)[];
  github?: FromGitHub;
  force: boolean;
  until?: string;
  /** What to tell the user, once Redis has answered: a failure should be the only thing said. */
  notes: string[];
}

export async function prepare(options: SubmitOptions, willRunHere: boolean): Promise<Prepared> {
  const { force = false } = options;
  const until = options.until === undefined ? undefined : parseDeadline(options.until).toISOString();
  const cwd = resolve(options.cwd ?? '.');
  const repo = await openRepository(cwd);
  const config = await loadConfig(repo.cwd);
  if (options.budget !== undefined) config.settings.runBudget = runBudget(options.budget);
  const ignored = new Set<string>();
  const requests = options.files.filter(isGitHubArgument).map(parseRequest);
  const paths = options.files.filter((arg) => !isGitHubArgument(arg));
  const context = { cwd, root: repo.cwd, config };
  const specs = await readTasks(paths, {
    ...context,
    onIgnoredKey: (key) => ignored.add(key),
    onIgnoredLine: (at) => options.onNotice?.(`${at} is left as text. To make it a check, write Verify: \`COMMAND\``),
  });
  specs.push(...(await readTexts(options.texts ?? [], context)));
  // These throw if their variables are faulty.
  sharedUrl();
  mostAgents();
  const project = options.project ?? config.project ?? repo.clone;
  let github: FromGitHub | undefined;
  if (requests.length > 0) {
    const { readGitHub } = await import('./github/read.js');
    const how = { settings: config.settings, force };
    github = await withProject({ ...options, repo, project }, (open) => readGitHub(open, requests, how));
    specs.push(...github.specs);
  }
  const clashes = nameClashes(specs);
  if (clashes.length > 0) throw new SwarmError('input', ...clashes);
  for (const spec of specs) requireMeasurable(spec);

  const bases = new Map<string, Base>();
  const entries: Prepared['entries'] = [];
  for (const spec of specs) {
    const name = spec.settings.base;
    const base = bases.get(name) ?? { pinned: await resolveBase(repo, name), baseBranch: await branchOf(repo, name) };
    bases.set(name, base);
    entries.push({ spec, ...base });
  }
  if (specs.length > 0 && (await findCommit(repo, 'refs/heads/swarm'))) {
    throw new SwarmError('missing', {
      message: 'A branch named swarm keeps git from making the result branches, swarm/<id>',
      hint: 'Rename it: git branch -m swarm NEW-NAME',
    });
  }
  if (willRunHere) await requireRunnable(repo, config.settings, specs);

  const notes = [...bases].map(([name, { pinned }]) => `Base: ${pinned.slice(0, 12)} (${name})`);
  if (ignored.size > 0) notes.push(`Ignored in front matter, as another tool's: ${[...ignored].join(', ')}`);
  if (bases.has('HEAD') && (await isDirty(repo))) {
    notes.push('The checkout is dirty. Tasks start from the commit, without your uncommitted changes');
  }
  return { repo, config, project, entries, github, force, until, notes };
}

function runBudget(text: string): Budget {
  const hint = 'For example: --budget 20usd, --budget 5M';
  return parseBudget(text) ?? refuse(undefined, `--budget ${text} is not an amount`, hint);
}

/** Finds a missing agent or a broken sandbox now, before every task has failed on it. */
async function requireRunnable(repo: Repository, project: Settings, specs: TaskSpec[]): Promise<void> {
  const all = specs.map(({ settings }) => settings);
  const kinds = new Map(all.map((each) => [JSON.stringify([agentsOf(each), each.checks.length > 0]), each]));
  for (const settings of kinds.values()) await requireTools(settings, repo.cwd);
  // A custom agent has no sandbox.
  const builtIn = all.flatMap(agentsOf).filter(({ command }) => !command);
  const runsCommands = all.some(({ setup, checks }) => setup.length + checks.length > 0);
  if (runsCommands || builtIn.length > 0) await trySandbox(repo, project, builtIn);
}

/** Without prices, a budget in dollars would never be reached. */
function requireMeasurable({ file, settings }: TaskSpec): void {
  const { budget, runBudget, prices } = settings;
  const inDollars = [budget, runBudget].some((limit) => limit && 'usd' in limit);
  const unpriced = agentsOf(settings).find((choice) => agentFor(choice).needsPrices && !prices[choice.name]);
  if (!inDollars || unpriced === undefined) return;
  const hint = `Give the budget in tokens, or add to swarm.yaml: prices: { ${unpriced.name}: { input: 1.25, output: 10 } }`;
  refuse(file, `its budget is in dollars, and ${unpriced.name} reports only tokens`, hint);
}
