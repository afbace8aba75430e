import { randomUUID } from 'node:crypto';
import { stopProcesses } from '../process/mark.js';
import type { Publisher } from '../publish/publisher.js';
import { lastSeen } from '../store/workers.js';
import { emptyDetail } from '../task/attempt.js';
import { currentAttempt, type Task } from '../task/task.js';
import { conclude, takeOver } from '../task/transitions.js';
import { isAbandoned } from '../worktree/abandoned.js';
import { tearDown } from '../worktree/set-up.js';
import { contextOf } from './context.js';
import { endings } from './endings.js';
import { finish } from './finish.js';
import { inherit, readHistory } from './history.js';

/**
 * Ends the running attempt of a worker that is dead or frozen, and saves its half-done work. That of another
 * clone is out of reach: the task goes on from the snapshot before, and that clone saves the rest when it is back.
 */
export async function rescue(recorder: Publisher, stranded: Task, worker: string): Promise<void> {
  if (stranded.state.kind !== 'running') return;
  const { repo, store } = recorder;
  const lost = { ...endings.lost, endedAt: await lastSeen(store, stranded) };
  const owner = { worker, token: randomUUID() };
  const task = await recorder.record(stranded.id, takeOver(stranded.state.owner, owner));
  if (task === undefined) return;

  const attempt = currentAttempt(task);
  const stored = await store.detail(task.id, attempt.number);
  const detail = stored ?? emptyDetail();
  if (!stored) inherit(detail, await readHistory(store, task), task);
  await stopProcesses(attempt.mark);
  if (attempt.clone !== repo.clone) {
    const shared = detail.awaitingReview?.ending.snapshot;
    const ending = { ...lost, snapshot: shared?.stranded ? undefined : shared };
    return void (await recorder.record(task.id, conclude(owner, ending), detail));
  }
  const context = await contextOf(repo, task, new AbortController().signal).catch(recorder.onError);
  if (context && isAbandoned(repo, attempt.worktree))
    await tearDown(context, attempt.worktree, 'teardown').catch(recorder.onError);
  await finish(recorder, { task, owner, ending: lost, detail, context: context ?? undefined });
}
