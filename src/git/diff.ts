import { diffTree, fields, type GitPlace, git } from './git.js';

export async function listFiles(repo: GitPlace, commit: string): Promise<string[]> {
  return fields(await git(repo, ['ls-tree', '-r', '-z', '--name-only', commit]));
}

let lastBase: { commit: string; files: string[] } | undefined;

/** As `listFiles`, for the commit id that task after task starts from. They all get the same list. */
export async function listBase(repo: GitPlace, commit: string): Promise<string[]> {
  if (lastBase?.commit === commit) return lastBase.files;
  const files = await listFiles(repo, commit);
  lastBase = { commit, files };
  return files;
}

export function diffText(
  repo: GitPlace,
  from: string,
  to: string,
  format: 'patch' | 'stat',
  encoding?: 'latin1',
): Promise<string> {
  return git(repo, [...diffTree, '-M', ...(format === 'stat' ? ['--stat'] : ['--patch', '--binary']), from, to], {
    encoding,
    keepFinalNewline: true,
  });
}
