import { mkdir, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readHead, readTail } from '../process/read-part.js';
import { logsFolder } from '../worktree/places.js';
import { type Clone, sharedForSeconds } from './transfer.js';

const headBytes = 256 * 1024;
const tailBytes = 128 * 1024;

/**
 * Gives a function that copies an attempt's logs to Redis, for the project's other clones. A copy only ever
 * grows at its end, so that a reader can follow it: the tail of a long log is added by the `last` call.
 */
export function logSender({ repo, store }: Clone, id: string, attempt: number): (last: boolean) => Promise<void> {
  const sent = new Map<string, number>();
  return async (last) => {
    if (!store.shared) return;
    const [folder, key] = [logsFolder(repo, id, attempt), store.keyOf('logs', `${id}:${attempt}`)];
    for (const name of (await readdir(folder).catch(() => [])).filter((file) => /\.(log|md|jsonl)$/.test(file))) {
      const file = join(folder, name);
      const { size } = await stat(file);
      const due = last ? size : Math.min(size, headBytes);
      if (sent.get(name) === due) continue;
      const long = due > headBytes + tailBytes;
      const tail = long
        ? `[the rest is in the worker’s own log, but for its end]\n${await readTail(file, tailBytes)}\n`
        : '';
      await store.redis.hset(key, name, (await readHead(file, long ? headBytes : due)) + tail);
      await store.redis.expire(key, sharedForSeconds);
      sent.set(name, due);
    }
  };
}

/** Puts the logs of another clone's attempt where this clone's own would be. */
export async function receiveLogs({ repo, store }: Clone, id: string, attempt: number): Promise<void> {
  const folder = logsFolder(repo, id, attempt);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(await store.redis.hgetall(store.keyOf('logs', `${id}:${attempt}`)))) {
    await writeFileAtomic(join(folder, basename(name)), text, { mode: 0o600, fsync: false });
  }
}
