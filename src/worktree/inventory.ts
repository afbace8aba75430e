import { constants, lstatSync, type PathLike, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BytePath, fileAt } from './byte-path.js';

const coarsestClockMs = 2500;

/** Paths below a worktree's root, each with a stamp that changes when the entry does. */
export type Inventory = Map<BytePath, Stamp>;

/**
 * As GNU find prints them: type, permissions, owner and group, then inode, size and the change time, which no process
 * can set. A folder has only the first four, since adding any entry would change the rest.
 */
export type Stamp = string;

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK } = constants;
const types = { [S_IFREG]: 'f', [S_IFDIR]: 'd', [S_IFLNK]: 'l', [S_IFIFO]: 'p', [S_IFSOCK]: 's' };

/** Whether all entries have the permissions that they had. git does not track these, but for one bit. */
export function keepsPermissions(root: string, inventory: Inventory): boolean {
  return [...inventory].every(([path, stamp]) => permissionsIn(stamp) === permissionsIn(stampOf(fileAt(root, path))));
}

/**
 * Waits until the file system's clock has moved on, or an edit could get the very stamp that was just taken.
 * False where it keeps no change times.
 */
export async function waitForClockTick(folder: string): Promise<boolean> {
  const readClock = (): number => {
    utimesSync(folder, new Date(), new Date());
    return lstatSync(folder).ctimeMs;
  };
  const [was, started] = [readClock(), performance.now()];
  for (; readClock() === was; await sleep(2)) if (performance.now() - started > coarsestClockMs) return false;
  return true;
}

export function isFolder(stamp: Stamp | undefined): boolean {
  return stamp?.[0] === 'd';
}

export function isLink(stamp: Stamp | undefined): boolean {
  return stamp?.[0] === 'l';
}

export function isFile(stamp: Stamp | undefined): boolean {
  return stamp?.[0] === 'f';
}

export function stampOf(file: PathLike): Stamp {
  const { mode, uid, gid, ino, size, ctimeNs } = lstatSync(file, { bigint: true });
  const type = types[Number(mode) & S_IFMT];
  const permissions = `${type} ${(Number(mode) & 0o7777).toString(8)} ${uid} ${gid};`;
  return type === 'd' ? permissions : `${permissions}${ino} ${size} ${String(ctimeNs).replace(/\d{9}$/, '.$&0')}`;
}

function permissionsIn(stamp: Stamp): string {
  return stamp.slice(0, stamp.indexOf(';'));
}
