import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { fields, type GitPlace, git, tryGit } from '../../git/git.js';

const mostUntracked = 50;
const largestUntracked = 256 * 1024;
const plainPatch = ['-p', '--no-color', '--no-ext-diff', '--no-textconv'];

export async function statusLines(repo: GitPlace): Promise<string[]> {
  return (await git(repo, ['status', '--porcelain', '--untracked-files=normal'])).split('\n').filter(Boolean);
}

export async function lastCommit(repo: GitPlace): Promise<string | undefined> {
  return (await tryGit(repo, ['log', '-1', '--no-show-signature', '--format=%h %s'])).stdout || undefined;
}

/** A patch for each file that differs from HEAD, untracked files too. The index is left as it is. */
export async function uncommittedPatches(repo: GitPlace): Promise<string[]> {
  const base = (await lastCommit(repo)) ? 'HEAD' : await git(repo, ['hash-object', '-t', 'tree', '--stdin']);
  // `git diff` would refresh the index file.
  const tracked = await git(repo, ['diff-index', '-M', ...plainPatch, base, '--']);
  const patches = tracked.split(/\n(?=diff --git )/).filter(Boolean);
  const untracked = fields(await git(repo, ['ls-files', '-z', '--others', '--exclude-standard']));
  for (const [at, path] of untracked.entries()) {
    const stats = at < mostUntracked ? await lstat(join(repo.cwd, path)).catch(() => undefined) : undefined;
    const shown = stats?.isFile() && stats.size <= largestUntracked;
    const patch = shown && (await tryGit(repo, ['diff', ...plainPatch, '--no-index', '--', '/dev/null', path])).stdout;
    patches.push(patch || `Untracked, and not shown: ${path}`);
  }
  return patches;
}
