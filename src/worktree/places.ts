import { existsSync, statfsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { swarmHome } from '../config/home.js';
import type { Repository } from '../git/repository.js';

/** Under `SWARM_HOME`: one clone's worktrees, logs and caches. */
export function stateFolder(repo: Repository, home: string = swarmHome()): string {
  return join(home, 'clones', repo.clone);
}

export function worktreesFolder(repo: Repository): string {
  return join(stateFolder(repo), 'worktrees');
}

export async function makeWorktreesFolder(repo: Repository): Promise<void> {
  await mkdir(worktreesFolder(repo), { recursive: true, mode: 0o700 });
  // Inside the user's checkout, swarm's state would be swept up by their next `git add`.
  const ignore = join(swarmHome(), '.gitignore');
  if (swarmHome().startsWith(`${repo.cwd}/`) && !existsSync(ignore)) await writeFile(ignore, '*\n');
}

/** The path ends in the checkout's own name, since npm and other tools write their folder's name into files. */
export function worktreePath(repo: Repository, owner: string, number: number): string {
  const checkout = basename(repo.commonDir) === '.git' ? dirname(repo.commonDir) : repo.commonDir;
  const name = basename(checkout).replace(/^\.|[^\p{L}\p{M}\p{N}_.-]/gu, '_');
  return join(worktreesFolder(repo), `${owner}-${number}`, name || 'repository');
}

/** Shows whether the process that owns some worktrees is alive. */
export function lifeSignOf(repo: Repository, owner: string): string {
  return join(worktreesFolder(repo), `${owner}.alive`);
}

export function logsFolder(repo: Repository, id: string, attempt?: number): string {
  return join(stateFolder(repo), 'logs', id, String(attempt ?? ''));
}

/** On the fuller of the two disks that swarm writes to. */
export function freeDiskBytes(repo: Repository): number {
  const disks = [swarmHome(), repo.commonDir].map((folder) => statfsSync(folder));
  return Math.min(...disks.map(({ bavail, bsize }) => bavail * bsize));
}

/** So full that writes may be failing. */
export function diskIsFull(repo: Repository): boolean {
  return freeDiskBytes(repo) < 4 * 1024 * 1024;
}
