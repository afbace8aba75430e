import type { Limit } from '../task/hold.js';
import { type Hold, type Holds, holdAfter } from '../task/hold.js';
import { guardedWrite } from './guarded-write.js';
import type { TaskStore } from './task-store.js';

export async function readHolds({ redis, keys }: TaskStore): Promise<Holds> {
  const { paused, ...agents } = await redis.hgetall(keys.holds);
  const entries = Object.entries(agents).map(([field, text]): [string, Hold] => [
    field.replace('agent:', ''),
    JSON.parse(text),
  ]);
  return { paused: paused !== undefined, agents: new Map(entries) };
}

/** Keeps all workers from starting an agent that has met a limit. */
export async function holdAgent({ redis, keys }: TaskStore, agent: string, limit: Limit): Promise<Hold> {
  const field = `agent:${agent}`;
  for (;;) {
    const before = await redis.hget(keys.holds, field);
    const hold = holdAfter(limit, before === null ? undefined : JSON.parse(before), Date.now());
    const text = JSON.stringify({ format: 1, ...hold });
    if (await guardedWrite(redis, [[keys.holds, field, before ?? '']], [['HSET', keys.holds, field, text]]))
      return hold;
  }
}

export async function pauseQueue({ redis, keys }: TaskStore): Promise<void> {
  await redis.hset(keys.holds, 'paused', new Date().toISOString());
}

export async function liftHolds({ redis, keys }: TaskStore): Promise<void> {
  await guardedWrite(
    redis,
    [],
    [
      ['DEL', keys.holds],
      ['PUBLISH', keys.changes, ''],
    ],
  );
}
