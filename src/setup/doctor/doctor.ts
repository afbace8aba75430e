import { resolve } from 'node:path';
import { agentsOf } from '../../config/agents.js';
import { findConfigFile } from '../../config/config-file.js';
import { defaultSettings, loadConfig } from '../../config/load-config.js';
import type { Settings } from '../../config/settings.js';
import { resolveBase } from '../../git/refs.js';
import { openRepository, type Repository } from '../../git/repository.js';
import { count } from '../../report/wording.js';
import { readTasks } from '../../sources/files/read-tasks.js';
import { isGitHubArgument } from '../../sources/github/address.js';
import type { ProjectOptions } from '../../store/project.js';
import { examineAsCron } from './as-cron.js';
import { probeAgent, probeDisk, probeGit, probeRedis, probeSandbox, probeWebhook } from './machine.js';
import { rehearse } from './rehearse.js';
import { examine, fine, type Result } from './result.js';

export interface DoctorOptions extends Pick<ProjectOptions, 'cwd'> {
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

/** What could be read of the project. `settings` has the project's own, then each task's; it is empty if they are faulty. */
interface Reading {
  repo?: Repository;
  settings: Settings[];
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
  const { repo, settings, results } = await readProject(cwd, files);
  const canRehearse = options.rehearse && repo !== undefined && results.every(({ status }) => status === 'ok');
  if (canRehearse && !options.here) return examineAsCron({ cwd, root: repo.cwd, files, settings, signal });

  const root = repo?.cwd ?? '/';
  const [project = defaultSettings()] = settings;
  const agents = new Map(settings.flatMap(agentsOf).map((agent) => [agent.name, agent]));
  const found = await Promise.all([
    examine('git', probeGit),
    results,
    examine('Redis', probeRedis),
    repo ? examine('disk', () => probeDisk(repo, project)) : [],
    examine('sandbox', () => probeSandbox(repo, project)),
    ...[...agents].map(([name, agent]) => examine(name, () => probeAgent(agent, root, settings))),
    examine('Slack', probeWebhook),
  ]);
  return [...found.flat(), ...(canRehearse ? await rehearse(repo, settings, signal) : [])];
}

async function readProject(cwd: string, files: string[]): Promise<Reading> {
  const reading: Omit<Reading, 'results'> = { settings: [] };
  const results = await examine('repository', async () => {
    reading.repo = await openRepository(cwd);
    return reading.repo.cwd;
  });
  const { repo } = reading;
  // Outside a repository, the machine is examined for the defaults.
  if (repo === undefined) return { settings: [defaultSettings()], results };

  const ofSettings = await examine('swarm.yaml', async () => {
    const config = await loadConfig(repo.cwd);
    reading.settings = [config.settings];
    const ofTasks = await examine('tasks', async () => {
      const tasks = await readTasks(
        files.filter((arg) => !isGitHubArgument(arg)),
        { cwd, root: repo.cwd, config },
      );
      reading.settings.push(...tasks.map((task) => task.settings));
      return files.length > 0 ? count(tasks.length, 'file') : [];
    });
    const { base } = config.settings;
    const ofBase = await examine('base', async () => `${(await resolveBase(repo, base)).slice(0, 12)} (${base})`);
    return [
      fine('swarm.yaml', (await findConfigFile(repo.cwd)) ? 'valid' : 'none, so the defaults apply'),
      ...ofTasks,
      ...ofBase,
    ];
  });
  return { ...reading, results: [...results, ...ofSettings] };
}
