import { setMaxListeners } from 'node:events';
import type { WorkerContext } from '../attempt/attempt.js';
import { SwarmError } from '../error/swarm-error.js';
import { findCommit } from '../git/refs.js';
import { hasMoved } from '../git/repository.js';
import { mostAgents } from '../process/agent-seats.js';
import { guardAgainstFreeze } from '../process/watchdog.js';
import { openPublisher } from '../publish/publisher.js';
import type { Changes } from '../store/changes.js';
import { redisWarnings } from '../store/connection.js';
import type { Project } from '../store/project.js';
import { announceWorker, type Presence } from '../store/workers.js';
import { keepSlots } from '../worktree/pool.js';
import { consume } from './queue.js';
import { takeTurn } from './turn.js';
import { startUpkeep } from './upkeep.js';

const longestOutageSeconds = 6;

export interface Serving {
  presence: Presence;
  /** Aborts when the worker is told to stop, by its signal or by `swarm stop`. Its tasks are then handed back. */
  stopping: AbortSignal;
  /** Whether no run waits for its end, and no notice is left to send. */
  isIdle(): Promise<boolean>;
  /** Takes no further task, and resolves when those in hand have ended or been handed back. */
  close(): Promise<void>;
}

export interface ServeOptions {
  concurrency: number;
  background: boolean;
  changes: Changes;
  signal?: AbortSignal;
}

/** Starts a worker in this process. Gives `undefined` if it was to be the background worker and there is one. */
export async function serve(project: Project, options: ServeOptions): Promise<Serving | undefined> {
  const { connection, store, repo } = project;
  const { concurrency, background, changes, signal } = options;
  mostAgents();
  for (const warning of await redisWarnings(connection)) project.notice(warning);
  const stop = new AbortController();
  const about = {
    concurrency,
    background,
    clone: repo.clone,
    head: store.shared ? await findCommit(repo, 'HEAD') : undefined,
  };
  const presence = await announceWorker(connection, store, about, () => stop.abort());
  if (presence === undefined) return undefined;
  const stopping = AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]);
  setMaxListeners(0, stopping);

  const dropSlots = await keepSlots(repo);
  const stopGuarding = guardAgainstFreeze();
  // After a move every git command fails, through no fault of a task. The next worker takes over as from a dead one.
  const stopIfMoved = (): boolean => {
    if (!hasMoved(repo)) return false;
    if (!stopping.aborted)
      project.notice(`The repository has left ${repo.cwd}. To go on, run in its new place: swarm resume`);
    stop.abort();
    return true;
  };
  const watchingPlace = setInterval(stopIfMoved, 500).unref();
  const opened = openPublisher(project);
  const publisher: typeof opened = {
    ...opened,
    record: async (...change) => (stopIfMoved() ? undefined : opened.record(...change)),
  };
  const worker: WorkerContext = { ...publisher, worker: presence.id, changes, stopping };
  let closing = false;
  const onError = (error: unknown): void => void (store.redis.status === 'ready' && publisher.onError(error));
  const consumer = consume(store, { concurrency, onError }, (turn) =>
    takeTurn(project, worker, turn, () => closing || stopping.aborted),
  );
  // At once, or a task that was just handed back would be taken again.
  stopping.addEventListener('abort', () => consumer.close());
  const stopUpkeep = startUpkeep(project, { ...worker, ...publisher, onError }, concurrency);

  return {
    presence,
    stopping,
    isIdle: publisher.isIdle,
    close: async () => {
      closing = true;
      await unlessCutOff(project, stopping, Promise.all([consumer.close(), presence.leave(), stopUpkeep()]));
      stopGuarding();
      clearInterval(watchingPlace);
      await (stopping.aborted ? publisher.abandon() : publisher.close()).finally(dropSlots);
      presence.disconnect();
    },
  };
}

/** A worker that was told to stop does not outwait an outage. Its snapshots need no Redis, and the next worker finds them. */
async function unlessCutOff({ store, notice }: Project, stopping: AbortSignal, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const cutOff = new Promise((_, reject) => {
    let seconds = 0;
    timer = setInterval(() => {
      seconds = stopping.aborted && store.redis.status !== 'ready' ? seconds + 1 : 0;
      if (seconds < longestOutageSeconds) return;
      const message = 'Redis is down, so no task was handed back. The next worker goes on from the saved work';
      notice(message);
      reject(new SwarmError('missing', { message }));
    }, 1000);
  });
  await Promise.race([work, cutOff]).finally(() => clearInterval(timer));
}
