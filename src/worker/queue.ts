import { type Job, Queue, WaitingError, Worker } from 'bullmq';
import { dueRuns } from '../store/runs.js';
import type { TaskStore } from '../store/task-store.js';
import { isSettled, type Task, waitOf } from '../task/task.js';

/** A job only says whose turn it is. What the task is and how it stands is in the store. */
export type Turn = Pick<Task, 'id' | 'turn'>;

/** `hand_back` puts the job at the front of the queue again. */
type Processor<Data> = (data: Data) => Promise<'done' | 'hand_back'>;

const highestPriority = 1000;
const queues = new WeakMap<TaskStore, Map<string, Queue>>();
const removedWhenOver = { removeOnComplete: true, removeOnFail: true };

/** Gives a job to each task that is due one, unless it has it. */
export async function enqueue(store: TaskStore, tasks: Task[]): Promise<void> {
  const due = tasks.filter((task) => !isSettled(task) && !waitOf(task));
  if (due.length === 0) return;
  await queueOf<Turn>(store, 'tasks').addBulk(
    due.map(({ id, turn, settings }) => ({
      name: 'turn',
      data: { id, turn },
      opts: {
        jobId: `task-${id}-${turn}`,
        // Every job has one, because BullMQ runs those without first. Among equals, what was begun goes first.
        priority: 2 * (highestPriority - settings.priority) + (turn > 1 ? 1 : 2),
        ...removedWhenOver,
      },
    })),
  );
}

/** Gives a job to each run that is due for its end, unless it has one. So no two processes end the same run at once. */
export async function enqueueRunEnds(store: TaskStore): Promise<void> {
  for (const { run } of await dueRuns(store)) {
    await queueOf(store, 'run-ends').add('end', { run }, { jobId: `run-${run}`, ...removedWhenOver });
  }
}

export async function countJobs(store: TaskStore): Promise<{ waiting: number; active: number }> {
  const queue = queueOf(store, 'tasks');
  const { wait = 0, prioritized = 0, active = 0 } = await queue.getJobCounts('wait', 'prioritized', 'active');
  return { waiting: wait + prioritized, active };
}

export interface Consumer {
  /** Takes no further job, and resolves when those in hand are over. */
  close(): Promise<void>;
}

export function consume<Data>(
  store: TaskStore,
  queue: 'tasks' | 'run-ends',
  { concurrency, onError }: { concurrency: number; onError: (error: Error) => void },
  processor: Processor<Data>,
): Consumer {
  const handle = async (job: Job<Data>, token?: string): Promise<void> => {
    if ((await processor(job.data)) === 'done') return;
    await job.moveToWait(token);
    throw new WaitingError();
  };
  const worker = new Worker<Data>(queue, handle, {
    ...store.queueOptions,
    concurrency,
    // A dead worker's job moves on within the lock and two intervals.
    lockDuration: 12_000,
    lockRenewTime: 3000,
    stalledInterval: 2000,
    // The task's own policy counts lost workers. BullMQ's default would drop the job at the second.
    maxStalledCount: 1_000_000,
  });
  // A lost lock is no news, since the task's record says who owns it. Nor is a connection that will be made again.
  worker.on('error', (error) => /\block\b|^Missing key/i.test(error.message) || 'syscall' in error || onError(error));
  worker.on('failed', (_job, error) => onError(error));
  return { close: () => worker.close() };
}

/** It uses the store's connection, and so needs no closing of its own. */
export function queueOf<Data>(store: TaskStore, name: string): Queue<Data> {
  const known = queues.get(store) ?? new Map<string, Queue>();
  const options = { ...store.queueOptions, streams: { events: { maxLen: 100 } } };
  if (!known.has(name))
    queues.set(
      store,
      known.set(
        name,
        new Queue(name, options).on('error', () => {}),
      ),
    );
  return known.get(name) as Queue<Data>;
}
