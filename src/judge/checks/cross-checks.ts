import type { Check } from '../../config/settings.js';
import type { EntryChange } from '../../git/compare.js';
import { overlayCommit, type Replacement } from '../../git/overlay.js';
import type { FileVersions } from '../../git/versions.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import { standingOf } from '../check-rules.js';
import type { Measurement, Observation } from '../measurement.js';
import type { Review } from '../review.js';
import { measureBase } from './base-results.js';
import { runToTheEnd, runWithRerun } from './run-check.js';

const graceMs = 30_000;
const slowdown = 4;

/** A result, as far as running one commit's tests on another's code needs to know it. */
export interface Crossing {
  commit: string;
  entries: EntryChange[];
  /** In the order of `entries`. */
  files: FileVersions[];
  review: Review;
}

/** Fills in `onBase` and `oldTests`. */
export async function measureOldTests(
  context: AttemptContext,
  crossing: Crossing,
  measurements: Measurement[],
): Promise<void> {
  const ran = measurements.filter(({ onResult }) => onResult !== undefined);
  await measureBase(context, ran);
  if (ran.length === 0 || !changesTests(crossing)) return;
  if (!crossing.review.source.changed) {
    for (const measurement of ran) measurement.oldTests = measurement.onBase;
    return;
  }
  const commit = await overlayCommit(context.repo, crossing.commit, testsOf(crossing, 'before'));
  await inCleanCheckout(context, commit, 'old-tests', async (worktree, failure) => {
    for (const [index, measurement] of failure ? [] : ran.entries()) {
      const check = withShortLimit(measurement);
      const log = `old-tests-${index + 1}`;
      measurement.oldTests = (await runWithRerun(context, worktree, check, log, passedOrHung)).observation;
    }
  });
}

/** Fills in `newTests`, until one check proves the change. */
export async function measureNewTests(
  context: AttemptContext,
  crossing: Crossing,
  measurements: Measurement[],
): Promise<void> {
  const passed = measurements.filter((measurement) => standingOf(measurement) === 'passed');
  if (!changesTests(crossing)) {
    for (const measurement of passed) measurement.newTests = measurement.onBase;
    return;
  }
  if (passed.length === 0 || !crossing.review.source.changed) return;
  const commit = await overlayCommit(context.repo, context.task.base, testsOf(crossing, 'after'));
  await inCleanCheckout(context, commit, 'new-tests', async (worktree, failure) => {
    for (const [index, measurement] of failure ? [] : passed.entries()) {
      measurement.newTests = (
        await runToTheEnd(context, worktree, withShortLimit(measurement), `new-tests-${index + 1}`)
      ).observation;
      if (standingOf(measurement) === 'proves') return;
    }
  });
}

/** Tests easily hang on code that they were not written for, and the result's run shows how long they should take. */
export function withShortLimit({ check, runs }: Measurement): Check {
  const limit = graceMs + slowdown * Math.max(...runs.map(({ durationMs }) => durationMs));
  return { ...check, timeoutMs: Math.ceil(Math.min(limit, check.timeoutMs ?? limit)) };
}

function passedOrHung({ passed, exitCode }: Observation): boolean {
  return passed || exitCode === null;
}

function changesTests({ review }: Crossing): boolean {
  return [review.addedTests, review.editedTests, review.runnerFiles].some((paths) => paths.length > 0);
}

/** One side's tests, fixtures and runner settings, to lay over the other side. */
function testsOf({ entries, files, review: { layers } }: Crossing, side: 'before' | 'after'): Replacement[] {
  const other = side === 'before' ? 'after' : 'before';
  return entries.flatMap(({ path, [side]: entry, [other]: covered }, at): Replacement[] => {
    const role = layers.roleOf(path);
    if (role !== 'shared') return role === 'source' ? [] : [{ path, content: entry }];
    const [tests, source] = [files[at]?.[side], files[at]?.[other]];
    if (covered === undefined || source === undefined) return [];
    const text = layers.combine(path, source, tests ?? '');
    return text === source ? [] : [{ path, content: { mode: covered.mode, text } }];
  });
}
