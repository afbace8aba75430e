import { readdir, rm } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { slotFolderOf } from '../config/home.js';
import type { Repository } from '../git/repository.js';
import { showsLife } from '../process/life-sign.js';
import { stopProcesses } from '../process/mark.js';
import { lifeSignOf, worktreesFolder } from './places.js';
import { saveWork } from './save.js';
import { recallWorktree, removeWorktree } from './worktree.js';

/** Whether the process that this clone's worktree belongs to has ended. A frozen one has not. */
export function isAbandoned(repo: Repository, path: string): boolean {
  return !showsLife(lifeSignOf(repo, ownerOf(path)));
}

export async function abandonedWorktrees(repo: Repository): Promise<string[]> {
  const folder = worktreesFolder(repo);
  const names = (await readdir(folder).catch(() => [])).flatMap((name) => /^\w+-\d+/.exec(name) ?? []);
  const slots = [...new Set(names)].map((name) => join(folder, name)).filter((path) => isAbandoned(repo, path));
  return Promise.all(slots.map(worktreeIn));
}

/** Removes an abandoned worktree, once any work in it is under its ref. With `force`, also if it cannot be saved. */
export async function salvage(repo: Repository, path: string, force = false): Promise<void> {
  const worktree = await recallWorktree(path);
  if (worktree?.job) {
    await stopProcesses(worktree.job.mark);
    await saveWork(repo, path, worktree.job).catch((error: unknown) => (force ? undefined : Promise.reject(error)));
  }
  await removeWorktree(repo, path);
  await rm(lifeSignOf(repo, ownerOf(path)), { force: true });
}

function ownerOf(path: string): string {
  return basename(slotFolderOf(path)).replace(/-\d+$/, '');
}

/** The worktree in a slot's folder. If it holds no work, its name was not noted, and the slot's folder is returned. */
async function worktreeIn(slot: string): Promise<string> {
  const worktree = await recallWorktree(slot).catch(() => undefined);
  return worktree ? join(slot, relative(slotFolderOf(worktree.cwd), worktree.cwd)) : slot;
}
