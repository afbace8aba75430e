import { resolve } from 'node:path';
import { agentsOfAll } from '../../config/agents.js';
import { findConfigFile } from '../../config/config-file.js';
import { defaultSettings, loadConfig } from '../../config/load-config.js';
import type { Settings } from '../../config/settings.js';
import { resolveBase } from '../../git/refs.js';
import { openRepository, type Repository } from '../../git/repository.js';
import { count } from '../../report/wording.js';
import { readTasks } from '../../sources/files/read-tasks.js';
import { isGitHubArgument } from '../../sources/github/address.js';
import { probeAgent, probeDisk, probeGit, probeRedis, probeSandbox, probeWebhook } from './machine.js';
import { examineAsCron, rehearse } from './rehearse.js';
import { examine, fine, type Result } from './result.js';

export interface DoctorOptions {
  cwd?: string;
  /** Task files, folders or globs, whose agents and checks are examined too. */
  files?: string[];
  /** Look from cron's environment, and also run set-up and the checks on the base. */
  rehearse?: boolean;
  /** Rehearse in this process's environment instead. */
  here?: boolean;
  signal?: AbortSignal;
}

export interface Diagnosis {
  schema: 1;
  /** Whether there is nothing worse than a warning. */
  ok: boolean;
  results: Result[];
}

/** Examines all that a run needs, and names the fix for each fault. It spends no tokens. */
export async function doctor(options: DoctorOptions = {}): Promise<Diagnosis> {
  const results = await examineAll(options);
  return { schema: 1, ok: results.every(({ status }) => status === 'ok' || status === 'warning'), results };
}

async function examineAll(options: DoctorOptions): Promise<Result[]> {
  const { files = [], signal = new AbortController().signal } = options;
  const cwd = resolve(options.cwd ?? '.');
  const opened = openRepository(cwd);
  const results = await examine('repository', async () => (await opened).cwd);
  const repo = await opened.catch(() => undefined);
  // Outside a repository, the machine is examined for the defaults.
  const settings = repo ? [] : [defaultSettings()];
  if (repo) results.push(...(await examine('swarm.yaml', () => readProject(repo, cwd, files, settings))));
  const canRehearse = options.rehearse && repo !== undefined && results.every(({ status }) => status === 'ok');
  if (canRehearse && !options.here) return examineAsCron(repo.cwd, settings, { cwd, files, signal });

  const root = repo?.cwd ?? '/';
  const [project = defaultSettings()] = settings;
  const found = await Promise.all([
    examine('git', probeGit),
    results,
    examine('Redis', probeRedis),
    repo ? examine('disk', () => probeDisk(repo, project)) : [],
    examine('sandbox', () => probeSandbox(repo, project)),
    ...agentsOfAll(settings).map((agent) => examine(agent.name, () => probeAgent(agent, root, settings))),
    examine('Slack', probeWebhook),
  ]);
  return [...found.flat(), ...(canRehearse ? await rehearse(repo, settings, signal) : [])];
}

/** Adds the project's settings to `settings`, then each task's, as far as they can be read. */
async function readProject(repo: Repository, cwd: string, files: string[], settings: Settings[]): Promise<Result[]> {
  const config = await loadConfig(repo.cwd);
  settings.push(config.settings);
  const ofTasks = await examine('tasks', async () => {
    const paths = files.filter((arg) => !isGitHubArgument(arg));
    const tasks = await readTasks(paths, { cwd, root: repo.cwd, config });
    settings.push(...tasks.map((task) => task.settings));
    return files.length > 0 ? count(tasks.length, 'file') : [];
  });
  const { base } = config.settings;
  const ofBase = await examine('base', async () => `${(await resolveBase(repo, base)).slice(0, 12)} (${base})`);
  const ofFile = fine('swarm.yaml', (await findConfigFile(repo.cwd)) ? 'valid' : 'none, so the defaults apply');
  return [ofFile, ...ofTasks, ...ofBase];
}
