import { chmodSync, type Dirent, lstatSync, type PathLike, readdirSync, realpathSync, statSync } from 'node:fs';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { asBytes, type BytePath, fileAt } from './byte-path.js';

const entriesAtOnce = 2000;

/** Visits all below a worktree's root but its `.git`, and goes into a folder if `visit` says so. It follows no link. */
export async function walk(root: string, visit: (path: BytePath, entry: Dirent) => boolean): Promise<void> {
  const folders: BytePath[] = [''];
  let visited = 0;
  // Reading a folder costs less than handing that to another thread.
  for (const folder of folders) {
    for (const entry of readdirSync(fileAt(root, folder), { ...asBytes, withFileTypes: true })) {
      const path = folder + entry.name;
      if (path !== '.git' && visit(path, entry) && entry.isDirectory()) folders.push(`${path}/`);
      if (++visited % entriesAtOnce === 0) await letOthersRun();
    }
  }
}

/** Whether a folder is there, with no link on the way to it. An agent's link can lead to the user's own files. */
export function isRealFolder(path: string): boolean {
  try {
    return realpathSync(path) === path && statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function hasEntries(folder: string): boolean {
  return isRealFolder(folder) && readdirSync(folder).length > 0;
}

/** False for another user's, such as the data folder of a container. */
export function grantOwnerAccess(file: PathLike, bits: number): boolean {
  const { mode, uid } = lstatSync(file);
  if (uid !== process.getuid?.()) return false;
  if ((mode & bits) !== bits) chmodSync(file, mode | bits);
  return true;
}
