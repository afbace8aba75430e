import { cachedGit } from './cached.js';
import type { Change } from './change.js';
import { diffTree, fields, type GitPlace, git, withoutIndex } from './git.js';

export interface TreeEntry {
  mode: string;
  id: string;
}

export interface EntryChange {
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

export interface Diffstat {
  files: number;
  insertions: number;
  deletions: number;
}

export interface Comparison {
  changes: Change[];
  /** Here a rename is a deletion and an addition. */
  entries: EntryChange[];
  diffstat: Diffstat;
}

export async function compare(repo: GitPlace, from: string, to: string): Promise<Comparison> {
  const parts = fields(
    await cachedGit(withoutIndex(repo), [from, to], [...diffTree, '-z', '-M', '--raw', '--shortstat', from, to]),
  );
  const summary = parts.pop() ?? '';
  const [changes, entries]: [Change[], EntryChange[]] = [[], []];
  for (let at = 0; at < parts.length; ) {
    const [oldMode = '', newMode = '', oldId = '', newId = '', status = ''] = (parts[at++] ?? '').slice(1).split(' ');
    const [before, after] = [entryOf(oldMode, oldId), entryOf(newMode, newId)];
    const path = parts[at++] ?? '';
    const renamed = status.startsWith('R') ? parts[at++] : undefined;
    if (renamed === undefined) {
      changes.push({ status: status === 'A' || status === 'D' ? status : 'M', path });
      entries.push({ path, before, after });
    } else {
      changes.push({ status: 'R', from: path, path: renamed });
      entries.push({ path, before }, { path: renamed, after });
    }
  }
  const count = (noun: string): number => Number(new RegExp(`(\\d+) ${noun}`).exec(summary)?.[1] ?? 0);
  const diffstat = { files: count('file'), insertions: count('insertion'), deletions: count('deletion') };
  return { changes, entries, diffstat };
}

export async function changesBetween(repo: GitPlace, from: string, to: string): Promise<Change[]> {
  return (await compare(repo, from, to)).changes;
}

/** Cheaper than `changesBetween`, since it reads no file. */
export async function changedPaths(repo: GitPlace, from: string, to: string): Promise<string[]> {
  return fields(await cachedGit(withoutIndex(repo), [from, to], [...diffTree, '-z', '--name-only', from, to]));
}

function entryOf(mode: string, id: string): TreeEntry | undefined {
  return mode === '000000' ? undefined : { mode, id };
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
