import { readFileSync } from 'node:fs';
import { chmod, constants, copyFile, rename, stat, utimes } from 'node:fs/promises';
import { fields, git } from '../git/git.js';
import { launch } from '../process/launch.js';
import { asBytes, type BytePath, fileAt } from './byte-path.js';
import { type Inventory, isFile } from './inventory.js';
import type { Worktree } from './worktree.js';

const deadlineMs = 10 * 60_000;

/**
 * Whether an install holds a copy of one of the project's own packages, by the installers' own records. Checks would
 * test that copy, however its manifest asked for it.
 */
export async function holdsProjectCopy(worktree: Worktree, installed: Inventory): Promise<boolean> {
  const read = (path: BytePath): string => readFileSync(fileAt(worktree.cwd, path), 'latin1');
  const named = (name: string): BytePath[] =>
    [...installed].flatMap(([path, stamp]) => (isFile(stamp) && path.endsWith(name) ? path : []));
  const isFromFolder = (origin: string): boolean => origin.includes('"dir_info"') && !/"editable": *true/.test(origin);
  if (named('.dist-info/direct_url.json').map(read).some(isFromFolder)) return true;

  const packages = named('/package.json').filter((path) => path.includes('node_modules/'));
  if (packages.length === 0) return false;
  const tracked = fields(await git(worktree, ['ls-files', '-sz', '--', 'package.json', '*/package.json'], asBytes));
  const own = tracked.flatMap((entry) => /^100.*?\t(.*)/s.exec(entry)?.[1] ?? []).map(read);
  // A manifest with no name only marks a folder's module type, as those of many packages do.
  const manifests = new Set(own.filter((text) => text.includes('"name"')));
  return packages.some((path) => manifests.has(read(path)));
}

/** pnpm, Bun and uv link their files to one store. An edit to one would reach every worktree, and the user's checkout. */
export async function breakHardLinks(root: string): Promise<void> {
  const command = ['find', '.', '-type', 'f', '-links', '+1', '-print0'];
  const { stdout } = await launch({ command, cwd: root, timeoutMs: deadlineMs });
  const copy = `${root}/.swarm-copy`;
  for (const file of fields(stdout.toString('latin1')).map((path) => fileAt(root, path))) {
    const { mode, atime, mtime } = await stat(file);
    await copyFile(file, copy, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    await Promise.all([chmod(copy, mode), utimes(copy, atime, mtime)]);
    await rename(copy, file);
  }
}
