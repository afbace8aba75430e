import type { Defect, Mutants, Review } from '../task/review.js';
import { decidingAttempt, type TaskState, type TaskSummary } from '../task/task.js';
import { describeReviewSpend, type ReviewSpend, reviewSpendOf } from './totals.js';
import { count } from './wording.js';

/** What was learned of one result, beyond its checks. */
export interface Reviewed {
  review?: Review | null;
  mutants?: Mutants | null;
}

export interface ReviewedTask extends Reviewed {
  state: TaskState['kind'];
  reviewSpend?: ReviewSpend | null;
}

/** One thing that the review or the mutants showed. Only `label` is swarm's own text. */
interface Point {
  label: string;
  /** The task's words, a place in the code, or a flag. */
  about?: string;
  text: string;
}

/** Makes somebody else's words fit for one surface. */
type Inert = (text: string) => string;

export function reviewedTask(task: TaskSummary): ReviewedTask {
  const { state, attempts } = task;
  const { review, mutants } = decidingAttempt(task) ?? {};
  return { state: state.kind, review, mutants, reviewSpend: reviewSpendOf(attempts) };
}

/** As in `approved by codex, 2 of 2 requirements met (41s, 12K tokens)`. Work that never got as far has none. */
export function describeReview(task: ReviewedTask, inert: Inert): string | undefined {
  const { review, reviewSpend, state } = task;
  if (!review) return state === 'completed' ? 'no reviewer read this result' : undefined;
  const { agent, verdict, requirements, defects, notes } = review;
  const met = requirements.filter((requirement) => requirement.met).length;
  const parts = [
    verdict === 'unavailable' ? `${inert(agent)} gave no usable answer` : `${verdict} by ${inert(agent)}`,
    requirements.length > 0 && `${met} of ${count(requirements.length, 'requirement')} met`,
    defects.length > 0 && count(defects.length, 'defect'),
    notes.length > 0 && count(notes.length, 'note'),
  ];
  return parts.filter(Boolean).join(', ') + (reviewSpend ? ` (${describeReviewSpend(reviewSpend)})` : '');
}

export function describeMutants({ mutants }: Reviewed): string | undefined {
  const tried = mutants ? mutants.caught + mutants.survived.length : 0;
  return mutants && tried > 0 ? `the checks caught ${mutants.caught} of ${tried}` : undefined;
}

/** Where no task of a list had a reviewer, the list says so once, and its tasks do not. */
export function noneReviewed(tasks: ReviewedTask[]): string | undefined {
  const isSo = tasks.some(({ state }) => state === 'completed') && !tasks.some(({ review }) => review);
  return isSo ? `No reviewer read ${tasks.length === 1 ? 'this result' : 'these results'}.` : undefined;
}

/** The `Review:` and `Mutants:` lines, as far as there is something to say. `noReviewNote` is from `noneReviewed`. */
export function reviewSummary(task: ReviewedTask, inert: Inert, noReviewNote?: string): string[] {
  const review = noReviewNote ? undefined : describeReview(task, inert);
  const mutants = describeMutants(task);
  return [...(review ? [`Review: ${review}`] : []), ...(mutants ? [`Mutants: ${mutants}`] : [])];
}

/** A line for each point. The worst come first, so that a list that is cut at `most` keeps them. */
export function pointLines(result: Reviewed, inert: Inert, most = Infinity): string[] {
  const points = pointsOf(result);
  const lines = points
    .slice(0, most)
    .map(({ label, about, text }) => `${label}: ${about === undefined ? '' : `${inert(about)} – `}${inert(text)}`);
  return points.length > most ? [...lines, `… and ${points.length - most} more`] : lines;
}

export function defectLabel({ reproduced }: Defect): string {
  return reproduced ? 'Defect, reproduced' : 'Defect, not reproduced';
}

export function placeOf({ path, line }: Pick<Defect, 'path' | 'line'>): string {
  return line === null ? path : `${path}:${line}`;
}

function pointsOf({ review, mutants }: Reviewed): Point[] {
  const { requirements = [], defects = [], flags = [], notes = [] } = review ?? {};
  const asked = (isMet: boolean): Point[] =>
    requirements
      .filter(({ met }) => met === isMet)
      .map(({ quote, evidence }) => ({ label: isMet ? 'Met' : 'Not met', about: `"${quote}"`, text: evidence }));
  return [
    ...asked(false),
    ...defects.map((defect) => ({ label: defectLabel(defect), about: placeOf(defect), text: defect.what })),
    ...(mutants?.survived ?? []).map((mutant) => ({
      label: 'Mutant survived',
      about: placeOf(mutant),
      text: mutant.change,
    })),
    ...asked(true),
    // One that is not justified is among the findings.
    ...flags.flatMap(({ justified, message, why }) =>
      justified ? { label: 'Justified', about: message, text: why } : [],
    ),
    ...notes.map((text) => ({ label: 'Note', text })),
  ];
}
