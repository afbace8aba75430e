import { randomUUID } from 'node:crypto';
import type { Task } from '../task/task.js';
import { totalUsage, type Usage } from '../task/usage.js';
import type { TaskStore, Write } from './task-store.js';

/** Notes what a task's last attempt has used so far. It replaces the last note, so nothing counts twice. */
export async function noteUsage({ redis, keyOf }: TaskStore, task: Task, usage: Usage | undefined): Promise<void> {
  if (usage === undefined || task.settings.runBudget === undefined) return;
  await redis.hset(keyOf('usage', task.run), `${task.id}/${task.attempts.length}`, JSON.stringify(usage));
}

export async function runUsage({ redis, keyOf }: TaskStore, task: Task): Promise<Usage | undefined> {
  if (task.settings.runBudget === undefined) return undefined;
  return totalUsage((await redis.hvals(keyOf('usage', task.run))).map((text): Usage => JSON.parse(text)));
}

/** What `land: true` made of a run. */
export interface RunLanding {
  branch: string | null;
  commit: string | null;
  /** Fast-forwards the target to the branch. */
  command: string | null;
  /** Why the commits could not be signed. */
  unsigned?: string;
  /** Ids. */
  landed: string[];
  held: { id: string; reason: string; message: string; files: string[]; fix?: string; whyNoFix?: string }[];
  /** The tasks that were not tried, since they or their needs are not ready. */
  skipped?: { id: string; why: string }[];
  /** Why it could not be tried to its end. */
  error: string | null;
}

export interface StoredLanding {
  format: 1;
  /** The `end` of the `DueRun` for which it was made. */
  end: string;
  /** The clone that made the branch. */
  clone: string;
  landing: RunLanding;
}

/** A run whose tasks have all settled, and whose landing, digest and heartbeat may still be missing. */
export interface DueRun {
  run: string;
  /** Names this end of the run. A retry or a fix opens the run again, and leads to another end. */
  end: string;
}

export async function dueRuns(store: TaskStore): Promise<DueRun[]> {
  const unended = Object.entries(await store.redis.hgetall(store.keyOf('unended-runs')));
  const open = await Promise.all(unended.map(([run]) => isOpen(store, run)));
  return unended.flatMap(([run, end], index) => (open[index] ? [] : { run, end }));
}

/** Does nothing if the run has become due for another end meanwhile. */
export async function markEnded(store: TaskStore, { run, end }: DueRun): Promise<void> {
  const [unended, orders] = [store.keyOf('unended-runs'), store.keyOf('land-orders')];
  const writes = [unended, orders].map((hash): Write => ['HDEL', hash, run]);
  await store.writeAndWake(writes, [[unended, run, end]]);
}

/** What `swarm land --fix` leaves to the end of the run that its fixes are in: to land these tasks again. */
export interface LandOrder {
  format: 1;
  series: string;
  /** Ids. Where a task has a fix, the fix lands in its place. */
  tasks: string[];
  all?: boolean;
  /** The results that a person chose, ready or not. Nobody has read their fixes, so those have to be ready. */
  named?: string[];
  only?: 'proven' | 'checked';
  /** The clone that gave the order, and the target as it was there. */
  clone: string;
  target: { name: string; tip: string; branch?: string };
}

/** The run gets another end even if its fixes have just settled. */
export async function orderLanding(store: TaskStore, run: string, order: LandOrder): Promise<void> {
  await store.writeAndWake([
    ['HSET', store.keyOf('land-orders'), run, JSON.stringify(order)],
    ['HSET', store.keyOf('unended-runs'), run, randomUUID()],
  ]);
}

export async function landOrderOf({ redis, keyOf }: TaskStore, run: string): Promise<LandOrder | null> {
  return JSON.parse((await redis.hget(keyOf('land-orders'), run)) ?? 'null');
}

/** Whether the run has an end to come. */
export async function isUnended(store: TaskStore, run: string): Promise<boolean> {
  return (await isOpen(store, run)) || (await store.redis.hexists(store.keyOf('unended-runs'), run)) === 1;
}

/** Whether a task of the run is unsettled. */
export async function isOpen({ redis, keyOf }: TaskStore, run: string): Promise<boolean> {
  return (await redis.exists(keyOf('open', run))) === 1;
}
