import type { Attempt, Outcome } from './attempt.js';
import { bestOf, isContender, lastAttempts } from './best-candidate.js';
import { spentAttempts, stateAfter } from './policy.js';
import { decidingAttempt, type Failure, type Task, type TaskState } from './task.js';

type Ended = Attempt & { outcome: Outcome };

/** The candidate that is at work, whose turn is next, or that stands for a settled task. None in a task of one try. */
export function presentCandidate(task: Task): number | undefined {
  if (numbersOf(task).length < 2) return undefined;
  return task.state.kind === 'queued' ? (nextCandidate(task) ?? 1) : decidingAttempt(task)?.candidate;
}

/**
 * The task as one candidate knows it: with only its own attempts, and with its own agent first. Use it only to read
 * history and policy: in it, an attempt's number is not its position, and `model` would go to the wrong agent.
 */
export function asCandidate(task: Task, candidate: number | undefined = presentCandidate(task)): Task {
  if (candidate === undefined) return task;
  const { agents } = task.settings;
  const first = (candidate - 1) % agents.length;
  return {
    ...task,
    settings: { ...task.settings, agents: [...agents.slice(first), ...agents.slice(0, first)] },
    attempts: task.attempts.filter((attempt) => attempt.candidate === candidate),
  };
}

/** The state that follows an attempt of a candidate. */
export function stateAfterCandidate(task: Task, last: Ended): TaskState {
  const own = stateAfter(asCandidate(task, last.candidate), last);
  if (own.kind === 'failed' && endsAll(last)) return stopped(task, own);
  if (nextCandidate(task) !== undefined) return { kind: 'queued' };
  const best = bestOf(task);
  if (best) return resultOf(best);
  const ends = lastAttempts(task) as Ended[];
  const ended = (how: Outcome): Ended | undefined => ends.find(({ outcome }) => outcome === how);
  const shown = ended('question') ?? ended('rejected') ?? last;
  const state = stateAfter(asCandidate(task, shown.candidate), shown);
  if (state.kind !== 'failed') return state;
  const lead = state.reason === 'question' ? '' : `no candidate passed. Candidate ${shown.candidate}: `;
  return { ...state, cause: lead + state.cause, attempt: shown.number };
}

/** How a task ends when no further attempt may start. Its best candidate wins, unless no result is wanted any more. */
export function stopped(task: Task, { reason, cause }: Failure): TaskState {
  const best = bestOf(task);
  if (best && reason !== 'cancelled' && reason !== 'blocked') return { ...resultOf(best), cutShort: cause };
  return { kind: 'failed', reason, cause, ...(best && { attempt: best.number }) };
}

export function resultOf({ snapshot, proof, number }: Attempt): TaskState & { kind: 'completed' } {
  if (!snapshot || !proof) throw new Error('A verified attempt needs a commit and a proof');
  return { kind: 'completed', commit: snapshot.commit, proof, attempt: number };
}

/** A revision and a fix go on from the one result that was chosen. */
function numbersOf({ settings, revises, fix }: Task): number[] {
  return Array.from({ length: revises || fix ? 1 : (settings.candidates ?? 1) }, (_, index) => index + 1);
}

/** Candidates take turns, so that none can use up the budget. Once one is verified, none gets a second attempt. */
function nextCandidate(task: Task): number | undefined {
  const hasResult = bestOf(task) !== undefined;
  const open = numbersOf(task).flatMap((candidate) => {
    const own = asCandidate(task, candidate);
    const last = own.attempts.at(-1) as Ended | undefined;
    const isOver =
      last && (isContender(task, last) || (last.round === task.round && stateAfter(own, last).kind !== 'queued'));
    const spent = spentAttempts(own).length;
    return isOver || (hasResult && spent > 0) ? [] : [{ candidate, spent }];
  });
  return open.sort((a, b) => a.spent - b.spent)[0]?.candidate;
}

/** Whether the other candidates would meet the same end. */
function endsAll({ outcome, blockedCheck }: Ended): boolean {
  if (outcome === 'setup_failed') return blockedCheck?.general !== false;
  return outcome === 'deadline' || outcome === 'budget' || outcome === 'cancelled';
}
