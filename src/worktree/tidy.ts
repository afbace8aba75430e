import { chmodSync, lstatSync, type PathLike, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bytesOf, fileAt } from './byte-path.js';
import { litter } from './loose-files.js';
import { folderTest } from './suspects.js';
import { walk } from './walk.js';
import type { Worktree } from './worktree.js';

const readByGit = /(^|\/)\.git(ignore$|attributes$|modules$|\/)/;

/**
 * Readies what an agent left for git, which passes over a folder that it cannot read, and waits for ever on a
 * pipe named `.gitignore`. Says whether an ignore file has been written since the checkout.
 */
export async function tidy({ cwd, aside, provisioned, suspects = {} }: Worktree): Promise<{ newIgnoreRules: boolean }> {
  const notWork = new Set(provisioned?.excluded.map(bytesOf));
  const checkedOutAt = lstatSync(join(aside, 'index')).ctimeMs;
  const isSuspect = folderTest(suspects);
  let newIgnoreRules = false;
  grant(cwd, 0o700);
  await walk(cwd, (path, entry) => {
    if (entry.isDirectory())
      return isSuspect(path) && !notWork.has(path) && !litter.includes(entry.name) && grant(fileAt(cwd, path), 0o700);
    if (!readByGit.test(path)) return false;
    const file = fileAt(cwd, path);
    if (entry.isFIFO()) rmSync(file, { force: true });
    if (!entry.isFile()) return false;
    newIgnoreRules ||= entry.name === '.gitignore' && lstatSync(file).ctimeMs > checkedOutAt;
    return grant(file, 0o400);
  });
  return { newIgnoreRules };
}

/** False for another user's, such as the data folder of a container. */
export function grant(file: PathLike, bits: number): boolean {
  const { mode, uid } = lstatSync(file);
  if (uid !== process.getuid?.()) return false;
  if ((mode & bits) !== bits) chmodSync(file, mode | bits);
  return true;
}
