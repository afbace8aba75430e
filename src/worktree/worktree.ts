import { rmSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { slotFolderOf } from '../config/home.js';
import type { GitPlace } from '../git/git.js';
import { type Repository, withRepositoryLock } from '../git/repository.js';
import { removeFolder } from '../process/folders.js';
import type { Mark } from '../process/mark.js';
import { scratchOf } from '../sandbox/scratch.js';
import type { ChangedPaths } from './drift.js';
import type { Encrypted } from './encrypted.js';
import type { Provisioned } from './provisioned.js';
import type { SubmoduleSource } from './submodule-source.js';

export interface Worktree extends GitPlace {
  gitDir: string;
  /** Beside the worktree, out of an agent's reach: swarm's own index and notes. */
  aside: string;
  /** The commit that was checked out. */
  start: string;
  /** A copy of the ignore rules that no commit holds, made before an agent could add to them. */
  ignoreRules: string;
  submodules?: Submodule[];
  /** The files are the user's own, and swarm changes none. */
  inPlace?: boolean;
  provisioned?: Provisioned;
  /** Limits where git looks for work. Absent after a worker's death, since only the slot knows them. */
  changedPaths?: ChangedPaths;
  /** Set for a snapshot, and never written down: the text that it must not store in the clear. */
  encrypted?: Encrypted;
  /** Set while it holds an agent's work that is not yet under a ref. */
  job?: SaveJob;
}

export interface Submodule {
  /** Relative to the repository around it. */
  path: string;
  commit: string;
  /** Absent if its folder is left empty. `lender` is the git folder that has its objects. */
  content?: { source: SubmoduleSource; lender: string; worktree: Worktree };
}

/** All that it takes to save an attempt's work, even if nothing else is known of its task. */
export interface SaveJob {
  ref: string;
  base: string;
  start: string;
  message: string;
  mark: Mark;
  allowsSecrets?: boolean;
}

/** Writes down what another process needs to save this worktree's work if this one dies. */
export function rememberWorktree(worktree: Worktree): void {
  writeFileAtomic.sync(notesOf(worktree.cwd), JSON.stringify({ format: 1, ...worktree }), { fsync: false });
}

/** Deletes what `rememberWorktree` wrote. Call it once the work is saved, or if there is none. */
export function forgetWorktree(path: string): void {
  rmSync(notesOf(path), { force: true });
}

export async function recallWorktree(path: string): Promise<Worktree | undefined> {
  const text = await readFile(notesOf(path), 'utf8').catch(() => undefined);
  return text === undefined ? undefined : JSON.parse(text);
}

/**
 * Removes a worktree in any condition. Not `git worktree remove`, which refuses one that an agent has damaged,
 * and not `prune`, which would also drop the user's own worktrees on a disk that is not mounted.
 */
export async function removeWorktree(
  repo: Repository,
  path: string,
  removeFiles: typeof removeFolder = removeFolder,
): Promise<void> {
  await removeFiles(slotFolderOf(path));
  await withRepositoryLock(repo, async () => {
    for (const gitDir of await gitDirsOf(repo, path)) await removeFolder(gitDir);
  });
  await removeFolder(asideOf(path));
  await removeFiles(scratchOf(path));
}

/** The file of `rememberWorktree`. It is written just before the agent starts. */
export function notesOf(path: string): string {
  return join(asideOf(path), 'worktree.json');
}

export function asideOf(path: string): string {
  return `${slotFolderOf(path)}.swarm`;
}

async function gitDirsOf(repo: Repository, path: string): Promise<string[]> {
  const folder = join(repo.commonDir, 'worktrees');
  const found: string[] = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const link = await readFile(join(folder, name, 'gitdir'), 'utf8').catch(() => '');
    if (slotFolderOf(dirname(resolve(folder, name, link.trimEnd()))) === slotFolderOf(path))
      found.push(join(folder, name));
  }
  return found;
}
