import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from '../git/git.js';
import type { Worktree } from './worktree.js';

/** What git itself leaves in `HEAD` until it has set it, and for good where refs are in a reftable. */
const unsetHead = 'ref: refs/heads/.invalid';

/** Forgets all that git kept for this one worktree: its HEAD and reflog, a half-done rebase, stale locks. */
export async function resetGitState(worktree: Worktree): Promise<void> {
  const { cwd, gitDir } = worktree;
  const kept = mendGitDir(worktree);
  for (const name of readdirSync(gitDir)) if (!kept.includes(name)) rmSync(join(gitDir, name), { recursive: true });
  linkGitDir(cwd, gitDir);
  await resetHead(worktree);
}

/**
 * Makes a worktree's git folder one that git accepts, and that leads to no config but the user's. git cannot repair
 * these itself, since it does not start without them. Returns their names.
 */
export function mendGitDir(worktree: Worktree): string[] {
  const { cwd, gitDir, start } = worktree;
  mkdirSync(gitDir, { recursive: true });
  const { mode } = lstatSync(gitDir);
  if ((mode & 0o700) !== 0o700) chmodSync(gitDir, mode | 0o700);
  rmSync(join(gitDir, 'config.worktree'), { recursive: true, force: true });
  const files = { gitdir: join(cwd, '.git'), commondir: '../..', HEAD: isAtStart(worktree) ? start : unsetHead };
  for (const [name, text] of Object.entries(files)) {
    if (holds(join(gitDir, name), `${text}\n`)) continue;
    // By a rename: other git commands read these files at any time, and a write would follow a link.
    const next = join(gitDir, randomUUID());
    writeFileSync(next, `${text}\n`);
    renameSync(next, join(gitDir, name));
  }
  return Object.keys(files);
}

/** Has git detach HEAD at the commit that was checked out. Call `mendGitDir` first. */
export async function resetHead(worktree: Worktree): Promise<void> {
  if (isAtStart(worktree)) return;
  // git writes into these, and an agent could have left a lock there, or a link to the user's files.
  for (const name of ['HEAD.lock', 'logs', 'reftable'])
    rmSync(join(worktree.gitDir, name), { recursive: true, force: true });
  if (usesReftable(worktree)) mkdirSync(join(worktree.gitDir, 'reftable'), { recursive: true });
  await git(worktree, ['-c', 'core.logAllRefUpdates=false', 'update-ref', '--no-deref', 'HEAD', worktree.start]);
}

/** Reads `HEAD` itself, which saves most tasks a call of git. */
function isAtStart(worktree: Worktree): boolean {
  return !usesReftable(worktree) && holds(join(worktree.gitDir, 'HEAD'), `${worktree.start}\n`);
}

function usesReftable({ gitDir }: Worktree): boolean {
  return existsSync(join(gitDir, '../../reftable'));
}

export function linkGitDir(folder: string, gitDir: string): void {
  rmSync(join(folder, '.git'), { recursive: true, force: true });
  writeFileSync(join(folder, '.git'), `gitdir: ${gitDir}\n`);
}

/** Makes a repository that reads the objects of another, and has none of its config or hooks. */
export async function borrowingGitDir(gitDir: string, lender: string, head: string, url: string): Promise<void> {
  const format = head.length === 64 ? '[extensions]\nobjectFormat = sha256\n' : '';
  const files = {
    HEAD: head,
    config: `[core]\nrepositoryFormatVersion = 1\n${format}[remote "origin"]\nurl = ${JSON.stringify(url)}\nfetch = +refs/heads/*:refs/remotes/origin/*`,
    'objects/info/alternates': join(lender, 'objects'),
    shallow: await readFile(join(lender, 'shallow'), 'utf8').catch(() => ''),
  };
  for (const folder of ['refs', 'objects/info']) await mkdir(join(gitDir, folder), { recursive: true });
  for (const [name, text] of Object.entries(files)) if (text) await writeFile(join(gitDir, name), `${text.trim()}\n`);
}

/** Whether it is a plain file of its own that its owner can read and write, with just this text. */
function holds(file: string, text: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.nlink > 1 || (stats.mode & 0o700) !== 0o600) return false;
  return stats.size === Buffer.byteLength(text) && readFileSync(file, 'utf8') === text;
}
