import { standingOf } from '../check-rules.js';
import type { Measurement, Observation } from '../measurement.js';
import { sum, testsRun } from '../output/test-report.js';
import type { Review } from '../review.js';
import { isKnownRunner, toolOf } from '../runner/tools.js';
import type { Weakening } from './old-tests.js';

/** Holds the number of tests that ran against the base's. Checks are added up, since a test may move between them. */
export function fewerTests(measurements: Measurement[], review: Review): Weakening[] {
  // A check that failed has its finding, and may have stopped early.
  if (measurements.some((measurement) => standingOf(measurement) === 'failed')) return [];
  const pairs = measurements.filter((measurement) => isComparable(measurement, review));
  const count = (observation?: Observation): number => (observation?.report ? testsRun(observation.report) : 0);
  const [before, after] = [
    sum(pairs.map(({ onBase }) => count(onBase))),
    sum(pairs.map(({ onResult }) => count(onResult))),
  ];
  const isRetired = review.edits.some(({ kind }) => kind === 'retired');
  const fellSilent = !isRetired && pairs.some(({ onBase, onResult }) => count(onBase) > 0 && count(onResult) === 0);
  if (before - after <= review.mayVanish && !(fellSilent && after < before)) return [];
  const path = review.runnerFiles[0] ?? review.editedTests[0] ?? review.addedTests[0] ?? review.source.tricks[0]?.path;
  // Tests can be made from the source itself: one for each locale, or each example in a comment.
  const excusable = !fellSilent && (path === undefined || (isRetired && review.runnerFiles.length === 0));
  return [{ message: `fewer tests ran: ${before} on the base, ${after} now`, path, excusable }];
}

function isComparable({ onBase, onResult, steps }: Measurement, { changesCommands }: Review): boolean {
  if (onBase?.report === undefined || onResult === undefined) return false;
  const { report, outage } = onResult;
  const runners = steps.flatMap(({ words }) => toolOf(words) ?? []).filter(({ kind }) => kind === 'test');
  const listsNoTests = report === undefined || (runners.some(({ name }) => name === 'go test') && !!report.files);
  const hasOtherReporter = changesCommands && listsNoTests && runners.some(isKnownRunner);
  return !hasOtherReporter && !(outage && (report?.skipped ?? 0) > 0);
}
