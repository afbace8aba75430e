import { shownSections } from '../claim/sections.js';
import { pathsOf } from '../git/change.js';
import type { TaskStore } from '../store/task-store.js';
import { type Attempt, type AttemptDetail, emptyDetail } from '../task/attempt.js';
import { asCandidate } from '../task/candidates.js';
import { currentAttempt, decidingNumber, firstStart, type Task } from '../task/task.js';

/** What went before an attempt. It has nothing of another candidate. */
export interface History {
  /** The last rejected attempt and the last attempt, oldest first. They may be the same one. */
  earlier: { attempt: Attempt; detail: AttemptDetail }[];
  /** The tasks that it builds on, with what their agents said they did. */
  needs: { title: string; summary: string }[];
  /** For a revision: the detail of the result that it revises. */
  revised?: AttemptDetail;
}

export async function readHistory(store: TaskStore, task: Task): Promise<History> {
  const detailOf = async (id: string, number: number): Promise<AttemptDetail> =>
    (await store.detail(id, number)) ?? emptyDetail();
  const ended = asCandidate(task).attempts.filter(({ outcome }) => outcome !== 'running');
  const lastRejected = ended.findLast(({ outcome }) => outcome === 'rejected');
  const earlier = ended
    .filter((attempt) => attempt === lastRejected || attempt === ended.at(-1))
    .map(async (attempt) => ({ attempt, detail: await detailOf(task.id, attempt.number) }));
  const needs = (await store.getAll(task.needs)).map(async (need) => {
    return { title: need.title, summary: shownSections(await detailOf(need.id, decidingNumber(need))).summary };
  });
  const result = task.revises && (await store.get(task.revises.id));
  const revised = result && (await detailOf(result.id, decidingNumber(result)));
  return { earlier: await Promise.all(earlier), needs: await Promise.all(needs), revised };
}

/** What an attempt takes over from the last: its relay, and if it continues that work, its claims and commands. */
export function inherit(detail: AttemptDetail, { earlier, revised }: History, task: Task): void {
  const last = earlier.at(-1)?.detail ?? emptyDetail();
  const { relay, claimed, commands } = last;
  const { start, reachedReview } = currentAttempt(task);
  const given = start === task.base ? [] : (task.fix?.files ?? revised?.changes.flatMap(pathsOf) ?? []);
  const continued = start === firstStart(task) ? { claimed: given } : { claimed, commands };
  Object.assign(detail, { relay }, continued, reachedReview && last);
}
