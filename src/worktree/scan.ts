import { constants } from 'node:fs';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { launch } from '../process/launch.js';
import { type BytePath, fileAt } from './byte-path.js';
import { type Inventory, type Stamp, stampOf, toStamp } from './inventory.js';
import { walk } from './walk.js';

const deadlineMs = 10 * 60_000;
const entriesAtOnce = 10_000;
const find = ['find', '.', '-path', './.git', '-prune', '-o', '!', '-path', '.', '-printf'];
const format = String.raw`%y %m %U %G %i %s %C@ %P\0`;
const row = /(\w) (\d+) (\d+) (\d+) (\d+) (\d+) (\d+)\.(\d{9})\d* ([^\0]+)\0/y;
const { S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK } = constants;
const types: Record<string, number> = {
  f: S_IFREG,
  d: S_IFDIR,
  l: S_IFLNK,
  p: S_IFIFO,
  s: S_IFSOCK,
  c: S_IFCHR,
  b: S_IFBLK,
};

/**
 * As `walk`, with each entry's stamp. GNU find does that in half the time, and beside the worker. Where it cannot, as on
 * macOS or for a folder that it may not read, `walk` does.
 */
export async function scan(root: string, visit: (path: BytePath, stamp: Stamp) => boolean): Promise<void> {
  const listing = await launch({ command: [...find, format], cwd: root, env: { LC_ALL: 'C' }, timeoutMs: deadlineMs });
  if (listing.code !== 0) return walk(root, (path) => visit(path, stampOf(fileAt(root, path))));
  const text = listing.stdout.toString('latin1');
  let skipped: string | undefined;
  for (let [at, count] = [0, 1]; at < text.length; count++) {
    row.lastIndex = at;
    const fields = row.exec(text);
    if (fields === null) throw new Error(`find printed an entry of ${root} that cannot be read`);
    at = row.lastIndex;
    const path = fields[9] as BytePath;
    if (skipped !== undefined && path.startsWith(skipped)) continue;
    const stamp = toStamp({
      mode: (types[fields[1] as string] ?? 0) | Number.parseInt(fields[2] as string, 8),
      uid: Number(fields[3]),
      gid: Number(fields[4]),
      ino: Number(fields[5]),
      size: Number(fields[6]),
      ctimeMs: Number(fields[7]) * 1000 + Number(fields[8]) / 1_000_000,
    });
    skipped = visit(path, stamp) ? undefined : `${path}/`;
    if (count % entriesAtOnce === 0) await letOthersRun();
  }
}

/** Everything that is not part of the checkout. */
export async function listAdded(root: string, checkout: Inventory): Promise<Inventory> {
  const found: Inventory = new Map();
  await scan(root, (path, stamp) => {
    // A copy, or each path would keep the whole listing in memory.
    if (!checkout.has(path)) found.set(Buffer.from(path, 'latin1').toString('latin1'), stamp);
    return true;
  });
  return found;
}
