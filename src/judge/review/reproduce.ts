import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parse } from 'unbash';
import { parseCommands } from '../../shell/parse.js';
import type { CommandRun } from '../../task/check-result.js';
import type { Defect } from '../../task/review.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { runShell } from '../../worktree/run-command.js';
import { observe } from '../checks/measurement.js';

const mostRuns = 5;
const keptOutput = 2000;

/** Runs the repros, each on a checkout of its own, so that one cannot break the code for the next. */
export async function reproduce(
  context: AttemptContext,
  commit: string,
  claimed: Omit<Defect, 'reproduced'>[],
  log: string,
): Promise<Defect[]> {
  const defects: Defect[] = [];
  let runs = 0;
  for (const defect of claimed) {
    const { repro, root } = defect;
    const isRun = repro !== null && parse(repro).errors === undefined && runs++ < mostRuns;
    const run = (alone: boolean): Promise<string | undefined> =>
      failureOf(context, commit, repro ?? '', root, { log: `${log}-${runs}`, alone });
    // The load of other tasks may have failed it.
    const output = isRun && (await run(false)) !== undefined ? await run(true) : undefined;
    defects.push({ ...defect, reproduced: output !== undefined, output });
  }
  return defects;
}

/** The end of a repro's output, if it started and failed. */
function failureOf(
  context: AttemptContext,
  commit: string,
  repro: string,
  root: string | undefined,
  { log, alone }: { log: string; alone: boolean },
): Promise<string | undefined> {
  return inCleanCheckout(context, commit, log, async ({ cwd }, setupFailure) => {
    if (setupFailure) return undefined;
    const command = root ? repro.replaceAll(root, cwd) : repro;
    const run = await runShell(context, { run: command, worktree: cwd, log, alone });
    return !run.passed && started(run) && !lacksFile(command, cwd, run) ? run.output.slice(-keptOutput) : undefined;
  });
}

/** 126 and 127 are the shell's codes for a program that it cannot start. One that was stopped has no code. */
function started(run: CommandRun): boolean {
  const { exitCode, missingProgram, missingScript, denial } = observe(run, run.output, undefined);
  return ![null, 126, 127].includes(exitCode) && (missingProgram ?? missingScript ?? denial) === undefined;
}

/** Whether it complains of a file that it names and does not write, such as a script left in the reviewer's checkout. */
function lacksFile(command: string, worktree: string, { output }: CommandRun): boolean {
  const commands = parseCommands(command);
  const folders = [worktree, ...commands.flatMap(({ words: [program, to] }) => (program === 'cd' && to ? [to] : []))];
  const paths = commands.flatMap(({ words }) => words).filter((word) => /^[\w./][\w./-]*\.\w+$/.test(word));
  return paths.some(
    (path) =>
      command.indexOf(basename(path)) === command.lastIndexOf(basename(path)) &&
      output.includes(basename(path)) &&
      !folders.some((folder) => existsSync(resolve(worktree, folder, path))),
  );
}
