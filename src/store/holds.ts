import { type Hold, type Holds, holdAfter, type Limit } from '../task/hold.js';
import type { TaskStore } from './task-store.js';

export async function readHolds({ redis, keyOf }: TaskStore): Promise<Holds> {
  const { paused, ...agents } = await redis.hgetall(keyOf('holds'));
  const holds = Object.entries(agents).map(([field, text]) => [field.replace('agent:', ''), JSON.parse(text)] as const);
  return { paused: paused !== undefined, agents: new Map(holds) };
}

/** Keeps all workers from starting an agent that has met a limit. */
export async function holdAgent(store: TaskStore, agent: string, limit: Limit): Promise<Hold> {
  const field = `agent:${agent}`;
  for (;;) {
    const before = await store.redis.hget(store.keyOf('holds'), field);
    const hold = holdAfter(limit, before === null ? undefined : JSON.parse(before), Date.now());
    if (await store.swap('holds', field, before, JSON.stringify({ format: 1, ...hold }))) return hold;
  }
}

export async function pauseQueue({ redis, keyOf }: TaskStore): Promise<void> {
  await redis.hset(keyOf('holds'), 'paused', new Date().toISOString());
}

export async function liftHolds(store: TaskStore): Promise<void> {
  await store.writeAndWake([['DEL', store.keyOf('holds')]]);
}
