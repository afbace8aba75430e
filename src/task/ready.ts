import type { Attempt } from './attempt.js';
import { changedSomething, decidingAttempt, type TaskSummary } from './task.js';

/**
 * Whether a result may land unread: a check passed, the reviewer approved if there is one, and there is no warning.
 * A person who accepted a result has read it.
 */
export function isReady(task: TaskSummary): boolean {
  return whyNotReady(task) === undefined;
}

export function whyNotReady(task: TaskSummary): string | undefined {
  const { state } = task;
  if (state.kind !== 'completed') return `it is ${state.kind}`;
  const attempt = decidingAttempt(task);
  if (state.proof === 'accepted' && changedSomething(task)) return undefined;
  return whyWorkIsNotReady({ ...attempt, proof: state.proof });
}

/** Of a verified attempt, were it the result. */
export function whyWorkIsNotReady({ diffstat, proof, review, findings = [] }: Partial<Attempt>): string | undefined {
  if (diffstat?.files === 0) return 'it changed nothing';
  if (findings.length > 0) return `it has a warning (${[...new Set(findings.map(({ code }) => code))].join(', ')})`;
  if (proof === 'unchecked') return 'no check passed on it';
  return review && review.verdict !== 'approved' ? 'the reviewer has not approved it' : undefined;
}
