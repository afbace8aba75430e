import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { newMark } from '../process/mark.js';
import type { Publisher } from '../publish/publisher.js';
import type { Changes } from '../store/changes.js';
import { noteUsage } from '../store/runs.js';
import { type AttemptDetail, type Ending, emptyDetail, type Snapshot } from '../task/attempt.js';
import { agentOf, currentAttempt, type Owner, type Task } from '../task/task.js';
import { advance, begin } from '../task/transitions.js';
import type { Seat, Seats } from '../worker/seats.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { type Lease, leaseSlot } from '../worktree/pool.js';
import { rewordSnapshot } from '../worktree/save.js';
import { tearDown } from '../worktree/set-up.js';
import { keepUncommittable } from '../worktree/uncommittable.js';
import { forgetWorktree, rememberWorktree } from '../worktree/worktree.js';
import { attemptUsage } from './agent-log.js';
import { contextOf } from './context.js';
import { endings } from './endings.js';
import { endingOf, WorktreeGone } from './failure.js';
import { finish, saveAttempt, saveForReview, saveJobOf } from './finish.js';
import { type HeadStart, mayStartEarly, setUpForAgent } from './head-start.js';
import { inherit, readHistory } from './history.js';
import { requireTools, unavailableAgents } from './required-tools.js';
import { runRivalTests } from './rival-tests.js';
import { attemptSteps, type Workplace } from './steps.js';
import { type Watch, watchAttempt } from './watch.js';

const slowSetupMs = 500;
const wipedAlert = `SWARM_HOME was deleted under a running worker, whose tasks go on from their last snapshots. If the queue was kept there, commands no longer reach it. To stop the worker, run: kill ${process.pid}`;

export interface WorkerContext extends Publisher {
  workerId: string;
  changes: Changes;
  seats: Seats;
  /** Aborts when the worker has to hand its tasks back. */
  stopping: AbortSignal;
}

/** What admission has decided. */
export interface Start {
  agent: string;
  base: string;
}

interface Running {
  /** The author's, and later the reviewer's. */
  seat: Seat;
  headStart?: HeadStart;
  task: Task;
  owner: Owner;
  lease: Lease;
  watch: Watch;
  detail: AttemptDetail;
  /** Set once the work is under its ref. Nothing in the worktree counts after that. */
  saved?: Snapshot;
}

/** One attempt at a queued task, from its worktree to its record. False if another worker was first to the task or its lock. */
export async function runAttempt(
  worker: WorkerContext,
  queued: Task,
  start: Start,
  { seat, headStart }: Pick<Running, 'seat' | 'headStart'>,
): Promise<boolean> {
  const owner: Owner = { worker: worker.workerId, token: randomUUID() };
  const lease = headStart?.lease ?? (await leaseSlot(worker.repo, start.base));
  let running: Running | undefined;
  try {
    const place = { ...start, clone: worker.repo.clone, worktree: lease.slot.path, mark: headStart?.mark ?? newMark() };
    const task = await worker.record(queued.id, (now) =>
      now.turn === queued.turn ? begin(owner, place)(now) : undefined,
    );
    if (task === undefined) return false;

    const watch = watchAttempt(worker, task, owner, lease);
    running = { seat, headStart, task, owner, lease, watch, detail: emptyDetail() };
    let context: AttemptContext | undefined;
    let ending: Ending;
    try {
      context = await contextOf(worker.repo, task, watch.signal);
      ending = await work(worker, context, running);
    } catch (error) {
      ending = watch.signal.aborted ? watch.signal.reason : endingOf(error, context?.redact);
    }
    // Whatever ran in a deleted folder, passed or failed, says nothing about the task.
    if (lease.isWiped()) {
      ending = endings.wiped;
      await worker.alert(`wiped-${worker.workerId}`, wipedAlert);
    }
    await watch.release();
    await finish(worker, { ...running, ending: { ...ending, spentMs: context?.spentMs }, context });
    return true;
  } finally {
    await (headStart?.end() ?? lease.release());
    running?.seat.leave();
  }
}

async function work(worker: WorkerContext, context: AttemptContext, running: Running): Promise<Ending> {
  const { task, detail } = running;
  const attempt = currentAttempt(task);
  const history = await readHistory(worker.store, task);
  inherit(detail, history, task);
  const authors = attempt.reachedReview ? [] : [agentOf(task, attempt)];
  await requireTools({ ...task.settings, agents: authors }, context.checkout);
  const text = await worker.store.text(task.id);

  // An attempt that is only a review changes nothing, and sets up no worktree of its own.
  if (attempt.reachedReview) running.saved = await saveAttempt(worker, task);
  let tornDown = attempt.reachedReview && Promise.resolve();
  const tearDownOnce = (): Promise<void> =>
    (tornDown ??= tearDown(context, attempt.worktree, 'teardown').catch(worker.onError));
  const place = leasedWorkplace(worker, context, running, tearDownOnce);
  const ending = await attemptSteps(context, { task, text, history, place }, detail).finally(tearDownOnce);
  // A failure here leaves the verdict as it is. An interruption is thrown, so that the next attempt runs these tests
  // again: without them, a wrong candidate may win.
  const rivalTests = await runRivalTests(context, worker.store, task, ending, detail).catch((error) => {
    if (!context.signal.aborted) worker.onError(error);
    else if (context.signal.reason.outcome === 'interrupted') throw error;
    return undefined;
  });
  return { ...ending, rivalTests };
}

function leasedWorkplace(
  worker: WorkerContext,
  context: AttemptContext,
  running: Running,
  tearDownOnce: () => Promise<void>,
): Workplace {
  const { task, owner, lease, detail } = running;
  const attempt = currentAttempt(task);
  const job = saveJobOf(task, attempt);
  let runsAfterSaving = task.settings.teardown.length > 0 || attempt.reachedReview;
  const leaveSeat = async (): Promise<void> => {
    // Stored before the seat is free, since the next task is admitted only if the run has budget left.
    if (task.settings.runBudget) await noteUsage(worker.store, task, await attemptUsage(context.logs, task.settings));
    running.seat.leave();
  };
  return {
    open: async () => {
      const opened = await (running.headStart?.takeOver(context) ?? setUpForAgent(context, lease, task));
      worker.seats.setWorksAhead(mayStartEarly(task) && (context.spentMs?.setup ?? 0) > slowSetupMs);
      return opened;
    },
    beforeAgent: (worktree) => {
      rememberWorktree({ ...worktree, job });
      return worker.record(task.id, advance(owner, 'agent'));
    },
    save: async (worktree) => {
      if (!existsSync(worktree.cwd)) throw new WorktreeGone();
      const changedPaths = await lease.slot.findChangedPaths();
      const snapshot = await saveAttempt(worker, task, changedPaths);
      const told = { ref: job.ref, answer: detail.answer, copies: context.copies };
      const ignored = await keepUncommittable(worker.repo, { ...worktree, changedPaths }, told);
      forgetWorktree(worktree.cwd);
      running.saved = snapshot;
      return { snapshot, ignored };
    },
    reword: async (message) => {
      // If rewording fails, the old message stays, so that the task does not fail for it.
      if (running.saved && message !== job.message)
        running.saved = await rewordSnapshot(worker.repo, job, running.saved, message).catch(() => running.saved);
      return running.saved;
    },
    beforeJudging: () => worker.record(task.id, advance(owner, 'checks')),
    unavailableAgents: () => unavailableAgents(worker.store, context),
    beforeReview: async () => {
      await saveForReview(worker, context, running);
      return running.watch.reviewBudget();
    },
    takeSeat: async (signal) => {
      running.seat = worker.seats.request('reviewer', signal);
      await running.seat.ready;
      signal.throwIfAborted();
      return leaveSeat;
    },
    revisit: (worktree, _, use) => {
      runsAfterSaving = true;
      return use(worktree);
    },
    leave: async () => {
      if (!runsAfterSaving) lease.slot.markUntouched();
      await tearDownOnce();
      await lease.release();
      await leaveSeat();
    },
  };
}
