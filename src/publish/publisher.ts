import { randomUUID } from 'node:crypto';
import { messageOf } from '../error/swarm-error.js';
import type { Project } from '../store/project.js';
import type { Clone } from '../store/transfer.js';
import type { AttemptDetail } from '../task/attempt.js';
import { changedSomething, isSettled, type Task } from '../task/task.js';
import { supersede, type Transition } from '../task/transitions.js';
import { startDetached } from '../worker/background.js';
import { enqueue } from '../worker/queue.js';
import { endRuns, type Lander } from '../worker/run-end.js';
import { dueRuns, hasOrphanedRun } from '../worker/run-end-state.js';
import { getsMessage, rowOf, sweptBy } from './notices/notice.js';
import { hasNotifier } from './notices/notifiers.js';
import { Outbox } from './notices/outbox.js';
import { materialize } from './views.js';

const longestHoldMs = 3000;
const alertLastsSeconds = 6 * 60 * 60;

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
  /** Does what follows from the last task of a run settling. Safe to repeat. */
  endRuns(signal: AbortSignal, lander: Lander): Promise<void>;
  /** Whether no run waits for its end, and no notice that this process could send is left. */
  isIdle(): Promise<boolean>;
  /** Gives the notices a moment to go out, and leaves the rest to a process of their own. */
  close(): Promise<void>;
  /** For a process that was told to stop: what is left stays queued, and no process is started. */
  abandon(): Promise<void>;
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
  const outbox = new Outbox(project.name, store, project.notice);
  const publish = (task: Task): Promise<void> => publishTask(project, outbox, task);
  return {
    repo,
    store,
    onError,
    publish,
    alert: async (key, text) => {
      if (!alerted.has(key)) project.notice(redact(text));
      alerted.add(key);
      const isFirst = await store.redis.set(`${store.keys.prefix}:alert:${key}`, '', 'EX', alertLastsSeconds, 'NX');
      if (isFirst) await outbox.add(`alert-${randomUUID()}`, { event: 'alert', message: text });
    },
    record: async (id, transition, detail) => {
      const task = await store.update(id, transition, detail);
      if (task?.state.kind === 'queued') await enqueue(store, [task]);
      if (task) await publish(task).catch(onError);
      return task;
    },
    endRuns: (signal, lander) => endRuns(project, { outbox, publish, signal, lander }),
    isIdle: async () => (await dueRuns(store)).length === 0 && (await outbox.pending()).length === 0,
    close: async () => {
      const deadline = performance.now() + longestHoldMs;
      // The command's own work is done, and nothing here may make it look failed.
      await endRuns(project, { outbox, publish, signal: AbortSignal.timeout(longestHoldMs / 3) }).catch(onError);
      await outbox.flush(deadline - performance.now()).catch(onError);
      await handOver(project, outbox).catch(onError);
      await outbox.close();
    },
    abandon: () => outbox.close(),
  };
}

async function publishTask(project: Project, outbox: Outbox, task: Task): Promise<void> {
  const { store } = project;
  await materialize(project, [task]);
  if (!isSettled(task) || !(await store.isUnpublished(task.id))) return;
  if (takesOver(task)) await supersedeEarlier(project, task);
  if (getsMessage(task, task.settings.notify)) {
    const reason = sweptBy(task);
    const sweep = reason && `tasks failed (${reason})`;
    await outbox.add(`${task.id}-${task.revision}`, { event: 'task', run: task.run, task: rowOf(task) }, sweep);
  }
  await store.markPublished(task);
}

/** A chore that found nothing to do leaves the last result open. A fix that changed nothing has shown that none is needed. */
function takesOver(task: Task): boolean {
  return task.state.kind === 'completed' && (changedSomething(task) || !task.settings.repeat);
}

/** A copy that was unsettled when this one was submitted may have ended with no result, and left an older one open. */
async function supersedeEarlier(project: Project, { id, replaces }: Task): Promise<void> {
  for (let next = replaces; next !== undefined; ) {
    const earlier = (await project.store.update(next, supersede(id))) ?? (await project.store.get(next));
    await materialize(project, [earlier]);
    next = changedSomething(earlier) ? undefined : earlier.replaces;
  }
}

async function handOver(project: Project, outbox: Outbox): Promise<void> {
  const { store } = project;
  await outbox.stopDelivering();
  const pending = await outbox.pending();
  const isLeft = pending.length > 0 || (await hasOrphanedRun(store));
  if (isLeft && !(await hasNotifier(store, pending))) await startDetached(project, 'notifier');
}
