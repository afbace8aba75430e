import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { socketFolder, swarmHome } from '../config/home.js';
import type { Settings } from '../config/settings.js';
import { throughFilters } from '../config/shell-script.js';
import type { Repository } from '../git/repository.js';
import { allowedEnvironment, networkVariables, pickVariables } from '../process/environment.js';
import { readTail } from '../process/read-tail.js';
import { type SandboxPolicy, sandboxPolicy } from '../process/sandbox/policy.js';
import { sandboxed } from '../process/sandbox/sandbox.js';
import { describeExit, type Supervision, succeeded, supervise } from '../process/supervise.js';
import type { CommandRun } from '../task/check-result.js';
import type { Task } from '../task/task.js';

const shortestDefaultTimeoutMs = 10 * 60_000;
const outputTailBytes = 6000;

/** What it takes to run a command on a task's behalf. */
export interface Bench extends Supervision {
  repo: Repository;
  task: Pick<Task, 'id' | 'base' | 'settings' | 'origin'> & Partial<Pick<Task, 'pinned'>>;
  /** The user's checkout, which `copy` reads from. */
  checkout: string;
  /** The secret values of `copy` and `env`. */
  secrets: string[];
  /** The attempt's number. */
  attempt?: number;
  /** The paths that `copy` names. */
  copies: string[];
  /** The folder for this attempt's logs. */
  logs: string;
}

export interface ShellCommand {
  run: string;
  worktree: string;
  cwd?: string;
  timeoutMs?: number;
  /** The log's name. */
  log: string;
  setup?: boolean;
}

/** Runs set-up or a check: in the sandbox, with an allow-listed environment. Throws if the attempt is aborted. */
export async function runShell(
  bench: Bench,
  { run, worktree, cwd, timeoutMs, log, setup }: ShellCommand,
): Promise<CommandRun> {
  const { settings } = bench.task;
  // The shell enters `cwd` itself, so that a folder that is gone is a failed command like any other.
  const shell = ['/bin/sh', '-c', 'cd "./$0" && exec "$@"', cwd ?? '.', ...userShell(), throughFilters(run)];
  const command = settings.sandbox ? sandboxed(policyFor(bench, worktree, setup), shell) : shell;
  const env = { CI: 'true', NO_COLOR: '1', ...(setup && pickVariables(networkVariables)), ...taskEnvironment(bench) };
  const file = join(bench.logs, `${log}.log`);
  const limit = timeoutMs ?? defaultTimeout(settings);
  const exit = await supervise({ command, cwd: worktree, env, timeoutMs: limit, log: file }, bench);
  bench.signal.throwIfAborted();
  return {
    passed: succeeded(exit),
    exitCode: exit.code,
    ending: describeExit(exit),
    output: await readTail(file, outputTailBytes),
    durationMs: exit.durationMs,
  };
}

/** What set-up, the agent's commands and the checks all see. */
export function taskEnvironment({ repo, task, attempt = 1 }: Bench): Record<string, string> {
  const { env, network, sandbox } = task.settings;
  const allowed = allowedEnvironment([...env, ...(network === true ? networkVariables : [])]);
  return {
    ...allowed,
    ...(sandbox && lfsVariables(repo)),
    SWARM_TASK_ID: task.id,
    SWARM_BASE: task.base,
    SWARM_ATTEMPT: String(attempt),
  };
}

export function policyFor(
  { repo, checkout, task: { settings } }: Bench,
  worktree: string,
  setup?: boolean,
): SandboxPolicy {
  return sandboxPolicy({
    worktree,
    protect: [repo.cwd, checkout, repo.commonDir],
    hide: [swarmHome(), socketFolder()],
    write: settings.sandbox ? settings.sandbox.write : [],
    network: settings.network === true,
    setup,
  });
}

/** A short limit on the agent is no reason to reject work for a slow suite. */
function defaultTimeout(settings: Settings): number {
  return Math.max(settings.timeoutMs, shortestDefaultTimeoutMs);
}

/** People write `source` and `[[`. With `-e`, a failure on any line of a longer command counts. */
function userShell(): string[] {
  return [which.sync('bash', { nothrow: true }) ?? '/bin/sh', '-e', '-c'];
}

/** Even `git status` makes Git LFS write to its store, which a sandbox cannot. It gets a scratch one, and still reads the real one. */
function lfsVariables({ commonDir }: Repository): Record<string, string> {
  if (!existsSync(join(commonDir, 'lfs/objects'))) return {};
  return {
    GIT_CONFIG_PARAMETERS: `'lfs.storage=/tmp/swarm-lfs-${process.getuid?.()}'`,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: join(commonDir, 'objects'),
  };
}
