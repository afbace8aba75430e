import { type Job, Queue, WaitingError, Worker } from 'bullmq';
import type { TaskStore } from '../store/task-store.js';
import { isSettled, type Task, waitOf } from '../task/task.js';

/** A job only says whose turn it is. What the task is and how it stands is in the store. */
export type Turn = Pick<Task, 'id' | 'turn'>;

/** `hand_back` puts the job at the front of the queue again. */
export type Processor = (turn: Turn) => Promise<'done' | 'hand_back'>;

const highestPriority = 1000;
const queues = new WeakMap<TaskStore, Queue<Turn>>();

/** Gives a job to each task that is due one, unless it has it. */
export async function enqueue(store: TaskStore, tasks: Task[]): Promise<void> {
  const due = tasks.filter((task) => !isSettled(task) && !waitOf(task));
  if (due.length === 0) return;
  await queueOf(store).addBulk(
    due.map(({ id, turn, settings }) => ({
      name: 'turn',
      data: { id, turn },
      opts: {
        jobId: `task-${id}-${turn}`,
        // Every job has one, because BullMQ runs those without first. Among equals, what was begun goes first.
        priority: 2 * (highestPriority - settings.priority) + (turn > 1 ? 1 : 2),
        removeOnComplete: true,
        removeOnFail: true,
      },
    })),
  );
}

export async function countJobs(store: TaskStore): Promise<{ waiting: number; active: number }> {
  const { wait = 0, prioritized = 0, active = 0 } = await queueOf(store).getJobCounts('wait', 'prioritized', 'active');
  return { waiting: wait + prioritized, active };
}

export interface Consumer {
  /** Takes no further job, and resolves when those in hand are over. */
  close(): Promise<void>;
}

export function consume(
  { redis, keys }: TaskStore,
  { concurrency, onError }: { concurrency: number; onError: (error: Error) => void },
  processor: Processor,
): Consumer {
  const handle = async (job: Job<Turn>, token?: string): Promise<void> => {
    if ((await processor(job.data)) === 'done') return;
    await job.moveToWait(token);
    throw new WaitingError();
  };
  const worker = new Worker<Turn>('tasks', handle, {
    connection: redis,
    prefix: keys.prefix,
    concurrency,
    // A dead worker's task moves on within the lock and two intervals.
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
function queueOf(store: TaskStore): Queue<Turn> {
  const options = { connection: store.redis, prefix: store.keys.prefix, streams: { events: { maxLen: 100 } } };
  const queue = queues.get(store) ?? new Queue<Turn>('tasks', options).on('error', () => {});
  queues.set(store, queue);
  return queue;
}
