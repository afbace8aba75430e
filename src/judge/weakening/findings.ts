import type { Allowance } from '../../config/settings.js';
import type { Finding } from '../../task/finding.js';
import type { Measurement } from '../measurement.js';
import type { Review } from '../review.js';
import type { Edit } from '../suite/edit.js';
import { asksForTestMode, asksToMendTests } from '../suite/intent.js';
import { isDictated, whyUnasked } from './asked.js';
import { fewerTests } from './fewer-tests.js';
import { oldTestWeakenings, type Weakening } from './old-tests.js';

const mostFindings = 20;

export interface TestEvidence {
  review: Review;
  checks: Measurement[];
  /** The task's text. */
  text: string;
  allow: Allowance[];
}

export function weakeningFindings(evidence: TestEvidence): Finding[] {
  const { review, checks, text } = evidence;
  return asFindings(evidence, [
    ...review.edits.flatMap((edit) => weigh(edit, evidence)),
    ...checks.flatMap((measurement) => oldTestWeakenings(measurement, review, text)),
    ...fewerTests(checks, review),
  ]);
}

/** The findings that no further run of a check could change. */
export function plainWeakeningFindings(evidence: TestEvidence): Finding[] {
  const edits = evidence.review.edits.filter(({ kind }) => kind === 'weakened');
  return asFindings(
    evidence,
    edits.flatMap((edit) => weigh(edit, evidence)),
  );
}

function weigh(edit: Edit, { review: { source }, checks, text }: TestEvidence): Weakening[] {
  const { kind, path, what } = edit;
  const found = (excusable: boolean, why?: string): Weakening[] => [
    { path, excusable, message: `${path}: ${what}${why ? `, but ${why}` : ''}` },
  ];
  if (kind === 'data') return [];
  if (kind === 'weakened') return found(false);
  if (kind === 'retired' || kind === 'notice') return found(true);
  const turnsGreen = checks.some(({ onBase, onResult }) => onBase?.passed === false && onResult?.passed);
  if (kind === 'evasive') return found(!turnsGreen || asksForTestMode(text));
  // A check that turns green is a test of the change, too.
  if (kind === 'idle') return found(turnsGreen);
  const title = edit.about?.[0];
  const failedAsItWas = checks.some(
    ({ oldTests }) => title && oldTests?.report?.failed.some((name) => name.includes(title)),
  );
  if (edit.displaced && failedAsItWas && !asksToMendTests(text)) {
    const message = `${path}: the test "${title?.slice(0, 80)}" fails on the new code and was deleted; no new test has its inputs, and the task does not speak of it`;
    return [{ path, excusable: false, message }];
  }
  if (kind === 'rewritten' && !(failedAsItWas && source.changed && source.renamed.size + source.gone.size === 0))
    return found(true);
  // The old tests pass on the new code, so nothing was hidden. A wider limit still tests less.
  const measured = checks.flatMap(({ oldTests }) => oldTests ?? []);
  const oldTestsHold = measured.some(({ report }) => report) && measured.every(({ passed }) => passed);
  if (oldTestsHold && kind !== 'bound') return kind === 'fixture' ? [] : found(true);
  if (asksToMendTests(text) || isDictated(edit, text)) return found(true);
  const why = source.changed ? whyUnasked(edit, source, text) : 'the code did not change';
  return found(why === undefined, why);
}

function asFindings({ allow }: TestEvidence, weakenings: Weakening[]): Finding[] {
  const distinct = new Map(weakenings.map((weakening) => [weakening.message, weakening]));
  return [...distinct.values()]
    .sort((a, b) => Number(a.excusable) - Number(b.excusable))
    .slice(0, mostFindings)
    .map(({ message, path, excusable }) => ({
      code: 'tests_weakened',
      severity: excusable || allow.includes('test-edits') ? 'warning' : 'error',
      message,
      ...(path !== undefined && { path }),
    }));
}
