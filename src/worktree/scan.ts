import { launch } from '../process/launch.js';
import { type BytePath, fileAt } from './byte-path.js';
import { type Inventory, type Stamp, stampOf } from './inventory.js';
import { walk } from './walk.js';

const deadlineMs = 10 * 60_000;
const find = [
  ...['find', '.', '-mindepth', '1', '-path', './.git', '-prune'],
  ...['-o', '-type', 'd', '-printf', String.raw`%P\0d %m %U %G;\0`],
  ...['-o', '-printf', String.raw`%P\0%y %m %U %G;%i %s %C@\0`],
];

/**
 * As `walk`, with each entry's stamp. GNU find does that in half the time, and beside the worker. Where it cannot, as on
 * macOS or for a folder that it may not read, `walk` does.
 */
export async function scan(root: string, visit: (path: BytePath, stamp: Stamp) => boolean): Promise<void> {
  const listing = await launch({ command: find, cwd: root, env: { LC_ALL: 'C' }, timeoutMs: deadlineMs });
  if (listing.code !== 0) return walk(root, (path) => visit(path, stampOf(fileAt(root, path))));
  const fields = listing.stdout.toString('latin1').split('\0');
  let skipped: string | undefined;
  for (let at = 0; at < fields.length - 1; at += 2) {
    const path = fields[at] as BytePath;
    if (skipped === undefined || !path.startsWith(skipped))
      skipped = visit(path, fields[at + 1] as Stamp) ? undefined : `${path}/`;
  }
}

/** Everything that is not part of the checkout. */
export async function listAdded(root: string, checkout: Inventory): Promise<Inventory> {
  const found: Inventory = new Map();
  await scan(root, (path, stamp) => {
    if (!checkout.has(path)) found.set(path, stamp);
    return true;
  });
  return found;
}
