import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { git } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { isWithin } from './policy.js';

const sharedGitFiles = ['HEAD', 'config', 'objects', 'refs', 'packed-refs', 'reftable', 'info', 'shallow', 'lfs'];

/** The folders that hold the clone's main checkout, and its linked ones. */
export function checkoutsOf({ commonDir }: Repository): { main: string[]; linked: string[] } {
  return {
    main: basename(commonDir) === '.git' ? [dirname(commonDir)] : [],
    linked: pathsIn(join(commonDir, 'worktrees'), '*/gitdir').map((link) => dirname(link)),
  };
}

/** What git reads in a worktree, besides the worktree. */
export function gitPaths({ commonDir }: Repository, worktree: string): string[] {
  const link = join(worktree, '.git');
  const isLinked = statSync(link, { throwIfNoEntry: false })?.isFile();
  const named = isLinked ? resolve(worktree, readFileSync(link, 'utf8').replace(/^gitdir: |\n$/g, '')) : '';
  const own = dirname(named) === join(commonDir, 'worktrees') ? [named] : [];
  const lenders = [
    ...pathsIn(commonDir, 'objects/info/alternates'),
    ...own.flatMap((gitDir) => pathsIn(gitDir, 'modules/**/objects/info/alternates')),
  ];
  return [...sharedGitFiles.map((name) => join(commonDir, name)), ...own, ...lenders];
}

/** The existing files and folders that variables name, as real paths. */
export function namedPaths(env: Record<string, string>): string[] {
  const paths = Object.values(env).flatMap((value) => value.split(delimiter));
  return [...new Set(paths.filter((path) => path.startsWith('/') && existsSync(path)).map((it) => realpathSync(it)))];
}

/** The installs under a checkout that variables such as PATH lead to: `.venv` for `.venv/bin`. git tracks nothing in them. */
export async function toolsUnder(checkout: string, named: string[]): Promise<string[]> {
  const isUntracked = async (path: string): Promise<boolean> =>
    path !== checkout && (await git({ cwd: checkout }, ['ls-files', '--', `:(literal)${path}`])) === '';
  const tools: string[] = [];
  for (const path of named.filter((path) => isWithin(checkout, path))) {
    if (/^\.?bin$/.test(basename(path)) && (await isUntracked(dirname(path)))) tools.push(dirname(path));
    else if (await isUntracked(path)) tools.push(path);
  }
  return tools;
}

/**
 * Fills a folder that is shown in place of a checkout. Its entries are links to the worktree's, so whatever leads to
 * the checkout, such as an editable install, ends at the worktree's files. The `mounted` paths are left free.
 */
export function mirrorWorktree(view: string, checkout: string, worktree: string, mounted: string[]): void {
  mkdirSync(view, { recursive: true });
  const inside = mounted.filter((path) => path !== checkout && isWithin(checkout, path));
  for (const entry of readdirSync(worktree, { withFileTypes: true })) {
    const [shown, real] = [join(checkout, entry.name), join(worktree, entry.name)];
    if (!inside.some((path) => isWithin(shown, path))) symlinkSync(real, join(view, entry.name));
    else if (entry.isDirectory() && !inside.includes(shown))
      mirrorWorktree(join(view, entry.name), shown, real, inside);
  }
}

/** PATH, with the worktree's own folder ahead of each one in the checkout: a program that the result builds must win. */
export function worktreeFirst(path: string, checkout: string, worktree: string): string {
  const counterpart = (entry: string): string[] =>
    isWithin(checkout, entry) && !isWithin(worktree, entry) ? [join(worktree, relative(checkout, entry))] : [];
  return path
    .split(delimiter)
    .flatMap((entry) => [...counterpart(entry), entry])
    .join(delimiter);
}

/** The paths that some of git's files list, one a line. */
function pathsIn(folder: string, pattern: string): string[] {
  return globSync(pattern, { cwd: folder, absolute: true }).flatMap((file) => {
    try {
      const from = basename(file) === 'alternates' ? dirname(dirname(file)) : dirname(file);
      return (readFileSync(file, 'utf8').match(/.+/g) ?? []).map((line) => resolve(from, line));
    } catch {
      return []; // Its worktree was removed just now.
    }
  });
}
