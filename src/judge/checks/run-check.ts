import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Check } from '../../config/settings.js';
import { git } from '../../git/git.js';
import type { CommandRun } from '../../task/check-result.js';
import { retargetCommand } from '../../task/checkout-paths.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { runShell } from '../../worktree/run-command.js';
import type { Worktree } from '../../worktree/worktree.js';
import { readTestOutput } from '../output/read-output.js';
import { keepsRunnersExitCode } from '../scripts/commands.js';
import { commandReader } from '../scripts/expand.js';
import { thorough, verbose } from '../scripts/tools.js';
import { type Observation, observe } from './measurement.js';

const largestReportBytes = 16 * 1024 * 1024;
const goChatter = /^(?:=== (?:RUN|PAUSE|CONT|NAME) | *--- PASS: ).*\n/gm;

export interface Observed {
  /** Whether it left files. Absent if nobody looked. */
  builds?: boolean;
  runs: CommandRun[];
  /** Of the last run. */
  observation: Observation;
  output: string;
}

export interface Rerun {
  /** Whether a run needs no rerun. By default, one that passed. */
  isSettled?(run: Observation): boolean;
  /** Whether the failure is a known one. Its rerun then need not go alone, which would hold up the other tasks. */
  isExpected?(run: Observation): Promise<boolean>;
}

/**
 * Runs a check, and once more if it fails: alone, since the load of other tasks may have failed it. The rerun goes on
 * after a first failure, to show all of them.
 */
export async function runWithRerun(
  context: AttemptContext,
  worktree: Worktree,
  check: Check,
  log: string,
  { isSettled = (run): boolean => run.passed, isExpected }: Rerun = {},
): Promise<Observed> {
  const asSetUp = { ...worktree, index: `${worktree.aside}/index` };
  await git(asSetUp, ['add', '--update']);
  const first = await runAsWritten(context, worktree, check, log);
  if (isSettled(first.observation)) return first;
  const rerun = async (alone: boolean): Promise<Observed> => {
    // A check that mends what it finds, as formatters do, would pass its rerun on files that are not the commit's.
    await git(asSetUp, ['checkout-index', '--all', '--force']);
    return runAsWritten(context, worktree, { ...check, run: thorough(check.run), alone }, `${log}-rerun`);
  };
  const alone = !(await isExpected?.(first.observation));
  let second = await rerun(alone);
  if (!alone && !isSettled(second.observation) && !(await isExpected?.(second.observation))) second = await rerun(true);
  return { ...second, runs: [...first.runs, ...second.runs] };
}

export function runToTheEnd(context: AttemptContext, worktree: Worktree, check: Check, log: string): Promise<Observed> {
  return runAsWritten(context, worktree, { ...check, run: thorough(check.run) }, log);
}

async function runAsWritten(
  context: AttemptContext,
  { cwd, start }: Worktree,
  check: Check & { alone?: boolean },
  log: string,
): Promise<Observed> {
  const command = retargetCommand(verbose(check.run), context.task.origin, cwd);
  const run = await runShell(context, { ...check, run: command, worktree: cwd, log });
  const logged = await readFile(join(context.logs, `${log}.log`), 'utf8');
  // Each checkout has its own path, and test names must be the same in all of them.
  const output = stripVTControlCharacters(logged).replaceAll(`${cwd}/`, '').replaceAll(cwd, '.');
  const report = readTestOutput(output) ?? readTestOutput(context.redact(await junitFile(cwd, check)));
  const shown = output.replace(goChatter, '');
  const tail = shown === output ? run.output : shown.slice(-run.output.length).trim();
  const failures = (report?.failed.length ?? 0) + (report?.unloaded.length ?? 0);
  // A wrapper script or a pipe may exit with 0 whatever the runner did.
  const isMasked =
    run.passed && failures > 0 && !keepsRunnersExitCode((await commandReader(context.repo, start))(check));
  const outcome = isMasked ? { ...run, passed: false, ending: 'exited with 0, but tests failed' } : run;
  return { runs: [{ ...outcome, output: tail }], observation: observe(outcome, output, report), output };
}

/** The XML report that a check's command names, if the run wrote one. */
async function junitFile(worktree: string, { run, cwd = '.' }: Check): Promise<string> {
  const name = /(?<=[ =])\w[\w./-]*\.xml\b/.exec(run)?.[0];
  if (name === undefined) return '';
  const file = join(worktree, cwd, name);
  const stats = await lstat(file).catch(() => undefined);
  return stats?.isFile() && stats.size <= largestReportBytes ? readFile(file, 'utf8') : '';
}
