import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { treeOf } from '../git/merge.js';
import { newMark } from '../process/mark.js';
import type { Publisher } from '../publish/publisher.js';
import type { Changes } from '../store/changes.js';
import { type AttemptDetail, type Ending, emptyDetail, type Snapshot } from '../task/attempt.js';
import { agentOf, currentAttempt, type Owner, type Task } from '../task/task.js';
import { advance, begin } from '../task/transitions.js';
import { keepUncommittable } from '../worktree/kept.js';
import { type Lease, leaseSlot } from '../worktree/pool.js';
import type { AttemptContext } from '../worktree/run-command.js';
import { setUp, tearDown } from '../worktree/set-up.js';
import { forgetJob, rememberWorktree } from '../worktree/worktree.js';
import { contextOf } from './context.js';
import { endingOf, setupFailed, WorktreeGone } from './failure.js';
import { finish, saveAttempt } from './finish.js';
import { inherit, readHistory } from './history.js';
import { jobOf } from './job.js';
import { watchAttempt } from './oversight.js';
import { buildPrompt } from './prompt.js';
import { requireTools } from './requirements.js';
import { type Saved, workAndJudge } from './work.js';

export interface WorkerContext extends Publisher {
  worker: string;
  changes: Changes;
  /** Aborts when the worker has to hand its tasks back. */
  stopping: AbortSignal;
}

interface Running {
  task: Task;
  owner: Owner;
  lease: Lease;
  detail: AttemptDetail;
  /** Set once the worktree is no longer this attempt's. */
  saved?: Snapshot;
}

/** One attempt at a queued task, from its worktree to its record. False if another worker was first to the task or its lock. */
export async function runAttempt(
  worker: WorkerContext,
  queued: Task,
  start: { agent: string; base: string },
): Promise<boolean> {
  const owner: Owner = { worker: worker.worker, token: randomUUID() };
  const lease = await leaseSlot(worker.repo);
  try {
    const place = { ...start, clone: worker.repo.clone, worktree: lease.slot.path, mark: newMark() };
    const task = await worker.record(queued.id, (now) =>
      now.turn === queued.turn ? begin(owner, place)(now) : undefined,
    );
    if (task === undefined) return false;

    const oversight = watchAttempt(worker, task, owner);
    const running: Running = { task, owner, lease, detail: emptyDetail() };
    let context: AttemptContext | undefined;
    let ending: Ending;
    try {
      context = await contextOf(worker.repo, task, oversight.signal);
      ending = await steps(worker, context, running);
    } catch (error) {
      ending = oversight.signal.aborted ? oversight.signal.reason : endingOf(error, context?.redact);
    }
    await oversight.release();
    await finish(worker, { ...running, ending, context });
    return true;
  } finally {
    await lease.release();
  }
}

async function steps(worker: WorkerContext, context: AttemptContext, running: Running): Promise<Ending> {
  const { task, owner, lease, detail } = running;
  const { repo, store } = worker;
  const attempt = currentAttempt(task);
  const choice = agentOf(task, attempt);
  const history = await readHistory(store, task);
  inherit(detail, history, attempt.start !== task.base);
  await requireTools({ ...task.settings, agents: [choice] }, context.checkout);

  let tornDown: Promise<void> | undefined;
  const leave = (): Promise<void> =>
    (tornDown ??= tearDown(context, attempt.worktree, 'teardown').catch(worker.onError));
  try {
    const { worktree, failure } = await setUp(context, lease.slot, attempt.start, 'setup');
    // On an earlier attempt's work, a failing set-up is for the agent to mend.
    if (failure && (await treeOf(repo, attempt.start)) === (await treeOf(repo, task.base)))
      return setupFailed(failure, detail);
    rememberWorktree({ ...worktree, job: jobOf(task, attempt) });
    await worker.record(task.id, advance(owner, 'agent'));

    const text = await store.text(task.id);
    const briefing = { ...history, task, text, worktree: worktree.cwd, start: attempt.start };
    const prompt = buildPrompt({ ...briefing, brokenSetup: failure?.output });
    const save = async (): Promise<Saved> => {
      if (!existsSync(worktree.cwd)) throw new WorktreeGone();
      const changedPaths = await lease.slot.findChangedPaths();
      const snapshot = await saveAttempt(worker, task, changedPaths);
      const told = { ref: jobOf(task, attempt).ref, answer: detail.answer, copies: context.copies };
      const ignored = await keepUncommittable(repo, { ...worktree, changedPaths }, told);
      forgetJob(worktree.cwd);
      running.saved = snapshot;
      if (task.settings.teardown.length === 0) lease.slot.markUntouched();
      // Given back now, the worktree and its set-up can serve for the checks.
      await leave().then(lease.release);
      return { snapshot, ignored };
    };
    const onJudging = (): Promise<unknown> => worker.record(task.id, advance(owner, 'checks'));
    const model = choice.name === task.settings.agents[0]?.name ? task.settings.model : undefined;
    const worktrees = task.attempts.map(({ worktree }) => worktree);
    const who = { agent: choice, model };
    return await workAndJudge(context, { ...who, prompt, text, worktree, worktrees, save, onJudging }, detail);
  } finally {
    await leave();
  }
}
