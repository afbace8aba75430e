import { reviewersOf } from '../config/agents.js';
import { findCommit } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { ReviewOrder } from '../judge/review/review.js';
import type { Snapshot } from '../task/attempt.js';
import { asCandidate } from '../task/candidates.js';
import { describeNotes } from '../task/notes.js';
import { currentAttempt, type Task } from '../task/task.js';

/** Who reviews the task's last attempt, and against what. `undefined` if it has no reviewer. */
export async function reviewOrder(
  repo: Repository,
  task: Task,
  text: string,
  { tree }: Pick<Snapshot, 'tree'>,
  unavailable: string[] = [],
): Promise<ReviewOrder | undefined> {
  const own = asCandidate(task);
  const reviewers = reviewersOf(task.settings, currentAttempt(own).agent);
  const reviewer = reviewers.find(({ agent }) => !unavailable.includes(agent.name)) ?? reviewers[0];
  if (reviewer === undefined) return undefined;
  const lastReviewed = own.attempts.slice(0, -1).findLast(({ review }) => review && review.verdict !== 'unavailable');
  const { review, snapshot, startedAt = '' } = lastReviewed ?? {};
  // Another clone may have kept that commit to itself.
  const commit = snapshot && (await findCommit(repo, snapshot.commit));
  const isSameWork = snapshot?.tree === tree && !task.notes?.some(({ at }) => at > startedAt);
  const earlier = review && commit ? { review, commit, isSameWork } : undefined;
  return { ...reviewer, task: wholeTask(task, text), earlier };
}

/** All that the task's owner has asked for. */
function wholeTask({ title, note, notes, revises, base }: Task, text: string): string {
  const heading = text.includes(title) ? '' : `# ${title}`;
  const merged =
    revises?.start === base && 'The earlier result has been merged, so the diff shows only what was changed since.';
  return [heading, text.trim(), note && `The task's owner has added since:\n\n${note}`, ...describeNotes(notes), merged]
    .filter(Boolean)
    .join('\n\n');
}
