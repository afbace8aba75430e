import { randomUUID } from 'node:crypto';
import type { Task } from '../task/task.js';
import { totalUsage, type Usage } from '../task/usage.js';
import { guardedWrite, type Write } from './guarded-write.js';
import type { TaskStore } from './task-store.js';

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
  /** The end of the run that it was made at. */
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
  const runs = Object.entries(await store.redis.hgetall(store.keyOf('unended-runs'))).map(([run, end]) => ({
    run,
    end,
  }));
  const open = await Promise.all(runs.map(({ run }) => isOpen(store, run)));
  return runs.filter((_, index) => !open[index]);
}

/** Does nothing if the run has become due for another end meanwhile. */
export async function markEnded({ redis, keyOf }: TaskStore, { run, end }: DueRun): Promise<void> {
  const ended: Write = ['HDEL', keyOf('unended-runs'), run];
  await guardedWrite(
    redis,
    [[keyOf('unended-runs'), run, end]],
    [ended, ['HDEL', keyOf('land-orders'), run], ['PUBLISH', keyOf('changes'), '']],
  );
}

/** What `swarm land --fix` leaves to the end of the run that its fixes are in: to land these tasks again. */
export interface LandOrder {
  format: 1;
  series: string;
  /** Ids. Their fixes stand in for them. */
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
export async function orderLanding({ redis, keyOf }: TaskStore, run: string, order: LandOrder): Promise<void> {
  const writes: Write[] = [
    ['HSET', keyOf('land-orders'), run, JSON.stringify(order)],
    ['HSET', keyOf('unended-runs'), run, randomUUID()],
    ['PUBLISH', keyOf('changes'), ''],
  ];
  await guardedWrite(redis, [], writes);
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
