import { changedSomething, type TaskSummary } from './task.js';

/**
 * Whether a result may land unread: a check passed, the reviewer approved if there is one, and there is no warning.
 * A person who accepted a result has read it.
 */
export function isReady(task: TaskSummary): boolean {
  const { state, attempts } = task;
  if (state.kind !== 'completed' || !changedSomething(task)) return false;
  if (state.proof === 'accepted') return true;
  const { review, findings = [] } = attempts.at(-1) ?? {};
  return state.proof !== 'unchecked' && (!review || review.verdict === 'approved') && findings.length === 0;
}
