import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue, Worker } from 'bullmq';
import { dueRuns } from '../store/runs.js';
import type { TaskStore } from '../store/task-store.js';
import { isSettled, type Task, waitOf } from '../task/task.js';

/** A job's data. Everything else is in the task's record, and a job whose `turn` differs from the record's is stale. */
export type Turn = Pick<Task, 'id' | 'turn'>;

/** `hand_back` puts the job at the front of the queue again. */
type Processor<Data> = (data: Data) => Promise<'done' | 'hand_back'>;

const highestPriority = 1000;
const lockMs = 12_000;
const queues = new WeakMap<TaskStore, Map<string, Queue>>();
const removedWhenOver = { removeOnComplete: true, removeOnFail: true };

/** Adds a job for each task that is neither settled nor parked. BullMQ ignores a job whose id it has already. */
export async function enqueue(store: TaskStore, tasks: Task[]): Promise<void> {
  const due = tasks.filter((task) => !isSettled(task) && !waitOf(task));
  if (due.length === 0) return;
  await queueOf<Turn>(store, 'tasks').addBulk(
    due.map(({ id, turn, settings }) => ({
      name: 'turn',
      data: { id, turn },
      opts: {
        jobId: `task-${id}-${turn}`,
        // Never left out, since BullMQ runs jobs with no priority first. At equal priority, a later turn goes before a first.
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

/**
 * Takes a job whenever `hasRoom` says so. BullMQ's own loop counts jobs, and a job whose task is being checked must not
 * keep the next one out.
 */
export function consume<Data>(
  store: TaskStore,
  queue: 'tasks' | 'run-ends',
  { hasRoom, onError }: { hasRoom(inHand: number): boolean; onError(error: unknown): void },
  processor: Processor<Data>,
): Consumer & { lookAgain(): void } {
  const worker = new Worker<Data>(queue, null, {
    ...store.queueOptions,
    // A dead worker's job moves on within the lock and two intervals.
    lockDuration: lockMs,
    stalledInterval: 2000,
    // The task's own policy counts lost workers. BullMQ's default would drop the job at the second.
    maxStalledCount: 1_000_000,
  });
  const inHand = new Set<Promise<void>>();
  let closing = false;
  let wake = (): void => {};
  // A lost job lock is harmless, since the record says who owns a task. So is a connection error, since ioredis reconnects.
  const report = (error: Error): void => {
    if (!closing && !/\block\b|^Missing key/i.test(error.message) && !('syscall' in error)) onError(error);
  };
  worker.on('error', report);

  const handle = async (job: Job<Data>, token: string): Promise<void> => {
    const renewal = setInterval(() => job.extendLock(token, lockMs).catch(report), lockMs / 4);
    const ending = closing ? 'hand_back' : await processor(job.data).catch(onError);
    clearInterval(renewal);
    await (ending === 'hand_back' ? job.moveToWait(token) : job.moveToCompleted(null, token, false)).catch(report);
  };
  const takeJobs = async (): Promise<void> => {
    await worker.startStalledCheckTimer();
    while (!closing) {
      if (!hasRoom(inHand.size)) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        continue;
      }
      const token = randomUUID();
      const job = await worker.getNextJob(token).catch((error) => (closing ? undefined : sleep(500, report(error))));
      if (!job) continue;
      const handling = handle(job, token).finally(() => {
        inHand.delete(handling);
        wake();
      });
      inHand.add(handling);
    }
  };
  const taking = takeJobs().catch(report);
  return {
    lookAgain: () => wake(),
    close: async () => {
      closing = true;
      wake();
      await Promise.all(inHand);
      // Forced, or it would wait until `getNextJob` times out. A job that still arrives is handed back.
      await worker.close(true);
      await taking;
      await Promise.all(inHand);
    },
  };
}

/** One BullMQ queue for each store and name. It uses the store's connection, and so needs no closing. */
export function queueOf<Data>(store: TaskStore, name: string): Queue<Data> {
  const known = queues.get(store) ?? new Map<string, Queue>();
  const options = { ...store.queueOptions, streams: { events: { maxLen: 100 } } };
  const queue = known.get(name) ?? new Queue(name, options).on('error', () => {});
  queues.set(store, known.set(name, queue));
  return queue as Queue<Data>;
}
