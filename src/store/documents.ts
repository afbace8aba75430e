import { guardedWrite, type Write } from './guarded-write.js';
import type { TaskStore } from './task-store.js';

/** A JSON value that is kept under a key of its own. */
type Document = ['land-branch'] | ['undecided' | 'landing' | 'land-round', id: string];
/** A hash of JSON values. */
type Table = 'land-holds' | 'pull-requests' | 'approved-issues' | 'issue-comments';

export async function readDocument<T>({ redis, keyOf }: TaskStore, [name, id]: Document): Promise<T | null> {
  return JSON.parse((await redis.get(keyOf(name, id))) ?? 'null');
}

export async function writeDocument<T>(
  { redis, keyOf }: TaskStore,
  [name, id]: Document,
  value: T,
  seconds?: number,
): Promise<void> {
  await redis.call('SET', keyOf(name, id), JSON.stringify(value), ...(seconds ? ['EX', seconds] : []));
}

export async function readTable<T>({ redis, keyOf }: TaskStore, table: Table): Promise<Map<string, T>> {
  return new Map(Object.entries(await redis.hgetall(keyOf(table))).map(([field, text]) => [field, JSON.parse(text)]));
}

/** A row whose value is `undefined` is deleted. */
export async function writeRows<T>(
  { redis, keyOf }: TaskStore,
  table: Table,
  rows: [string, T | undefined][],
): Promise<void> {
  const writes = rows.map(
    ([field, value]): Write =>
      value === undefined ? ['HDEL', keyOf(table), field] : ['HSET', keyOf(table), field, JSON.stringify(value)],
  );
  await guardedWrite(redis, [], [...writes, ['PUBLISH', keyOf('changes'), '']]);
}
