import { appendFile, readFile, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { quoteWord } from '../shell/script.js';

const COMMAND_START = /\*\d+\r\n\$\d+\r\n[A-Za-z]+\r\n/;

/**
 * Cuts an unfinished write off the end of a stopped server's append-only file, keeps a copy, and says so.
 * Not `redis-check-aof --fix`, which also drops all the sound writes after damage in the middle.
 */
export async function repairTornTail(folder: string): Promise<string | undefined> {
  const file = await lastFile(folder);
  const data = await readFile(file).catch(() => Buffer.alloc(0));
  const { whole, damage } = scan(data);
  if (whole === data.length) return undefined;
  if (COMMAND_START.test(data.toString('latin1', damage))) {
    throw new SwarmError('missing', {
      message: `${file} is damaged after byte ${whole} of ${data.length}, and later writes follow the damage`,
      hint: `Restore it from a backup. Or copy it, and give up the later records (work in git stays): truncate -s ${whole} ${quoteWord(file)}`,
    });
  }
  const copy = join(folder, `torn-${new Date().toISOString().replaceAll(':', '')}.aof`);
  await writeFileAtomic(copy, data, { mode: 0o600 }).catch((error) => {
    const message = `${file} ends in an unfinished write, and cannot be copied before its repair (${messageOf(error)})`;
    throw new SwarmError('missing', { message, hint: `Make room in ${folder}, and run the command again` });
  });
  await truncate(file, whole);
  const news = `Redis's file ended in an unfinished write, as after a power cut. swarm repaired it by removing the last ${data.length - whole} bytes, and kept a copy: ${copy}`;
  // The repair may fall to a background worker, which nobody is watching.
  await appendFile(join(folder, 'redis.log'), `${news}\n`);
  return news;
}

/** Redis 6 has one file. Later versions and Valkey list theirs in a manifest, and append to the last. */
async function lastFile(folder: string): Promise<string> {
  const manifest = await readFile(join(folder, 'appendonlydir/appendonly.aof.manifest'), 'utf8').catch(() => '');
  const name = [...manifest.matchAll(/^file (\S+) .*type i/gm)].at(-1)?.[1];
  return name === undefined ? join(folder, 'appendonly.aof') : join(folder, 'appendonlydir', name);
}

/** `whole` is where the last complete command or transaction ends, and `damage` where reading had to stop. */
export function scan(data: Buffer): { whole: number; damage: number } {
  let [at, whole, inTransaction] = [0, 0, false];
  const size = (mark: string): number | undefined => {
    const [header, found, digits] = /^([*$])(\d+)\r\n/.exec(data.toString('latin1', at, at + 16)) ?? [];
    if (header === undefined || found !== mark) return undefined;
    at += header.length;
    return Number(digits);
  };
  for (let count = size('*'); count; count = size('*')) {
    let name: string | undefined;
    for (; count > 0; count--) {
      const length = size('$');
      if (length === undefined) return { whole, damage: at };
      name ??= data.toString('latin1', at, at + Math.min(length, 16)).toUpperCase();
      if (data[at + length] !== 13 || data[at + length + 1] !== 10) return { whole, damage: at };
      at += length + 2;
    }
    inTransaction = name === 'MULTI' || (inTransaction && name !== 'EXEC');
    if (!inTransaction) whole = at;
  }
  return { whole, damage: at };
}
