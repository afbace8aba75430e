import type { Attempt, Ending } from './attempt.js';
import { isContender } from './best-candidate.js';
import { asCandidate, presentCandidate, resultOf, stateAfterCandidate, stopped } from './candidates.js';
import { causeOf, nextStart, stateAfter, unfinishedReview } from './policy.js';
import {
  type AttemptStep,
  changedSomething,
  currentAttempt,
  decidingAttempt,
  earlierResults,
  type Failure,
  firstStart,
  isBlocked,
  isSettled,
  type Owner,
  questionsOf,
  type Task,
  type TaskState,
  type Wait,
} from './task.js';

/** A pure change to a task. It gives `undefined` when the task's present state does not allow it. */
export type Transition = (task: Task) => Task | undefined;

type Placement = Pick<Attempt, 'agent' | 'clone' | 'worktree' | 'mark'> & Pick<Task, 'base'>;

/** For a change that was decided from this record, and that would be wrong for a later one. */
export function unlessChanged({ revision }: Task, transition: Transition): Transition {
  return (task) => (task.revision === revision ? transition(task) : undefined);
}

export function begin(owner: Owner, { base, ...place }: Placement): Transition {
  return (task) => {
    if (task.state.kind !== 'queued') return undefined;
    const own = asCandidate(task);
    const attempt: Attempt = {
      number: task.attempts.length + 1,
      round: task.round,
      candidate: presentCandidate(task),
      ...place,
      start: nextStart({ ...own, base }),
      waited: task.state.waited,
      reachedReview: unfinishedReview(own)?.reachedReview,
      startedAt: new Date().toISOString(),
      outcome: 'running',
      findings: [],
    };
    const state = { kind: 'running', owner, step: 'set-up', cancelling: false } as const;
    return { ...task, base, state, attempts: [...task.attempts, attempt] };
  };
}

/** Takes a task off the queue until `unpark`. */
export function park(waiting: Wait): Transition {
  return (task) => (task.state.kind === 'queued' ? { ...task, state: { kind: 'queued', waiting } } : undefined);
}

export const unpark: Transition = (task) =>
  task.state.kind === 'queued' && task.state.waiting ? requeued(task, task.state.waiting.why) : undefined;

/** Ends a task that will start no further attempt. */
export function refuse(failure: Failure): Transition {
  return (task) => (task.state.kind === 'queued' ? { ...task, state: stopped(task, failure) } : undefined);
}

export function advance(owner: Owner, step: AttemptStep): Transition {
  return (task) => {
    if (!isOwner(task, owner)) return undefined;
    const attempts =
      step === 'review' ? task.attempts.with(-1, { ...currentAttempt(task), reachedReview: true }) : task.attempts;
    return { ...task, attempts, state: { ...task.state, step } };
  };
}

/** From here on, nothing that `from` writes is accepted. */
export function takeOver(from: Owner, owner: Owner): Transition {
  return (task) => (isOwner(task, from) ? { ...task, state: { ...task.state, owner } } : undefined);
}

export function conclude(owner: Owner, ending: Ending): Transition {
  return (task) => {
    const running = task.attempts.at(-1);
    if (!isOwner(task, owner) || running === undefined) return undefined;
    const overruled = task.state.cancelling ? ({ outcome: 'cancelled', cause: cancelled.cause } as const) : {};
    const attempt = { ...running, ...ending, ...overruled, endedAt: ending.endedAt ?? new Date().toISOString() };
    const ended = { ...task, attempts: task.attempts.with(-1, attempt) };
    const state = (attempt.candidate ? stateAfterCandidate : stateAfter)(ended, attempt);
    return state.kind === 'queued' ? requeued(ended) : { ...ended, state };
  };
}

/** A running task is only marked, since its owner has work to save first. Cancelling a blocked task keeps it from being revived. */
export const cancel: Transition = (task) => {
  if (isSettled(task) && !isBlocked(task)) return undefined;
  if (task.state.kind === 'running') return { ...task, state: { ...task.state, cancelling: true } };
  return { ...task, state: stopped(task, cancelled) };
};

/** A fresh set of attempts and a fresh budget. The night's deadline and the run's budget are over. */
export function retry(note?: string): Transition {
  return (task) => {
    if (task.state.kind !== 'failed') return undefined;
    const settings = { ...task.settings, runBudget: undefined };
    const added = note ? [{ text: note, at: new Date().toISOString(), questions: questionsOf(task) }] : [];
    const notes = [...(task.notes ?? []), ...added];
    const fresh = { round: task.round + 1, until: undefined, cleaned: undefined, droppedCommit: undefined };
    return requeued({ ...task, ...fresh, settings, notes });
  };
}

/** A second verdict on the deciding attempt. One that a person accepted stays accepted. */
export function rejudge({ outcome, findings, cause, proof, ...found }: Ending): Transition {
  return (task) => {
    const last = decidingAttempt(task);
    if (!isSettled(task) || !last?.snapshot) return undefined;
    // These warnings came from the worktree, which is gone, so a second verdict cannot find them again.
    const kept = last.findings.filter(({ code, severity }) => code === 'uncommitted_work' && severity === 'warning');
    const attempt = {
      ...last,
      outcome,
      findings: [...kept, ...findings],
      cause,
      proof,
      review: found.review ?? last.review,
      reviewCost: found.reviewCost ?? last.reviewCost,
      mutants: found.mutants,
      rejudgedAt: new Date().toISOString(),
    };
    const judged = { ...task, attempts: task.attempts.with(last.number - 1, attempt) };
    const was = task.state.kind === 'completed' ? task.state : undefined;
    const takenBecause = last.candidate ? (was?.takenBecause ?? was?.acceptedBecause) : undefined;
    if (proof) return { ...judged, state: { ...resultOf(attempt), takenBecause, cutShort: was?.cutShort } };
    if (was?.proof === 'accepted') return judged;
    // The next best candidate does not take over: it may have the same fault, and has not been judged again.
    const shown = last.candidate && last.number;
    return withState(judged, { kind: 'failed', reason: 'rejected', cause: causeOf(attempt), attempt: shown });
  };
}

export function accept(why: string, attempt?: number): Transition {
  return (task) => {
    const { snapshot, candidate } = task.attempts[(attempt ?? task.attempts.length) - 1] ?? {};
    const commit = snapshot?.commit;
    if (!(candidate ? isSettled(task) : task.state.kind === 'failed') || commit === undefined) return undefined;
    return withState(task, { kind: 'completed', commit, proof: 'accepted', acceptedBecause: why, attempt });
  };
}

/** Makes a verified candidate the result, with its own proof. */
export function take(number: number, takenBecause: string): Transition {
  return (task) => {
    const attempt = task.attempts[number - 1];
    if (!isSettled(task) || !attempt?.snapshot || !isContender(task, attempt)) return undefined;
    return withState(task, { ...resultOf(attempt), takenBecause });
  };
}

/** Another task's result takes the place of this one's, which stays under its snapshot's ref. */
export function supersede(by: string): Transition {
  return (task) => (task.state.kind === 'completed' && !task.supersededBy ? { ...task, supersededBy: by } : undefined);
}

/** Undoes `supersede`, once the other task has lost its result. */
export function reinstate(after: string): Transition {
  return (task) => (task.supersededBy === after ? { ...task, supersededBy: undefined } : undefined);
}

/** The task's work is about to be removed, so a retry has to start from the base. */
export function forgetWork(
  cleaned: NonNullable<Task['cleaned']>,
  where: Pick<Task, 'landedIn' | 'droppedCommit'> = {},
): Transition {
  return (task) => {
    if (!isSettled(task)) return undefined;
    const bare = task.fix ? { ...task, fix: { ...task.fix, start: undefined } } : task;
    const attempts = task.attempts.map((attempt) => ({ ...attempt, start: firstStart(bare), snapshot: undefined }));
    return { ...bare, attempts, cleaned, ...where };
  };
}

export function isOwner(task: Task, owner: Owner): task is Task & { state: { kind: 'running' } } {
  return task.state.kind === 'running' && task.state.owner.token === owner.token;
}

/** Remembers the result that a settled task gives up. */
function withState(task: Task, state: TaskState): Task {
  if (task.state.kind !== 'completed' || !changedSomething(task)) return { ...task, state };
  const givenUp = { base: task.base, commit: task.state.commit };
  return { ...task, state, formerResults: [...earlierResults({ ...task, revises: undefined }), givenUp] };
}

function requeued(task: Task, waited?: string): Task {
  return { ...task, turn: task.turn + 1, state: { kind: 'queued', waited } };
}

const cancelled = { kind: 'failed', reason: 'cancelled', cause: 'cancelled with swarm cancel' } satisfies TaskState;
