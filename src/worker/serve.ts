import { setMaxListeners } from 'node:events';
import type { WorkerContext } from '../attempt/attempt.js';
import { SwarmError } from '../error/swarm-error.js';
import { findCommit } from '../git/refs.js';
import { hasMoved } from '../git/repository.js';
import { checkLane } from '../process/lanes.js';
import { guardAgainstFreeze } from '../process/watchdog.js';
import { reachableDestinations } from '../publish/notices/destinations.js';
import { openPublisher, type Publisher } from '../publish/publisher.js';
import type { Project } from '../store/project.js';
import { dueRuns } from '../store/runs.js';
import { examineSharedRedis } from '../store/shared-server.js';
import { announceWorker } from '../store/workers.js';
import { keepSlots } from '../worktree/pool.js';
import { type Consumer, consume, type Turn } from './queue.js';
import { serveRunEnds } from './run-end.js';
import { Seats } from './seats.js';
import { takeTurn } from './turn.js';
import { startUpkeep } from './upkeep.js';

const longestOutageSeconds = 6;
const mostInHandPerSeat = 4;

export interface Serving {
  /** Aborts when the worker is told to stop, by its signal or by `swarm stop`. Its tasks are then handed back. */
  stopping: AbortSignal;
  /** True if nothing is left to do. The worker is then off the list of live ones, so the next submit starts another. */
  leaveIfIdle(): Promise<boolean>;
  /** Takes no further task, and resolves when those in hand have ended or been handed back. */
  close(): Promise<void>;
}

export interface ServeOptions {
  concurrency: number;
  background: boolean;
  signal?: AbortSignal;
}

/** Starts a worker in this process. Gives `undefined` if it was to be the background worker and there is one. */
export async function serve(project: Project, options: ServeOptions): Promise<Serving | undefined> {
  const { connection, store, repo } = project;
  const { concurrency, background, signal } = options;
  const seats = new Seats(concurrency);
  for (const warning of await examineSharedRedis(connection)) project.notice(warning);
  const changes = await project.changes();
  const stop = new AbortController();
  const about = {
    concurrency,
    background,
    role: background ? backgroundRole(concurrency) : undefined,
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
  const publisher = openPublisher(project);
  const onError = (error: unknown): void => void (store.isConnected && publisher.onError(error));
  const record: Publisher['record'] = async (...change) => (stopIfMoved() ? undefined : publisher.record(...change));
  const worker: WorkerContext = { ...publisher, record, onError, workerId: presence.id, changes, seats, stopping };
  const leaving = new AbortController();
  setMaxListeners(0, leaving.signal);
  const parts: Consumer[] = [serveRunEnds(project, worker)];
  if (concurrency > 0) {
    const take = (turn: Turn): Promise<'done' | 'hand_back'> => takeTurn(project, worker, turn, leaving.signal);
    // No further task is taken while checks wait for their lane, so that begun tasks finish first.
    const hasRoom = (inHand: number): boolean =>
      seats.hasRoom && checkLane.waiting < concurrency && inHand < mostInHandPerSeat * concurrency;
    const tasks = consume(store, 'tasks', { hasRoom, onError }, take);
    seats.onChange = tasks.lookAgain;
    leaving.signal.addEventListener('abort', changes.listen(tasks.lookAgain));
    parts.push(tasks, startUpkeep(project, worker, concurrency));
  }
  let closed: Promise<unknown> | undefined;
  const closeParts = (): Promise<unknown> => {
    leaving.abort();
    closed ??= Promise.all(parts.map((part) => part.close()));
    return closed;
  };
  // At once, or a task that was just handed back would be taken again.
  stopping.addEventListener('abort', () => closeParts().catch(onError));
  if (stopping.aborted) closeParts().catch(onError);

  return {
    stopping,
    leaveIfIdle: async () => {
      // Nobody waits for a background worker, so it stays to send its notices.
      if ((await dueRuns(store)).length > 0 || (background && !(await publisher.outbox.isEmpty()))) return false;
      return concurrency === 0 || presence.leaveIfIdle();
    },
    close: async () => {
      await unlessCutOff(project, stopping, Promise.all([closeParts(), presence.leave()]));
      stopGuarding();
      clearInterval(watchingPlace);
      // One that was told to stop leaves its notices queued, and starts no other process.
      await (stopping.aborted ? publisher.outbox.stopDelivering() : publisher.close()).finally(dropSlots);
      presence.disconnect();
    },
  };
}

/** A project has one background worker for tasks, and one without tasks for each set of destinations that it can reach. */
function backgroundRole(concurrency: number): string {
  return concurrency > 0 ? 'background' : `notices:${reachableDestinations().map(({ name }) => name)}`;
}

/** A worker that was told to stop does not wait for Redis to come back. Its snapshots need no Redis, and the next worker finds them. */
async function unlessCutOff({ store, notice }: Project, stopping: AbortSignal, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const cutOff = new Promise((_, reject) => {
    let seconds = 0;
    timer = setInterval(() => {
      seconds = stopping.aborted && !store.isConnected ? seconds + 1 : 0;
      if (seconds < longestOutageSeconds) return;
      const message = 'Redis is down, so no task was handed back. The next worker goes on from the saved work';
      notice(message);
      reject(new SwarmError('missing', { message }));
    }, 1000);
  });
  await Promise.race([work, cutOff]).finally(() => clearInterval(timer));
}
