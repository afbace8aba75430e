import { copyFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { git, tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { type BytePath, nulSeparated } from './byte-path.js';
import type { Worktree } from './worktree.js';

/**
 * Makes the tracked files those of `start`. It goes by an index that only it writes to, and returns that file.
 * With `only`, all other files are known to be right.
 */
export async function checkOutFiles(worktree: Worktree, only?: BytePath[]): Promise<string> {
  const { aside, start, submodules = [] } = worktree;
  const index = join(aside, submodules.length > 0 ? 'checked-out' : 'index');
  if (only === undefined) await git({ ...worktree, index }, ['read-tree', '--reset', '-u', start]);
  else if (only.length > 0)
    await git({ ...worktree, index }, ['checkout-index', '-f', '-u', '-z', '--stdin'], { input: nulSeparated(only) });
  if (submodules.length > 0) {
    copyIndex(index, join(aside, 'index'));
    // Otherwise git runs itself inside each one, under whatever config it finds there.
    const paths = submodules.map(({ path }) => path);
    await git({ ...worktree, index: join(aside, 'index') }, ['update-index', '--assume-unchanged', '--', ...paths]);
  }
  return index;
}

/** Keeps the file's time, since git compares it with each entry's to tell which files it has to read again. */
export function copyIndex(from: string, to: string): void {
  // ext4 flushes a file that is written over, and not a new one.
  rmSync(to, { force: true });
  copyFileSync(from, to);
  const { atime, mtimeMs } = statSync(from);
  utimesSync(to, atime, new Date(Math.floor(mtimeMs)));
}

/** The files with the user's own ignore rules. The later one decides. */
export async function ignoreFilesOf(repo: Repository): Promise<string[]> {
  const { stdout } = await tryGit(repo, ['config', '--path', 'core.excludesFile']);
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  return [stdout || usual, join(repo.commonDir, 'info/exclude')];
}

export async function pinIgnoreRules({ ignoreRules }: Worktree, files: string[]): Promise<void> {
  const texts = await Promise.all(files.map((file) => readFile(file).catch(() => undefined)));
  rmSync(ignoreRules, { force: true });
  writeFileSync(ignoreRules, texts.map((text) => `${new TextDecoder().decode(text)}\n`).join(''));
}

/** A worktree cannot be made. That is a failure of set-up, and never the agent's. */
export class CheckoutError extends Error {
  constructor(cause: string, fix: string) {
    super(`${cause}. ${fix}`);
  }
}

/** What git said, short enough to leave room for the fix. */
export function shortGitError(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim() && !/^(Preparing|Downloading|hint:)/.test(line));
  const ends = new Set([lines[0], lines.findLast((line) => line.startsWith('fatal:'))]);
  return [...ends].flatMap((line) => line?.trim().slice(0, 170) ?? []).join('; ');
}
