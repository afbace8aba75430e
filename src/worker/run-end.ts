import type { WorkerContext } from '../attempt/attempt.js';
import { messageOf } from '../error/swarm-error.js';
import { landRun } from '../land/land-tasks.js';
import { unreadyNeeds } from '../land/unready-needs.js';
import { getsDigest, massFailureOf, runNews } from '../publish/notices/notice.js';
import { pingHeartbeat } from '../publish/notices/post.js';
import { until } from '../store/changes.js';
import { readDocument, writeDocument } from '../store/documents.js';
import type { Project } from '../store/project.js';
import {
  type DueRun,
  dueRuns,
  isOpen,
  type LandOrder,
  landOrderOf,
  markEnded,
  type RunLanding,
  type StoredLanding,
} from '../store/runs.js';
import { send } from '../store/transfer.js';
import { isSettled, type Task } from '../task/task.js';
import { type Consumer, consume, enqueueRunEnds } from './queue.js';

/** Ends runs as they fall due. The record says which are, so a job that is lost, fails or is cut short is put back. */
export function serveRunEnds(project: Project, worker: WorkerContext): Consumer {
  const { store, changes, onError } = worker;
  const closed = new AbortController();
  const putBack = (): Promise<boolean> =>
    enqueueRunEnds(store)
      .catch(onError)
      .then(() => false);
  until(changes, putBack, closed.signal);
  const hasRoom = (inHand: number): boolean => inHand === 0;
  const consumer = consume<{ run: string }>(store, 'run-ends', { hasRoom, onError }, async ({ run }) => {
    const due = (await dueRuns(store)).find((each) => each.run === run);
    if (due) await endRun(project, worker, due);
    return 'done';
  });
  return {
    close: () => {
      closed.abort();
      return consumer.close();
    },
  };
}

/** Lands, sends the digest and pings. Each step is safe to repeat, since a crash may come after any of them. */
async function endRun(project: Project, worker: WorkerContext, due: DueRun): Promise<void> {
  const { store } = project;
  const tasks = await store.getAll(await store.idsInRun(due.run));
  const settings = tasks[0]?.settings;
  // A retry may have opened it again just now.
  if (!settings || !tasks.every(isSettled)) return;

  // The digest comes after the tasks' own messages.
  const unpublished = new Set(await store.idsIn('unpublished'));
  for (const task of tasks) if (unpublished.has(task.id)) await worker.publish(task);
  const order = await landOrderOf(store, due.run);
  const landing = settings.land || order ? await landOnce(project, { ...due, tasks, order }, worker.stopping) : null;
  if (landing === undefined) return;
  if (getsDigest(tasks.length, settings)) {
    const burst = tasks.every(massFailureOf) ? 'runs were cut short' : undefined;
    await worker.outbox.add(
      `${due.run}-${due.end}`,
      runNews(due.run, tasks, landing, await unreadyNeeds(project, tasks)),
      burst,
    );
  }
  await pingHeartbeat(settings.heartbeatUrl, project.notice);
  await markEnded(store, due);
}

/** `undefined` if it was interrupted, or has opened the run again with fixes. The digest is then for a later end. */
async function landOnce(
  project: Project,
  { run, end, tasks, order }: DueRun & { tasks: Task[]; order: LandOrder | null },
  signal: AbortSignal,
): Promise<RunLanding | undefined> {
  const { repo, store, redact } = project;
  const earlier = await readDocument<StoredLanding>(store, ['landing', run]);
  if (earlier?.end === end) return earlier.landing;
  let landing: RunLanding;
  try {
    const { branch, commit, command, unsigned, landed, held, skipped } = await landRun(
      project,
      { run, tasks, order },
      signal,
    );
    const holds = held.map(({ checks: _checks, logs: _logs, ...hold }) => hold);
    const unready = skipped.filter((entry) => entry.unready).map(({ id, why }) => ({ id, why }));
    landing = { branch, commit, command, unsigned, landed, held: holds, skipped: unready, error: null };
  } catch (error) {
    landing = { branch: null, commit: null, command: null, landed: [], held: [], error: redact(messageOf(error)) };
  }
  if (signal.aborted || (await isOpen(store, run)) || (await store.idsInRun(run)).length > tasks.length)
    return undefined;
  const bases = [...new Set(tasks.map(({ pinned }) => pinned))];
  // If it cannot be sent, the clone that misses it says so.
  if (landing.commit) await send(project, landing.commit, bases).catch(() => {});
  await writeDocument<StoredLanding>(store, ['landing', run], { format: 1, end, clone: repo.clone, landing });
  return landing;
}
