import type { TaskStore } from './task-store.js';

const alertLastsSeconds = 6 * 60 * 60;
const burstLastsSeconds = 300;
const destinationLastsMs = 7 * 24 * 60 * 60_000;

/** Whether no process has raised this alert lately. */
export async function isNewAlert({ redis, keyOf }: TaskStore, key: string): Promise<boolean> {
  return (await redis.set(keyOf('alert', key), '', 'EX', alertLastsSeconds, 'NX')) !== null;
}

/** How many recent notices of its kind came before this one. Asked again, it gives the same number. */
export async function placeInBurst({ redis, keyOf }: TaskStore, kind: string, id: string): Promise<number> {
  const script = `
    local place = redis.call('HLEN', KEYS[1])
    redis.call('HSETNX', KEYS[1], ARGV[1], place)
    if place == 0 then redis.call('EXPIRE', KEYS[1], ARGV[2]) end
    return redis.call('HGET', KEYS[1], ARGV[1])`;
  return Number(await redis.eval(script, 1, keyOf('burst', kind), id, burstLastsSeconds));
}

/** Records this process's destinations, by name and never by URL. Gives those of all processes in the last week. */
export async function shareDestinations({ redis, keyOf }: TaskStore, own: string[]): Promise<string[]> {
  if (own.length > 0) await redis.zadd(keyOf('destinations'), ...own.flatMap((name) => [Date.now(), name]));
  return redis.zrangebyscore(keyOf('destinations'), Date.now() - destinationLastsMs, '+inf');
}
