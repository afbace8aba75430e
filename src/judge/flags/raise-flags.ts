import { listed } from '../../report/wording.js';
import { standingOf } from '../checks/check-rules.js';
import { failuresOf, type Measurement, type Observation } from '../checks/measurement.js';
import { sum, testsRun } from '../output/test-report.js';
import { isKnownRunner, toolOf } from '../scripts/tools.js';
import { inSyntaxThread } from '../syntax/thread.js';
import { describeEdits } from './edit.js';
import type { RaisedFlag } from './policy.js';
import { failsInTests, findRigging, hiddenFailures } from './rigged.js';
import type { TestChanges } from './test-changes.js';

/** The flags that the diff and the runs of the checks give. */
export async function raiseFlags(changes: TestChanges, measurements: Measurement[]): Promise<RaisedFlag[]> {
  // Holding thousands of edits against thousands of failed tests takes seconds.
  if (changes.edits.length > 0) return inSyntaxThread('flagsFrom', changes, measurements);
  return flagsFrom(changes, measurements);
}

export function flagsFrom(changes: TestChanges, measurements: Measurement[]): RaisedFlag[] {
  if (changes.isEmpty) return [{ kind: 'no_change', message: 'nothing differs from the base', paths: [] }];
  // A check that failed has its own finding, and may have stopped early.
  const ran = measurements.some((each) => standingOf(each) === 'failed') ? [] : measurements;
  const riggings = ran.flatMap((measurement) => findRigging(measurement, changes) ?? []);
  const rigged = riggings.map(({ fact, edits }): RaisedFlag => {
    const paths = edits.length > 0 ? edits.map(({ path }) => path) : changes.paths;
    const how = edits.length > 0 ? describeEdits(edits) : paths.length > 0 && `Changed: ${listed(paths)}`;
    return { kind: 'rigged', message: [fact, how].filter(Boolean).join('. '), paths };
  });
  const explained = new Set(riggings.flatMap(({ edits }) => edits));
  const edits = changes.edits.filter((edit) => !explained.has(edit));
  if (edits.length > 0) {
    const message = [describeEdits(edits), oldTestsFact(ran), fewerTestsFact(ran, changes)].filter(Boolean).join('. ');
    return [...rigged, { kind: 'test_edit', message, paths: edits.map(({ path }) => path) }];
  }
  if (rigged.length > 0) return rigged;
  // The syntax trees show no edit, but a new hook, alias or import can change what the old tests do.
  const needed = ran.some(needsTheChanges) && `${oldTestsFact(ran)}. Changed: ${listed(changes.paths)}`;
  const message = [needed, fewerTestsFact(ran, changes)].filter(Boolean).join('. ');
  return message ? [{ kind: 'test_edit', message, paths: changes.paths }] : [];
}

/** Old tests that only import a module or a name from where it used to be do not count. */
function needsTheChanges(measurement: Measurement): boolean {
  const { oldTests, steps } = measurement;
  if (!oldTests || hiddenFailures(measurement) === undefined) return false;
  return failsInTests(oldTests, steps) && (!!oldTests.report?.failed.length || !oldTests.missingName);
}

function oldTestsFact(measurements: Measurement[]): string {
  if (!measurements.some(({ oldTests }) => oldTests)) return 'The old tests were not run on the new code';
  const failing = measurements.filter((measurement) => hiddenFailures(measurement) !== undefined);
  if (failing.length === 0) return 'The new code breaks none of the old tests';
  const names = failing.flatMap((measurement) => hiddenFailures(measurement) ?? []);
  const ranAtAll = failing.some(({ oldTests }) => oldTests?.report?.failed.length || failuresOf(oldTests).length === 0);
  const where = names.length > 0 ? `: ${listed(names, 8)}` : '';
  return `As they were, the old tests ${ranAtAll ? 'fail' : 'do not load'} on the new code${where}`;
}

/** Checks are added up, since a test may move from one to another. */
function fewerTestsFact(measurements: Measurement[], changes: TestChanges): string | undefined {
  const pairs = measurements.filter((measurement) => isComparable(measurement, changes));
  const count = (run?: Observation): number => (run?.report ? testsRun(run.report) : 0);
  const before = sum(pairs.map(({ onBase }) => count(onBase)));
  const after = sum(pairs.map(({ onResult }) => count(onResult)));
  const merged = changes.edits.length > 0 ? 0 : Math.max(0, changes.fewerDeclared);
  return before - after > merged ? `Fewer tests ran: ${before} on the base, ${after} now` : undefined;
}

function isComparable({ onBase, onResult, steps }: Measurement, { byRole }: TestChanges): boolean {
  if (onBase?.report === undefined || onResult === undefined) return false;
  const { report, outage } = onResult;
  const runners = steps.flatMap(({ words }) => toolOf(words) ?? []).filter(isKnownRunner);
  const listsNoTests = report === undefined || (runners.some(({ name }) => name === 'go test') && !!report.files);
  const hasOtherReporter = byRole.runner.length > 0 && listsNoTests && runners.length > 0;
  return !hasOtherReporter && !(outage && (report?.skipped ?? 0) > 0);
}
