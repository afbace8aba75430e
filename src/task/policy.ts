import type { Attempt, Outcome } from './attempt.js';
import { errorsOf } from './finding.js';
import { type FailureReason, firstStart, type Task, type TaskState } from './task.js';
import { totalUsage, type Usage } from './usage.js';

type Setback = Exclude<Outcome, 'verified'>;

/**
 * `retry` spends one of the task's attempts. `defer` does not, and ends the task once it has happened `most` times in
 * a round. `reason` is what the task fails with in the end.
 */
type Rule = ({ next: 'retry' | 'give_up' } | { next: 'defer'; most: number }) & { reason: FailureReason };

const setbacks = {
  rejected: { next: 'retry', reason: 'rejected' },
  timed_out: { next: 'retry', reason: 'timed_out' },
  crashed: { next: 'retry', reason: 'agent_failed' },
  interrupted: { next: 'defer', most: 10, reason: 'lost' },
  lost: { next: 'defer', most: 5, reason: 'lost' },
  limited: { next: 'defer', most: 40, reason: 'agent_failed' },
  question: { next: 'give_up', reason: 'question' },
  deadline: { next: 'give_up', reason: 'deadline' },
  budget: { next: 'give_up', reason: 'budget' },
  cancelled: { next: 'give_up', reason: 'cancelled' },
  setup_failed: { next: 'give_up', reason: 'setup_failed' },
  agent_unavailable: { next: 'give_up', reason: 'agent_failed' },
} as const satisfies Record<Setback, Rule>;

/** The state that follows the task's last attempt, which has ended. */
export function stateAfter(task: Task, last: Attempt & { outcome: Outcome }): TaskState {
  if (last.outcome === 'verified') {
    if (!last.snapshot || !last.proof) throw new Error('A verified attempt needs a commit and a proof');
    return { kind: 'completed', commit: last.snapshot.commit, proof: last.proof };
  }
  const rule: Rule = setbacks[last.outcome];
  const { reason } = rule;
  const failed = (note = ''): TaskState => ({ kind: 'failed', reason, cause: `${causeOf(last)}${note}` });
  if (rule.next === 'give_up') return failed();
  if (rule.next === 'defer') {
    const times = timesEnded(task, last.outcome);
    return times >= rule.most ? failed(` (${times} times)`) : { kind: 'queued' };
  }
  const spent = spentAttempts(task);
  if (spent.length >= task.settings.attempts) return failed();
  const isHopeless = repeats(last, spent.at(-2)) && agentsInOrder(task)[0] === last.agent;
  return isHopeless ? failed(' (the same result twice)') : { kind: 'queued' };
}

/** The attempts of this round that count toward `attempts`. */
export function spentAttempts(task: Task): Attempt[] {
  return thisRound(task).filter(isSpent);
}

export function isSpent({ outcome }: Attempt): boolean {
  return outcome === 'verified' || (outcome !== 'running' && setbacks[outcome].next === 'retry');
}

/** How many attempts of this round ended that way. */
export function timesEnded(task: Task, how: Outcome): number {
  return thisRound(task).filter(({ outcome }) => outcome === how).length;
}

export function usageThisRound(task: Task): Usage | undefined {
  return totalUsage(thisRound(task).flatMap(({ usage, reviewCost }) => [usage, reviewCost?.usage]));
}

/** The last attempt, if it was cut short with its work saved and only the review to go. */
export function unfinishedReview(task: Task): Attempt | undefined {
  const last = thisRound(task).at(-1);
  if (!last?.reachedReview || !last.snapshot || last.outcome === 'running' || last.outcome === 'verified') return;
  return setbacks[last.outcome].next === 'defer' ? last : undefined;
}

/** Where the next attempt begins. What a crash left is in an unknown state, and a secret must not be built on. */
export function nextStart(task: Task): string {
  const last = task.attempts.at(-1);
  if (last === undefined || addedSecret(last)) return firstStart(task);
  if (last.outcome === 'crashed') {
    // A crash that changed no file leaves the earlier work usable.
    const began = task.attempts.find(({ snapshot }) => snapshot?.commit === last.start)?.snapshot;
    return began && began.tree === last.snapshot?.tree ? last.start : firstStart(task);
  }
  return last.snapshot?.commit ?? last.start;
}

export function addedSecret({ findings }: Pick<Attempt, 'findings'>): boolean {
  return errorsOf(findings).some(({ code }) => code === 'secret_added');
}

/** The agent whose turn it is, then those that may stand in. Each gets two attempts, and the last gets the rest. */
export function agentsInOrder(task: Task): string[] {
  const names = task.settings.agents.map(({ name }) => name);
  const spent = spentAttempts(task);
  const fresh = names.filter((name) => spent.filter(({ agent }) => agent === name).length < 2);
  return [...new Set([...fresh, ...names.toReversed()])];
}

/** Why an attempt did not pass, in one line. */
export function causeOf(attempt: Pick<Attempt, 'cause' | 'findings' | 'outcome'>): string {
  const [first, ...others] = errorsOf(attempt.findings);
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  return attempt.cause ?? (first ? `${first.code}: ${first.message}${more}` : attempt.outcome);
}

function thisRound(task: Task): Attempt[] {
  return task.attempts.filter(({ round }) => round === task.round);
}

function repeats(last: Attempt, before: Attempt | undefined): boolean {
  const result = ({ outcome, agent, snapshot, findings }: Attempt): string =>
    JSON.stringify([
      outcome,
      agent,
      snapshot?.tree,
      errorsOf(findings).map(({ code, path, message }) => [code, path ?? message]),
    ]);
  return before !== undefined && last.outcome !== 'crashed' && result(last) === result(before);
}
