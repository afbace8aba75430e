import { pathMatcher } from '../../config/path-patterns.js';
import { pathsOf } from '../../git/change.js';
import { changesBetween } from '../../git/compare.js';
import type { CheckResult } from '../../task/check-result.js';
import { errorsOf, type Finding } from '../../task/finding.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { commandReader } from '../scripts/expand.js';
import { watchForBuild } from './builds.js';
import { checkFindings, checkResultOf, findInconclusive, findUnstartable, type Obstacle } from './check-rules.js';
import { failsAsOnBase, measureBase, measureTree } from './measure-tree.js';
import { type Measurement, type Observation, observe } from './measurement.js';
import { probeRedChecks } from './red-base.js';
import { type Observed, runWithRerun } from './run-check.js';

export interface CommitCheck {
  checks: CheckResult[];
  /** `check_failed`, `already_failing` and `flaky`. */
  findings: Finding[];
  /** Set if a check cannot start on the base either. */
  unstartable?: string;
  inconclusive: Obstacle[];
}

/** Runs the checks on a commit, and compares their failures with those on the task's base. It needs no claim. */
export async function checkCommit(context: AttemptContext, commit: string): Promise<CommitCheck> {
  const changed = (await changesBetween(context.repo, context.task.base, commit)).flatMap(pathsOf);
  const measurements = await measureCommit(context, commit, changed);
  const unstartable = findUnstartable(measurements, Boolean(context.task.settings.sandbox))?.cause;
  if (!unstartable && errorsOf(checkFindings(measurements)).length === 0)
    await probeRedChecks(context, commit, measurements);
  const findings = checkFindings(measurements).map((finding) => ({
    ...finding,
    message: context.redact(finding.message),
  }));
  return {
    checks: measurements.map(checkResultOf),
    findings,
    unstartable,
    inconclusive: findInconclusive(measurements),
  };
}

/**
 * Runs the checks that the changed paths call for on a commit alone, in a clean checkout after set-up, and those that
 * fail on the base too. With nothing changed, the commit stands for the base and every check runs.
 */
export async function measureCommit(
  context: AttemptContext,
  commit: string,
  changed: string[],
  onChecked?: (finished: CheckResult[]) => void,
): Promise<Measurement[]> {
  const { repo, task } = context;
  if (task.settings.checks.length === 0) return [];
  const commandsOf = await commandReader(repo, commit);
  const measurements = task.settings.checks.map(
    (check): Measurement => ({ check, runs: [], steps: commandsOf(check) }),
  );
  const due = measurements.filter(
    ({ check }) => !check.paths || changed.length === 0 || changed.some(pathMatcher(check.paths)),
  );
  if (due.length === 0) return measurements;
  const failure = await measureTree(context, {
    commit,
    purpose: 'check',
    measurements: due,
    logOf: (measurement) => `check-${measurements.indexOf(measurement) + 1}`,
    run: (worktree, measurement, log) => {
      const { check } = measurement;
      const isExpected = async (run: Observation): Promise<boolean> =>
        check.source === 'project' && failsAsOnBase(context, measurement, run);
      const run = (): Promise<Observed> => runWithRerun(context, worktree, check, log, { isExpected });
      return measurement === due.at(-1) ? run() : watchForBuild(worktree, run);
    },
    take: (measurement, { runs, observation, output, builds = true }) => {
      for (const later of builds ? due.slice(due.indexOf(measurement) + 1) : [])
        later.builtBy = [...(later.builtBy ?? []), measurement];
      Object.assign(measurement, { runs, onResult: observation }, changed.length === 0 && { onBase: observation });
      if (!observation.passed) measurement.output = output;
      onChecked?.(due.filter(({ onResult }) => onResult).map(checkResultOf));
    },
  });
  if (failure) {
    const onResult = observe(failure, failure.output, undefined);
    return [{ check: { run: failure.command, source: 'project' }, steps: [], runs: [failure], onResult }];
  }
  await measureBase(context, due.filter(mayFailOnBaseToo));
  return measurements;
}

function mayFailOnBaseToo({ check, onResult }: Measurement): boolean {
  return (
    onResult?.passed === false &&
    (check.source === 'project' || (onResult.missingProgram ?? onResult.denial) !== undefined)
  );
}
