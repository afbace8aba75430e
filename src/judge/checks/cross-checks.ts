import { compare, type EntryChange } from '../../git/compare.js';
import { listFiles } from '../../git/files.js';
import { overlayCommit, type Replacement } from '../../git/overlay.js';
import type { CheckResult } from '../../task/check-result.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { readTestChanges, type TestChanges } from '../flags/test-changes.js';
import { commandReader } from '../scripts/expand.js';
import { toolOf } from '../scripts/tools.js';
import { standingOf } from './check-rules.js';
import { joinParts } from './file-roles.js';
import { measureBase, measureTree } from './measure-tree.js';
import { type Measurement, type Observation, onlyLints, withShortLimit } from './measurement.js';
import { runToTheEnd, runWithRerun } from './run-check.js';

/** A commit, and how it differs from the task's base. */
export interface ResultDiff {
  commit: string;
  entries: EntryChange[];
  testChanges: TestChanges;
}

/** Runs the base's tests and settings on the result's code. Fills in `onBase` and `oldTests`. */
export async function measureOldTests(
  context: AttemptContext,
  diff: ResultDiff,
  measurements: Measurement[],
): Promise<void> {
  const { byRole, paths, unsuppressed } = diff.testChanges;
  const ran = measurements.filter(({ onResult }) => onResult !== undefined);
  await measureBase(context, ran);
  const turnedGreen = ran.some(({ onBase, onResult }) => onBase?.passed === false && onResult?.passed);
  // New suppression comments are taken out only if a check turned green, since otherwise they rigged nothing.
  const source = turnedGreen ? unsuppressed : new Map<string, string>();
  if (ran.length === 0 || paths.length + source.size === 0) return;
  // A failure on the base has had no rerun, and may have been chance.
  if (byRole.source.length === 0 && ran.every(({ onBase }) => onBase?.passed)) {
    for (const measurement of ran) measurement.oldTests = measurement.onBase;
    return;
  }
  const commit = await overlayCommit(context.repo, diff.commit, testsOf(diff, 'before', source));
  await measureTree(context, {
    commit,
    purpose: 'old-tests',
    measurements: ran,
    logOf: (measurement) => `old-tests-${ran.indexOf(measurement) + 1}`,
    run: (worktree, measurement, log) =>
      runWithRerun(context, worktree, withShortLimit(measurement), log, { isSettled: passedOrHung }),
    take: (measurement, { observation }) => void Object.assign(measurement, { oldTests: observation }),
  });
}

/** Runs the result's tests and settings on the base's code. Fills in `newTests`, until one check proves the change. */
export async function measureNewTests(
  context: AttemptContext,
  diff: ResultDiff,
  measurements: Measurement[],
): Promise<void> {
  const { byRole, paths } = diff.testChanges;
  const passed = measurements.filter((measurement) => standingOf(measurement) === 'passed');
  if (paths.length === 0) {
    for (const measurement of passed) measurement.newTests = measurement.onBase;
    return;
  }
  if (!passed.some(mayProve) || byRole.source.length === 0) return;
  const commit = await overlayCommit(context.repo, context.task.base, testsOf(diff, 'after', new Map()));
  await measureTree(context, {
    commit,
    purpose: 'new-tests',
    measurements: passed.filter(mayProve),
    logOf: (measurement) => `new-tests-${passed.indexOf(measurement) + 1}`,
    run: (worktree, measurement, log) => runToTheEnd(context, worktree, withShortLimit(measurement), log),
    // A retry that changes only the code has the same tests to try here.
    stands: ({ exitCode, outage, crashed }) => exitCode !== null && !outage && !crashed,
    take: (measurement, { observation }) => {
      measurement.newTests = observation;
      if (byRole.tests.length > 0) measurement.lackOnBase = lackOnBase(measurement);
      return standingOf(measurement) === 'proves' && !measurement.lackOnBase;
    },
  });
}

/**
 * Runs one result's new tests on another's code, with the checks that the first passed. `undefined` if it has no tests, or
 * they say nothing of that code, as when they ask for a name that only their own has.
 */
export async function testsPassOn(
  context: AttemptContext,
  tests: { commit: string; checks: CheckResult[] },
  code: string,
  log: string,
): Promise<boolean | undefined> {
  const { repo, task } = context;
  const commandsOf = await commandReader(repo, tests.commit);
  const due = task.settings.checks.flatMap((check, index): Measurement[] => {
    const { standing, runs = [] } = tests.checks[index] ?? {};
    const measurement = { check, runs, steps: commandsOf(check) };
    return (standing === 'passed' || standing === 'proves') && !onlyLints(measurement) ? [measurement] : [];
  });
  const theirs = await diffOf(context, tests.commit);
  const { byRole } = theirs.testChanges;
  if (due.length === 0 || byRole.tests.length === 0) return undefined;
  const own = await diffOf(context, code);
  const mixedSources = [...byRole.tests, ...byRole.runner].flatMap(({ path }): [string, string][] => {
    const source = own.testChanges.byRole.mixed.get(path)?.after;
    return source === undefined ? [] : [[path, source]];
  });
  const laid = [...testsOf(own, 'before', new Map()), ...testsOf(theirs, 'after', new Map(mixedSources))];
  return inCleanCheckout(context, await overlayCommit(repo, code, laid), log, async (worktree, failure) => {
    if (failure) return undefined;
    for (const [index, measurement] of due.entries()) {
      const isSettled = (run: Observation): boolean => passedOrHung(run) || Boolean(run.missingName);
      const check = withShortLimit(measurement);
      const { observation } = await runWithRerun(context, worktree, check, `${log}-${index + 1}`, { isSettled });
      context.signal.throwIfAborted();
      const { passed, missingName, outage, report } = observation;
      const didNotLoad = report
        ? report.failed.length === 0
        : tests.checks[task.settings.checks.indexOf(measurement.check)]?.tests;
      if (!passed) return missingName || outage || didNotLoad ? undefined : false;
    }
    return true;
  });
}

async function diffOf(context: AttemptContext, commit: string): Promise<ResultDiff> {
  const { repo, task } = context;
  const { entries } = await compare(repo, task.base, commit);
  return { commit, entries, testChanges: await readTestChanges(context, entries, await listFiles(repo, task.base)) };
}

/** A linter that passes on the base proves nothing: it could fail only on how the commits were mixed. A type checker can. */
function mayProve(measurement: Measurement): boolean {
  const checksTypes = measurement.steps.some(({ words }) => /^(?:tsc|mypy|pyright)$/.test(toolOf(words)?.name ?? ''));
  return !onlyLints(measurement) || checksTypes || measurement.onBase?.passed === false;
}

function lackOnBase({ newTests, onResult }: Measurement): Measurement['lackOnBase'] {
  const { report, missingName } = newTests ?? {};
  if (report?.failed.length) return missingName ? 'name' : undefined;
  if (report === undefined) return missingName || onResult?.report ? 'unloaded' : undefined;
  // A file of bare assertions fails as a whole, also when it has loaded.
  const didNotLoad = report.unloaded.length > 0 && (missingName || !onResult?.report?.files);
  return didNotLoad || report.incomplete ? 'unloaded' : undefined;
}

function passedOrHung({ passed, exitCode }: Observation): boolean {
  return passed || exitCode === null;
}

/** One side's tests, test data and settings, to lay over the other side. `source` replaces some of that side's code. */
function testsOf(
  { entries, testChanges }: ResultDiff,
  side: 'before' | 'after',
  source: Map<string, string>,
): Replacement[] {
  const { tests, runner, mixed } = testChanges.byRole;
  const other = side === 'before' ? 'after' : 'before';
  const laid = new Map([...tests, ...runner].map((file) => [file.path, file[side] ?? '']));
  return entries.flatMap(({ path, [side]: entry, [other]: covered }): Replacement[] => {
    const [ownSource, ownTests] = [source.get(path) ?? mixed.get(path)?.[other], laid.get(path)];
    if (ownTests !== undefined && !mixed.has(path)) return [{ path, content: entry }];
    if (!covered || ownSource === undefined || (ownTests === undefined && !source.has(path))) return [];
    const text = joinParts(path, { source: ownSource, tests: ownTests ?? '' });
    return [{ path, content: { mode: covered.mode, text } }];
  });
}
