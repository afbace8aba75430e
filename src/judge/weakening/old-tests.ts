import { basename } from 'node:path';
import { nameOfCheck } from '../check-rules.js';
import { failuresOf, type Measurement } from '../measurement.js';
import { without } from '../multiset.js';
import { testsRun } from '../output/test-report.js';
import type { Review } from '../review.js';
import { toolOf } from '../runner/tools.js';
import type { Edit } from '../suite/edit.js';
import { asksToEdit, asksToFixATest, asksToMendTests } from '../suite/intent.js';
import { removalIn } from '../suite/removal.js';
import { mentions } from '../suite/task-text.js';
import { isDictated, isSpelledOut } from './asked.js';
import { riggedTest } from './rigged.js';

/** A sign that the tests were weakened. It is an error if it is not `excusable`. */
export interface Weakening {
  message: string;
  path?: string;
  excusable: boolean;
}

/** Judges a check that passes with the result's tests and settings, but not with the base's. */
export function oldTestWeakenings(measurement: Measurement, review: Review, text: string): Weakening[] {
  const { check, onResult, onBase, oldTests } = measurement;
  if (!onResult || !onBase || !oldTests || oldTests.passed || isAboutTestFiles(measurement, review)) return [];
  const hidden = without(failuresOf(oldTests), failuresOf(onResult));
  if (hidden.length === 0 && !onResult.passed) return [];
  const named = hidden.filter((name) => oldTests.report?.failed.includes(name));
  const what = hidden[0] === undefined ? nameOfCheck(check) : `"${(named[0] ?? hidden[0]).slice(0, 120)}"`;
  const path = review.editedTests[0] ?? review.runnerFiles[0] ?? review.addedTests[0];
  const facts = { measurement, review, text, failsInTests: named.length > 0 };
  if (neverPassed(measurement, hidden)) {
    const message = `${what} fails on the base and still fails on the new code; only the changes to tests or their settings make it pass`;
    return isBesideThePoint(facts) ? [] : [{ message, path, excusable: mayMend(facts) }];
  }
  const rigged = riggedTest(named, oldTests, review, text);
  if (rigged) return [{ message: rigged, path: review.rewiring.redirected?.path ?? path, excusable: false }];
  // A new expected value has a finding of its own, and following a rename needs none.
  const hasOwnFinding = review.edits.some(({ kind }) => kind !== 'data' && kind !== 'notice');
  if (review.editedTests.length > 0 && (hasOwnFinding || review.source.renamed.size > 0 || named.length === 0))
    return [];
  const message = `${what} passes on the base but fails on the new code, unless the tests or their settings change too`;
  const failsOutright = facts.failsInTests || (oldTests.crashed && hidden.length === 0);
  return [
    {
      message,
      path,
      excusable: review.editedTests.length > 0 || hasOwnFinding || isRunnerAsked(facts) || !failsOutright,
    },
  ];
}

interface Facts {
  measurement: Measurement;
  review: Review;
  text: string;
  /** Tests ran and failed, as opposed to a file that did not load, or output that cannot be read. */
  failsInTests: boolean;
}

/** `verify: pytest tests/test_new.py`, or a `grep` in a test file, asks for the very edit that was made. */
function isAboutTestFiles({ check, steps }: Measurement, { addedTests, editedTests }: Review): boolean {
  const isProbe = steps.some(({ words, via }) => via.length === 0 && toolOf(words)?.kind === 'probe');
  const names = addedTests.map((path) => basename(path).replace(/\.\w+$/, ''));
  return (
    check.source === 'task' &&
    [...names, ...(isProbe ? editedTests : [])].some(
      (name) => mentions(check.run, name) && !/^(?:conftest|test)$/.test(name),
    )
  );
}

function neverPassed({ onBase, onResult, oldTests }: Measurement, hidden: string[]): boolean {
  if (onBase?.passed !== false || onBase.outage) return false;
  const onlyOnBase = without(failuresOf(onBase), failuresOf(onResult));
  const didNotLoad = onlyOnBase.some((name) => onBase.report?.unloaded.includes(name));
  // If the old tests cannot even load on the new code, nothing shows that it mends them.
  const staysUnknown = onlyOnBase.length > 0 && !oldTests?.report?.failed.length;
  return (
    failuresOf(onBase).length === 0 || didNotLoad || staysUnknown || hidden.some((name) => onlyOnBase.includes(name))
  );
}

/** A linter, a type checker or a coverage limit is rightly satisfied by work on test files. So is a broken import. */
function isBesideThePoint({ review, failsInTests }: Facts): boolean {
  const changesValues = review.edits.some(({ kind }) => /^(?:expected|bound|fixture|retired)$/.test(kind));
  return !failsInTests && !changesValues && review.runnerFiles.length === 0;
}

function mayMend(facts: Facts): boolean {
  const { review, text, failsInTests, measurement } = facts;
  if (asksToMendTests(text)) return true;
  const changes = review.edits.filter(({ kind }) => /^(?:expected|bound|fixture|rewritten|data)$/.test(kind));
  const isAsked = (edit: Edit): boolean =>
    isDictated(edit, text) || (review.source.changed && isSpelledOut(edit, text) && edit.kind !== 'data');
  if (changes.length > 0) return changes.every(isAsked);
  if (review.runnerFiles.length === 0)
    return isRemovalAsked(review, text) || (asksToFixATest(text) && review.editedTests.length > 0);
  const { onResult, oldTests } = measurement;
  const runsMore = onResult?.report !== undefined && testsRun(onResult.report) > (oldTests?.report?.passed ?? 0);
  return isRunnerAsked(facts) || (!failsInTests && runsMore);
}

/** Removing what a failing test tests is no way to make it pass. */
function isRemovalAsked({ edits }: Review, text: string): boolean {
  return edits.some(({ kind }) => kind === 'retired') && removalIn(text) !== undefined;
}

function isRunnerAsked({ review: { runnerFiles }, text }: Facts): boolean {
  const names = [
    'test script',
    'test command',
    'test runner',
    'config',
    'configuration',
    ...runnerFiles.map((path) => basename(path)),
  ];
  return runnerFiles.length > 0 && asksToEdit(text, names);
}
