import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Task } from '../task/task.js';
import type { Connection } from './connection.js';
import type { TaskStore } from './task-store.js';

const seenForSeconds = 30 * 24 * 60 * 60;
const withdrawIfIdle = `
if redis.call('SCARD', KEYS[1]) + redis.call('HLEN', KEYS[2]) > 0 then return 0 end
redis.call('HDEL', KEYS[3], ARGV[1])
return 1`;

export interface WorkerInfo {
  id: string;
  host: string;
  pid: number;
  /** 0 for a worker that runs no task, and only ends runs and sends notices. */
  concurrency: number;
  clone: string;
  /** A commit that its clone has, so that a base can be sent without that history. */
  head?: string;
  /** Started by a command, not by a person. */
  background: boolean;
}

interface Presence {
  id: string;
  /** Withdraws unless a task is unsettled or a run unended. Atomic, or a submit could count on a worker that is leaving. */
  leaveIfIdle(): Promise<boolean>;
  leave(): Promise<void>;
  disconnect(): void;
}

/**
 * A worker is alive while it is subscribed to its own channel: Redis notices a dead one at once, with no
 * heartbeat to wait for. Gives `undefined` if a live worker has the same `role`.
 */
export async function announceWorker(
  connection: Connection,
  store: TaskStore,
  { role, ...about }: Omit<WorkerInfo, 'id' | 'host' | 'pid'> & { role?: string },
  onStop: () => void,
): Promise<Presence | undefined> {
  const { redis, keyOf } = store;
  const info: WorkerInfo = { id: randomUUID(), host: hostname(), pid: process.pid, ...about };
  const subscriber = connection.another().on('message', onStop).on('end', onStop);
  const disconnect = (): void => subscriber.off('end', onStop).disconnect();
  await subscriber.subscribe(channelOf(info.id));
  const slot = role ?? info.id;
  const holder = await redis.hget(keyOf('workers'), slot);
  const free = holder === null || !(await isAlive(store, JSON.parse(holder).id));
  if (!free || !(await store.swap('workers', slot, holder, JSON.stringify(info)))) return void disconnect();
  const keys = [keyOf('unsettled'), keyOf('unended-runs'), keyOf('workers')];
  let left = false;
  return {
    id: info.id,
    leaveIfIdle: async () => (left ||= (await redis.eval(withdrawIfIdle, 3, ...keys, slot)) === 1),
    leave: async () => void (await store.swap('workers', slot, JSON.stringify(info), null)),
    disconnect,
  };
}

/** Those that run tasks. */
export async function liveWorkers(store: TaskStore): Promise<WorkerInfo[]> {
  return (await allLiveWorkers(store)).filter(({ concurrency }) => concurrency > 0);
}

export async function allLiveWorkers(store: TaskStore): Promise<WorkerInfo[]> {
  const announced = (await store.redis.hvals(store.keyOf('workers'))).map((text): WorkerInfo => JSON.parse(text));
  const alive = await Promise.all(announced.map(({ id }) => isAlive(store, id)));
  return announced.filter((_, index) => alive[index]);
}

export async function isAlive({ redis }: TaskStore, worker: string): Promise<boolean> {
  const [, subscribers] = (await redis.pubsub('NUMSUB', channelOf(worker))) as [string, number];
  return subscribers > 0;
}

/** A worker that is killed cannot record when, so its attempts count as having ended when it was last seen. */
export async function noteSeen({ redis, keyOf }: TaskStore, worker: string): Promise<void> {
  await redis.set(keyOf('seen', worker), new Date().toISOString(), 'EX', seenForSeconds);
}

/** The last moment at which a running task's attempt is known to have been under way. */
export async function lastSeen({ redis, keyOf }: TaskStore, { state, updatedAt }: Task): Promise<string> {
  const seen = state.kind === 'running' ? await redis.get(keyOf('seen', state.owner.worker)) : null;
  return seen !== null && seen > updatedAt ? seen : updatedAt;
}

/** Of every project on this Redis. */
export async function countAllWorkers({ redis }: TaskStore): Promise<number> {
  return (await redis.pubsub('CHANNELS', channelOf('*'))).length;
}

export async function askToStop({ redis }: TaskStore, worker: string): Promise<void> {
  await redis.publish(channelOf(worker), 'stop');
}

function channelOf(worker: string): string {
  return `swarm:worker:${worker}`;
}
