import { randomUUID } from 'node:crypto';
import { messageOf } from '../error/swarm-error.js';
import { issueAt } from '../sources/github/address.js';
import { readTable, writeRows } from '../store/documents.js';
import { isNewAlert } from '../store/notices.js';
import type { Project } from '../store/project.js';
import { predecessorOf, successorOf } from '../store/successors.js';
import type { Clone } from '../store/transfer.js';
import type { AttemptDetail } from '../task/attempt.js';
import { changedSomething, isSettled, type Task } from '../task/task.js';
import { reinstate, supersede, type Transition } from '../task/transitions.js';
import { finishInBackground } from '../worker/background.js';
import { enqueue } from '../worker/queue.js';
import { getsMessage, massFailureOf, rowOf } from './notices/notice.js';
import { Outbox } from './notices/outbox.js';
import { materialize } from './views.js';

const longestHoldMs = 3000;

/** Writes a change to a task's record, and all that follows from it: its job, branch, files and notices. */
export interface Publisher extends Clone {
  /** `undefined` if the task's state does not allow the transition. */
  record(id: string, transition: Transition, detail?: AttemptDetail): Promise<Task | undefined>;
  /** Tells a person that the night cannot go on without them. Alerts with one key count as one. */
  alert(key: string, text: string): Promise<void>;
  /** For a failure that must not change a task's outcome. */
  onError(error: unknown): void;
  /** Makes the branch, the files and the notice that follow from a task's state. Safe to repeat. */
  publish(task: Task): Promise<void>;
  outbox: Outbox;
  /** Gives the notices a moment to go out, and leaves the rest, and the end of a run, to a background worker. */
  close(): Promise<void>;
}

export async function withPublisher<T>(project: Project, work: (publisher: Publisher) => Promise<T>): Promise<T> {
  const publisher = openPublisher(project);
  return work(publisher).finally(() => publisher.close());
}

/** For an operation that changes tasks. */
export function openPublisher(project: Project): Publisher {
  const { repo, store, redact } = project;
  const onError = (error: unknown): void => project.notice(redact(messageOf(error)));
  const alerted = new Set<string>();
  const outbox = new Outbox(project);
  let commenting = Promise.resolve();
  // In the background: GitHub may be slow or down, and no task waits for that.
  const comment = (): Promise<void> => (commenting = commenting.then(() => commentOnIssues(project)).catch(onError));
  const publish = async (task: Task): Promise<void> => {
    const isNews = showsOnIssue(task);
    if (isNews) await writeRows(store, 'issue-comments', [[`${task.id} ${task.revision}`, task.id]]);
    await publishTask(project, outbox, task);
    if (isNews) comment();
  };
  return {
    repo,
    store,
    onError,
    publish,
    outbox,
    alert: async (key, text) => {
      if (!alerted.has(key)) project.notice(redact(text));
      alerted.add(key);
      if (await isNewAlert(store, key)) await outbox.add(`alert-${randomUUID()}`, { event: 'alert', message: text });
    },
    record: async (id, transition, detail) => {
      const task = await store.update(id, transition, detail);
      if (task?.state.kind === 'queued') await enqueue(store, [task]);
      if (task) await publish(task).catch(onError);
      return task;
    },
    close: async () => {
      // The command's own work is done, and nothing here may make it look failed.
      await comment();
      await outbox.flush(longestHoldMs).catch(onError);
      await outbox.stopDelivering();
      const handOver = async (): Promise<void> => finishInBackground(project, !(await outbox.isEmpty()));
      await handOver().catch(onError);
    },
  };
}

/** A verdict, or a retry that takes one back. */
function showsOnIssue(task: Task): boolean {
  const isRetried = task.state.kind === 'queued' && task.round > 1;
  return Boolean(task.settings.issueComments && !task.cleaned && (isSettled(task) || isRetried) && issueAt(task.file));
}

async function commentOnIssues(project: Project): Promise<void> {
  if ((await readTable(project.store, 'issue-comments')).size === 0) return;
  const { updateComments } = await import('../sources/github/status-comment.js');
  await updateComments(project);
}

async function publishTask(project: Project, outbox: Outbox, task: Task): Promise<void> {
  const { store } = project;
  await materialize(project, [task]);
  if (!isSettled(task) || !(await store.isUnpublished(task.id))) return;
  if (replacesEarlier(task)) await supersedeEarlier(project, task);
  // `verify` can fail a task that had completed.
  else if (task.state.kind === 'failed') await reinstateEarlier(project, task);
  if (getsMessage(task, task.settings.notify)) {
    const reason = massFailureOf(task);
    const burst = reason && `tasks failed (${reason})`;
    await outbox.add(`${task.id}-${task.revision}`, { event: 'task', run: task.run, task: rowOf(task) }, burst);
  }
  await store.markPublished(task);
}

/** A `repeat` task that changed nothing leaves its last result standing. Any other result replaces the earlier one. */
function replacesEarlier(task: Task): boolean {
  if (task.state.kind !== 'completed' || task.cleaned === 'dropped') return false;
  return changedSomething(task) || !task.settings.repeat || task.revises !== undefined;
}

/** For a revision or fix that has lost its result: brings back the one that it superseded, and gives it. */
export async function reinstateEarlier(project: Project, task: Task): Promise<Task | undefined> {
  const earlier = task.supersededBy ? undefined : await predecessorOf(project.store, task);
  return earlier?.supersededBy ? change(project, earlier.id, reinstate(earlier.supersededBy)) : undefined;
}

/** Goes back along `replaces` past the tasks that ended with no change, to the last one that has a result. */
async function supersedeEarlier(project: Project, task: Task): Promise<void> {
  const { id, replaces } = task;
  for (let next = replaces; next !== undefined; ) {
    const earlier = (await project.store.update(next, supersede(id))) ?? (await project.store.get(next));
    await materialize(project, [earlier]);
    if (earlier.supersededBy && earlier.supersededBy !== id)
      await supersedeLoser(project, task, await successorOf(project.store, earlier));
    next = changedSomething(earlier) ? undefined : earlier.replaces;
  }
}

/** Two tasks have replaced one result. A revision beats a fix, which lacks its note, and a later revision an earlier one. */
async function supersedeLoser(project: Project, task: Task, rival: Task): Promise<void> {
  const askedAt = ({ revises, submittedAt }: Task): number => (revises ? Date.parse(submittedAt) : 0);
  if (task.supersededBy || rival.cleaned || askedAt(task) === askedAt(rival)) return;
  const [loser, winner] = askedAt(task) > askedAt(rival) ? [rival, task] : [task, rival];
  await change(project, loser.id, supersede(winner.id));
}

/** For a change that leaves the state as it is, and so needs no job or notice. */
async function change(project: Project, id: string, transition: Transition): Promise<Task | undefined> {
  const task = await project.store.update(id, transition);
  if (task) await materialize(project, [task]);
  return task;
}
