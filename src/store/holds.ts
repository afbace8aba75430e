import { type Hold, type Holds, holdAfter, type Limit } from '../task/hold.js';
import { guardedWrite } from './guarded-write.js';
import type { TaskStore } from './task-store.js';

export async function readHolds({ redis, keyOf }: TaskStore): Promise<Holds> {
  const { paused, ...agents } = await redis.hgetall(keyOf('holds'));
  const entries = Object.entries(agents).map(([field, text]): [string, Hold] => [
    field.replace('agent:', ''),
    JSON.parse(text),
  ]);
  return { paused: paused !== undefined, agents: new Map(entries) };
}

/** Keeps all workers from starting an agent that has met a limit. */
export async function holdAgent({ redis, keyOf }: TaskStore, agent: string, limit: Limit): Promise<Hold> {
  const field = `agent:${agent}`;
  for (;;) {
    const before = await redis.hget(keyOf('holds'), field);
    const hold = holdAfter(limit, before === null ? undefined : JSON.parse(before), Date.now());
    const text = JSON.stringify({ format: 1, ...hold });
    if (await guardedWrite(redis, [[keyOf('holds'), field, before ?? '']], [['HSET', keyOf('holds'), field, text]]))
      return hold;
  }
}

export async function pauseQueue({ redis, keyOf }: TaskStore): Promise<void> {
  await redis.hset(keyOf('holds'), 'paused', new Date().toISOString());
}

export async function liftHolds({ redis, keyOf }: TaskStore): Promise<void> {
  await guardedWrite(
    redis,
    [],
    [
      ['DEL', keyOf('holds')],
      ['PUBLISH', keyOf('changes'), ''],
    ],
  );
}
