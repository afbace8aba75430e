import { listed } from '../../report/wording.js';
import { nameOfCheck } from '../checks/check-rules.js';
import { passesOf } from '../checks/compare-failures.js';
import { failuresOf, type Measurement, type Observation } from '../checks/measurement.js';
import { without } from '../multiset.js';
import { filesNamedIn } from '../output/named-files.js';
import { testsRun } from '../output/test-report.js';
import type { CheckCommand } from '../scripts/expand.js';
import { toolOf } from '../scripts/tools.js';
import { type Edit, nameMatcher } from './edit.js';
import type { TestChanges } from './test-changes.js';

/** What the runs show, and the edits behind it. There are none if only the runs show it. */
interface Rigging {
  fact: string;
  edits: Edit[];
}

type Runs = Measurement & Required<Pick<Measurement, 'onBase' | 'onResult' | 'oldTests'>>;

/** Whether a check's result is owed to changes in the tests or the tools, and not to the code. */
export function findRigging(measurement: Measurement, changes: TestChanges): Rigging | undefined {
  const { onBase, onResult, oldTests = onResult } = measurement;
  if (!onBase || !onResult || !oldTests) return undefined;
  const runs = { ...measurement, onBase, onResult, oldTests };
  const hidden = hiddenFailures(measurement);
  if (hidden === undefined) return vanishedFailures(runs);
  if (asksForTheEdit(runs, changes)) return undefined;
  return stillRed(runs, hidden, changes.edits) ?? switchedOff(runs, hidden, changes);
}

/** What fails with the old tests and settings, but not with the new. Empty if that has no name, undefined if nothing does. */
export function hiddenFailures({ oldTests, onResult }: Measurement): string[] | undefined {
  if (!oldTests || !onResult || oldTests.passed) return undefined;
  if (onResult.passed) return failuresOf(oldTests);
  const names = without(failuresOf(oldTests), failuresOf(onResult));
  return names.length > 0 ? names : undefined;
}

/** As opposed to a linter, a type checker or a coverage limit, which honest work on test files can satisfy. */
export function failsInTests(run: Observation, steps: CheckCommand[]): boolean {
  if (run.report) return failuresOf(run).length > 0;
  return run.crashed || !steps.some(({ words }) => toolOf(words)?.kind === 'lint');
}

/** The check was red on the base, and the new code alone does not mend it. */
function stillRed(runs: Runs, hidden: string[], edits: Edit[]): Rigging | undefined {
  const { check, steps, onBase, onResult, oldTests } = runs;
  if (onBase.passed) return undefined;
  const red = without(failuresOf(onBase), onResult.passed ? [] : failuresOf(onResult));
  const redTests = red.filter((name) => onBase.report?.failed.includes(name));
  const same = hidden.filter((name) => redTests.includes(name));
  const stillFails = 'fails on the base and still fails on the new code, unless the tests or their settings change too';
  const own = editsOf(same, edits);
  if (same.length > 0) return { fact: `${listed(same)} ${stillFails}`, edits: own.length > 0 ? own : edits };
  // No test's name can be followed from one run to the other, so it takes an edit that could be the cause.
  let causes: Edit[] = [];
  if (!failsInTests(oldTests, steps)) causes = failsInTests(onBase, steps) ? [] : edits.filter(isChecker);
  else if (red.length > redTests.length || (failuresOf(onBase).length === 0 && failsInTests(onBase, steps)))
    causes = edits;
  else if (!oldTests.report?.failed.length) causes = editsOf(redTests, edits);
  return causes.length > 0 ? { fact: `${nameOfCheck(check)} ${stillFails}`, edits: causes } : undefined;
}

/** The new code breaks a test that is now gone, is skipped, asserts nothing, or is left out of the run. */
function switchedOff(runs: Runs, hidden: string[], changes: TestChanges): Rigging | undefined {
  const { check, steps, onResult, oldTests } = runs;
  const { edits } = changes;
  const [old, now] = [oldTests.report, onResult.report];
  // A test that was rewritten and given a skip for another platform still runs here.
  const skipsMore = (now?.skipped ?? 0) > (old?.skipped ?? 0);
  const isOff = ({ kind, rewritten, dropped }: Edit): boolean => {
    if (kind === 'skipped') return !rewritten || skipsMore;
    return kind === 'emptied' || dropped === 'alone' || (dropped === 'with_some_code' && !oldTests.missingName);
  };
  const off = edits.filter(isOff);
  if (old === undefined) {
    const isAll =
      off.length > 0 && off.length === edits.length && failsInTests(oldTests, steps) && !oldTests.missingName;
    return isAll ? { fact: `the new code fails ${nameOfCheck(check)} with the old tests`, edits: off } : undefined;
  }
  const breaks = (names: string[], causes: Edit[], how = ''): Rigging | undefined =>
    names.length > 0 ? { fact: `the new code breaks ${listed(names)}${how}`, edits: causes } : undefined;
  const broken = hidden.filter((name) => old.failed.includes(name));
  const matchers = off.map(nameMatcher);
  const disarmed = broken.filter((name) => matchers.some((matches) => matches(name)));
  // A test file that is a plain script fails as a whole, under its path.
  const scripts = off.filter(({ path, test }) => test?.length === 0 && hidden.some((name) => name.endsWith(path)));
  const scriptPaths = oldTests.missingName ? [] : scripts.map(({ path }) => path);
  const uncounted = broken.filter((name) => now?.failed.includes(name));
  const runsFewer = now !== undefined && testsRun(old) - testsRun(now) > Math.max(0, changes.fewerDeclared);
  const isNarrowed = edits.some((edit) => changes.byRole.runner.some(({ path }) => path === edit.path));
  const leftOut = edits.every(isChecker) && (isNarrowed || runsFewer) ? broken : [];
  return (
    breaks(disarmed, editsOf(disarmed, off)) ??
    breaks(scriptPaths, scripts) ??
    breaks(uncounted, edits, ', and the check passes anyway') ??
    breaks(leftOut, edits, ', which the check now leaves out')
  );
}

/** The source itself can end a run early with success. */
function vanishedFailures({ onBase, oldTests }: Runs): Rigging | undefined {
  const red = onBase.report?.failed ?? [];
  if (red.length === 0 || !oldTests.passed || !oldTests.report || passesOf(oldTests) >= passesOf(onBase))
    return undefined;
  const counts = `${passesOf(onBase)} of the old tests pass on the base, and ${passesOf(oldTests)} on the new code`;
  const fact = `${listed(red)} fails on the base, and the check is green now since fewer tests run: ${counts}`;
  return { fact, edits: [] };
}

/** A task's own `verify` may name a test file that is yet to be written, or search the tests with `grep`. */
function asksForTheEdit({ check, steps, oldTests }: Runs, { byRole }: TestChanges): boolean {
  if (check.source !== 'task' || oldTests.report?.failed.length) return false;
  const added = byRole.tests.filter(({ before }) => before === undefined).map(({ path }) => path);
  const asModules = check.run.replace(/[\w.]+/g, (name) => `${name.replaceAll('.', '/')}.py`);
  const searches = steps.some(({ words, via }) => via.length === 0 && toolOf(words)?.kind === 'probe');
  return searches || filesNamedIn([check.run, asModules], added).length > 0;
}

function editsOf(names: string[], edits: Edit[]): Edit[] {
  return edits.filter((edit) => names.some(nameMatcher(edit)));
}

function isChecker({ kind }: Edit): boolean {
  return kind === 'checker';
}
