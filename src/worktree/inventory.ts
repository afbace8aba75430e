import { constants, lstatSync, type PathLike, type Stats, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BytePath, fileAt } from './byte-path.js';

const coarsestClockMs = 2500;

/** Paths below a worktree's root, each with a stamp that changes when the entry does. */
export type Inventory = Map<BytePath, Stamp>;

export type Stamp = Pick<Stats, 'mode' | 'uid' | 'gid' | 'ino' | 'size' | 'ctimeMs'>;

/** Whether all entries have the permissions that they had. git does not track these, but for one bit. */
export function keepsPermissions(root: string, inventory: Inventory): boolean {
  return [...inventory].every(([path, stamp]) => samePermissions(stamp, stampOf(fileAt(root, path))));
}

/**
 * Waits until the file system's clock has moved on, or an edit could get the very stamp that was just taken.
 * False where it keeps no change times.
 */
export async function outlastStamps(folder: string): Promise<boolean> {
  const readClock = (): number => {
    utimesSync(folder, new Date(), new Date());
    return lstatSync(folder).ctimeMs;
  };
  const [was, started] = [readClock(), performance.now()];
  for (; readClock() === was; await sleep(2)) if (performance.now() - started > coarsestClockMs) return false;
  return true;
}

export function isFolder(stamp: Stamp | undefined): boolean {
  return ((stamp?.mode ?? 0) & constants.S_IFMT) === constants.S_IFDIR;
}

export function isLink(stamp: Stamp | undefined): boolean {
  return ((stamp?.mode ?? 0) & constants.S_IFMT) === constants.S_IFLNK;
}

export function stampOf(file: PathLike): Stamp {
  return toStamp(lstatSync(file));
}

/** Uses the change time, which no process can set. Not for a folder, where adding any entry would change it. */
export function toStamp(stats: Stamp): Stamp {
  const { mode, uid, gid, ino, size, ctimeMs } = stats;
  return isFolder(stats) ? { mode, uid, gid, ino: 0, size: 0, ctimeMs: 0 } : { mode, uid, gid, ino, size, ctimeMs };
}

export function sameStamp(was: Stamp | undefined, is: Stamp): boolean {
  return was?.ctimeMs === is.ctimeMs && was.ino === is.ino && was.size === is.size && samePermissions(was, is);
}

function samePermissions(was: Stamp, is: Stamp): boolean {
  return was.mode === is.mode && was.uid === is.uid && was.gid === is.gid;
}
