import type { TaskStore, Write } from './task-store.js';

/** A JSON value that is kept under a key of its own. */
type Document = [name: 'land-branch' | 'undecided' | 'landing' | 'land-round', id?: string];
/** A hash of JSON values. */
type Table = 'land-holds' | 'pull-requests' | 'approved-issues' | 'issue-comments';

export async function readDocument<T>({ redis, keyOf }: TaskStore, name: Document): Promise<T | null> {
  return JSON.parse((await redis.get(keyOf(...name))) ?? 'null');
}

export async function writeDocument<T>(store: TaskStore, name: Document, value: T, seconds?: number): Promise<void> {
  await store.redis.call('SET', store.keyOf(...name), JSON.stringify(value), ...(seconds ? ['EX', seconds] : []));
}

export async function readTable<T>({ redis, keyOf }: TaskStore, table: Table): Promise<Map<string, T>> {
  return new Map(Object.entries(await redis.hgetall(keyOf(table))).map(([field, text]) => [field, JSON.parse(text)]));
}

/** A row whose value is `undefined` is deleted. */
export async function writeRows<T>(store: TaskStore, table: Table, rows: [string, T | undefined][]): Promise<void> {
  const key = store.keyOf(table);
  const writeOf = ([field, value]: [string, T | undefined]): Write =>
    value === undefined ? ['HDEL', key, field] : ['HSET', key, field, JSON.stringify(value)];
  await store.writeAndWake(rows.map(writeOf));
}
