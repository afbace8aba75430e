import { diffTree, fields, type GitPlace, git } from './git.js';
import { recall } from './recall.js';

export async function listFiles(repo: GitPlace, commit: string): Promise<string[]> {
  return fields(await recall(repo, [commit], ['ls-tree', '-r', '-z', '--name-only', commit]));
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
