import type { TaskStore } from '../../store/task-store.js';
import { type Destination, destinations, reachableDestinations } from './destinations.js';

const rememberedMs = 7 * 24 * 60 * 60_000;

/** Tells the project's other processes which destinations this one has: their names, never their URLs. */
export async function declareDestinations({ redis, keys }: TaskStore): Promise<void> {
  const entries = reachableDestinations().flatMap(({ name }) => [Date.now(), name]);
  if (entries.length > 0) await redis.zadd(keys.destinations, ...entries);
}

/** A process that lacks a URL still queues the message, for one that has it. */
export async function wantedDestinations({ redis, keys }: TaskStore): Promise<Destination[]> {
  const declared = await redis.zrangebyscore(keys.destinations, Date.now() - rememberedMs, '+inf');
  const names = [...declared, ...reachableDestinations().map(({ name }) => name)];
  return destinations.filter(({ name }) => names.includes(name));
}
