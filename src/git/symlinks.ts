import { posix } from 'node:path';
import { readFiles } from './files.js';
import { fields, type GitPlace, git } from './git.js';

const longestChain = 4;

/** A path, and every other under which symbolic links show the same file. */
export type NamesOf = (path: string) => string[];

let last: { commit: string; namesOf: NamesOf } | undefined;

export async function linkedNames(repo: GitPlace, commit: string): Promise<NamesOf> {
  if (last?.commit === commit) return last.namesOf;
  const entries = fields(await git(repo, ['ls-tree', '-r', '-z', commit]));
  const links = entries.flatMap((entry) => (entry.startsWith('120000') ? entry.slice(entry.indexOf('\t') + 1) : []));
  const linksTo = new Map<string, string[]>();
  for (const [link, text] of await readFiles(repo, commit, links)) {
    const target = posix.join(posix.dirname(link), text).replace(/\/$/, '');
    linksTo.get(target)?.push(link) ?? linksTo.set(target, [link]);
  }
  const oneStep = (path: string): string[] =>
    [...path.matchAll(/\/|$/g)].flatMap(({ index }) =>
      (linksTo.get(path.slice(0, index)) ?? []).map((link) => link + path.slice(index)),
    );
  const namesOf: NamesOf = (path) => {
    const steps = [[path]];
    for (let step = 0; step < longestChain; step++) steps.push(steps[step]?.flatMap(oneStep) ?? []);
    return steps.flat();
  };
  last = { commit, namesOf };
  return namesOf;
}
