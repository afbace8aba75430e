import type { Proof } from '../task/attempt.js';
import type { FailureReason, TaskState } from '../task/task.js';
import { type Assessment, type Note, type Standing, standings } from './assessment.js';
import { noneReviewed } from './review.js';
import { describeTimeSpent } from './time-spent.js';
import { describeEffort, describeOutcomes, describeSpend, type Totals } from './totals.js';
import {
  count,
  describeDiffstat,
  describeDuration,
  describeWaiting,
  projectLabel,
  type WaitingBranch,
} from './wording.js';

/** What a report or a message shows of a task. */
export interface Row extends Assessment {
  id: string;
  name: string;
  title: string;
  state: TaskState['kind'];
  reason: FailureReason | null;
  proof: Proof | null;
  branch: string | null;
}

/** What the renderers of a report take. */
export interface Report<R extends Row = Row> {
  generatedAt: string;
  /** What was selected, in words. */
  scope: string;
  tasks: (R & { project: string })[];
  totals: Totals;
  /** At most one for each project. */
  landBranches: WaitingBranch[];
}

export const headings: Record<Standing, string> = {
  stuck: 'Waiting for you',
  failed: 'Failed',
  held: 'Held back from landing',
  review: 'Read before landing',
  ready: 'Ready to land',
  working: 'In progress',
  closed: 'Nothing to do',
};

export const symbols: Record<TaskState['kind'], string> = { queued: '·', running: '▸', completed: '✓', failed: '✗' };

export const noteLabels: Record<Note['kind'], string> = {
  question: 'Question',
  cause: 'Why',
  waiting: 'Waiting',
  held: 'Held',
  warning: 'Warning',
  accepted: 'Accepted',
  answer: 'Answer',
  risk: 'Risk',
};

/** A task's note with its label, and the length to cut it to. Each question stands apart, and whole. */
export function remarksOf(
  { note, questions }: Row,
  longest: number,
): { label: string; text: string; longest: number }[] {
  if (questions.length > 0)
    return questions.map((text) => ({ label: noteLabels.question, text, longest: text.length }));
  return note ? [{ label: noteLabels[note.kind], text: note.text, longest }] : [];
}

/** The most pressing first. A blocked task comes after the failure that may have blocked it. */
export function byUrgency(a: Row, b: Row): number {
  const rank = ({ standing, reason, state }: Row): number =>
    standings.indexOf(standing) * 2 + Number(reason === 'blocked' || state === 'queued');
  return rank(a) - rank(b);
}

export type Section<R> = { standing: Standing; heading: string; tasks: R[] };

export function sectionsOf<R extends Row>(all: R[]): Section<R>[] {
  return standings.flatMap((standing) => {
    const tasks = all.filter((task) => task.standing === standing);
    return tasks.length > 0 ? { standing, heading: `${headings[standing]} (${tasks.length})`, tasks } : [];
  });
}

/** What every form of a report shows, in plain text. Each adds its own markup, and makes the text inert. */
export interface Outline {
  /** A task's `label` has its project, where the report spans several. */
  sections: Section<Row & { label: string }>[];
  waiting: { text: string; next: string }[];
  /** From `noneReviewed`. */
  noReviewNote?: string;
  ending: string[];
}

export function outlineOf({ tasks, totals, landBranches }: Report): Outline {
  const projects = [...new Set(tasks.map(({ project }) => project))];
  const prefixOf = (project: string): string => (projects.length > 1 ? `${projectLabel(project, projects)}/` : '');
  const sums = [describeOutcomes(totals), describeEffort(totals), ...describeTimeSpent(totals.spentMs)];
  return {
    sections: sectionsOf(tasks.map((task) => ({ ...task, label: prefixOf(task.project) + task.name }))),
    waiting: landBranches.map(describeWaiting),
    noReviewNote: noneReviewed(tasks),
    ending: tasks.length > 0 ? sums : ['No tasks.'],
  };
}

/** Diffstat, attempts, time and usage. One that is not known is empty. */
export function figuresOf({ diffstat, attemptCount, durationMs, spend }: Row): string[] {
  const effort = attemptCount > 0 ? [count(attemptCount, 'attempt'), describeDuration(durationMs)] : ['', ''];
  return [diffstat ? describeDiffstat(diffstat) : '', ...effort, describeSpend(spend)];
}
