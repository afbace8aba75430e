import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { agentFor } from '../../agents/agents.js';
import { requireTools } from '../../attempt/required-tools.js';
import { agentsOf, agentsOfAll } from '../../config/agents.js';
import { refuse } from '../../config/bad-input.js';
import { addToEnvFile, envFilePath } from '../../config/env-file.js';
import { swarmHome } from '../../config/home.js';
import { loadConfig } from '../../config/load-config.js';
import type { Settings } from '../../config/settings.js';
import { describeProblem, SwarmError } from '../../error/swarm-error.js';
import { openRepository } from '../../git/repository.js';
import { locate } from '../../sources/files/find-files.js';
import { readTasks } from '../../sources/files/read-tasks.js';
import { isGitHubArgument, namedNow } from '../../sources/github/address.js';
import { listSchedules, replaceEntries, scheduleId } from './crontab.js';
import { nightEnvironment } from './environment.js';
import { cronLine, readExpression } from './line.js';

export interface ScheduleOptions {
  cwd?: string;
  /** A cron expression. */
  when: string;
  /** Task files, folders, globs or `github:` arguments. They are looked up each night. */
  files: string[];
  /** A time of day, as HH:MM. */
  until?: string;
  concurrency?: number;
  /** Put the line in the user's crontab, and the secrets that the env file lacks into that. */
  install?: boolean;
}

export interface Scheduled {
  schema: 1;
  id: string;
  line: string;
  /** When the line next fires, in ISO 8601. */
  next: string;
  log: string;
  /** Holds the command, if that is too long for a crontab. */
  script: string | null;
  crontab: 'added' | 'replaced' | 'unchanged' | null;
  /** Names of variables that are set now: just `saved` to the file, `lacking` there, or `differing` from it. */
  envFile: { path: string; saved: string[]; lacking: string[]; differing: string[] };
  /** What would keep a night from starting, if it began now. */
  warnings: string[];
}

/** Makes a crontab line that runs the task files in cron's bare environment, and that holds no secret. */
export async function schedule(options: ScheduleOptions): Promise<Scheduled> {
  const { expression, next } = readExpression(options.when);
  const flags = runFlags(options);
  const root = (await openRepository(options.cwd ?? '.')).cwd;
  const cwd = await realpath(options.cwd ?? '.');
  const words = options.files.map((arg) => (isGitHubArgument(arg) ? namedNow(arg) : arg.replace(/^-/, './-')));
  const paths = options.files.filter((arg) => !isGitHubArgument(arg));
  const usesGitHub = paths.length < words.length;
  const [settings, warnings] = await lookAhead(paths, cwd, root);
  if (usesGitHub && !Object.keys(process.env).some((name) => /^(?:GH|GITHUB)_(?:ENTERPRISE_)?TOKEN$/.test(name)))
    warnings.push("cron may not reach gh's login in a keychain. To be sure, set GH_TOKEN, and run this again");
  const { pinned, lacking, differing } = await nightEnvironment(root, settings, usesGitHub);

  const located = options.files.map((file) => locate(file, cwd));
  const id = scheduleId(root, located);
  const log = join(swarmHome(), `cron-${id}.log`);
  const args = ['-C', cwd, 'run', ...flags, ...words];
  const { line, script } = await cronLine({ id, expression, variables: pinned, args, log });

  const names = Object.keys(lacking).sort();
  const envFile = { path: envFilePath(), saved: [], lacking: names, differing };
  const printed = { schema: 1, id, line, next: next.toISOString(), log, script, envFile, warnings } as const;
  if (!options.install) return { ...printed, crontab: null };

  // No secret is written for a crontab that cannot even be read, and no line is installed without its secrets.
  await listSchedules();
  if (names.length > 0) await addToEnvFile(lacking);
  const [old] = await replaceEntries((other) => other === id, line);
  const crontab = old === undefined ? 'added' : old.line === line ? 'unchanged' : 'replaced';
  return { ...printed, crontab, envFile: { ...envFile, saved: names, lacking: [] } };
}

function runFlags({ files, until, concurrency }: ScheduleOptions): string[] {
  if (files.length === 0 || files.some((file) => file.trim() === ''))
    refuse(undefined, 'Name the task files to run', 'For example: swarm schedule "0 2 * * *" "tasks/*.md"');
  const clock = until?.normalize('NFKC').trim();
  if (clock !== undefined && !/^(?:[01]?\d|2[0-3]):[0-5]\d$/.test(clock))
    refuse(undefined, `--until ${until} is not a time of day`, 'For example: --until 07:00');
  return [...(clock ? ['--until', clock] : []), ...(concurrency ? ['-j', String(concurrency)] : [])];
}

/** Tasks and tools may still arrive before the night, so what is wrong with them is only a warning. */
async function lookAhead(files: string[], cwd: string, root: string): Promise<[Settings[], warnings: string[]]> {
  const warnings = new Set<string>();
  const warn = (error: unknown): [] => {
    if (!(error instanceof SwarmError)) throw error;
    for (const problem of error.problems) warnings.add(describeProblem(problem));
    return [];
  };
  const config = await loadConfig(root);
  const tasks = await readTasks(files, { cwd, root, config }).catch(warn);
  const settings = [config.settings, ...tasks.map((task) => task.settings)];
  const byAgents = new Map(settings.map((each) => [JSON.stringify(agentsOf(each)), each]));
  for (const each of byAgents.values()) await requireTools(each, root).catch(warn);
  for (const choice of agentsOfAll(settings)) {
    const warning = await agentFor(choice).scheduleWarning?.();
    if (warning) warnings.add(`${warning.detail}. ${warning.fix}`);
  }
  if (files.length > 1 && files.every((file) => /^[^*?{]*\.\w+$/.test(file))) {
    warnings.add('The line names these files only. To take up new ones each night, put the glob in quotes');
  }
  return [settings, [...warnings]];
}
