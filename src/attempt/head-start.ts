import { setUpLane } from '../process/lanes.js';
import { type Mark, newMark } from '../process/mark.js';
import { currentAttempt, type Task } from '../task/task.js';
import { begin } from '../task/transitions.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { type Lease, leaseSlot } from '../worktree/pool.js';
import { type SetUpWorktree, setUp } from '../worktree/set-up.js';
import type { Start, WorkerContext } from './attempt.js';
import { contextOf } from './context.js';
import { endings } from './endings.js';

/** The set-up of a task that is still queued, and waits for a seat. Its attempt takes it over, if that comes. */
export interface HeadStart {
  lease: Lease;
  mark: Mark;
  isFor(task: Task, start: Start): boolean;
  /** Waits for the set-up, which from now on stops if the attempt is aborted. */
  takeOver(context: AttemptContext): Promise<SetUpWorktree>;
  /** Stops it if it still runs, and gives its worktree back. */
  end(): Promise<void>;
}

/** Not with `locks` or `teardown`: a queued task holds no lock, and nobody would run its teardown if this worker died. */
export function mayStartEarly({ settings }: Task): boolean {
  return settings.setup.length > 0 && settings.locks.length === 0 && settings.teardown.length === 0;
}

export async function startEarly(worker: WorkerContext, queued: Task, start: Start): Promise<HeadStart | undefined> {
  const { repo, changes } = worker;
  const mark = newMark();
  // The record as it will be once the attempt begins. It is not stored.
  const planned = begin({ worker: '', token: '' }, { ...start, clone: repo.clone, worktree: '', mark })(queued);
  if (!planned || !mayStartEarly(queued) || currentAttempt(planned).reachedReview) return undefined;
  const lease = await leaseSlot(repo, currentAttempt(planned).start);
  const stopper = new AbortController();
  const stop = (): void => stopper.abort(endings.stopped);
  const stopListening = changes.listen((id, state) => void (id === queued.id && state === 'failed' && stop()));
  const early = contextOf(repo, planned, stopper.signal);
  const done = early.then((context) => setUpForAgent(context, lease, planned));
  const settled = done.catch(() => {}).finally(stopListening);
  return {
    lease,
    mark,
    isFor: (task, { base }) => task.revision === queued.revision && base === start.base && !stopper.signal.aborted,
    takeOver: async (context) => {
      context.signal.addEventListener('abort', stop);
      if (context.signal.aborted) stop();
      await settled;
      Object.assign(context.spentMs ?? {}, (await early).spentMs);
      return done;
    },
    end: () => {
      stop();
      return settled.then(lease.release);
    },
  };
}

export function setUpForAgent(context: AttemptContext, { slot }: Lease, task: Task): Promise<SetUpWorktree> {
  const work = (): Promise<SetUpWorktree> => setUp(context, slot, currentAttempt(task).start, 'setup');
  return task.settings.setup.length > 0 ? setUpLane.run(context.signal, work) : work();
}
