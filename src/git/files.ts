import { cachedGit } from './cached.js';
import type { EntryChange, TreeEntry } from './compare.js';
import { fields, type GitPlace } from './git.js';
import type { Repository } from './repository.js';

const largestText = 1024 * 1024;
const largestTotal = 32 * 1024 * 1024;

/** One file in two commits. A version that is binary or too large to read is a short token that stands for it. */
export interface FileVersions {
  path: string;
  before?: string;
  after?: string;
}

/** Files are read in the order given, until the limit on memory is reached. */
export async function readVersions(repo: GitPlace, changes: EntryChange[]): Promise<FileVersions[]> {
  const ids = changes.flatMap(({ before, after }) => [before, after].flatMap((entry) => entry?.id ?? []));
  const texts = await readTexts(repo, ids);
  const text = (entry?: TreeEntry): string | undefined => entry && (texts.get(entry.id) ?? `binary${entry.id}`);
  return changes.map(({ path, before, after }) => ({ path, before: text(before), after: text(after) }));
}

/** The text of those of a commit's files that can be read, by path. */
export async function readFiles(repo: GitPlace, commit: string, paths: string[]): Promise<Map<string, string>> {
  const names = paths.filter((path) => !path.includes('\n')).map((path) => `${commit}:${path}`);
  return new Map([...(await readTexts(repo, names))].map(([name, text]) => [name.slice(commit.length + 1), text]));
}

async function readTexts(repo: GitPlace, names: string[]): Promise<Map<string, string>> {
  if (names.length === 0) return new Map();
  const sizes = await cachedGit(repo, names, ['cat-file', '--batch-check=%(objecttype) %(objectsize)'], {
    input: `${names.join('\n')}\n`,
  });
  let total = 0;
  const wanted = sizes.split('\n').flatMap((line, at) => {
    const size = Number(/^blob (\d+)$/.exec(line)?.[1] ?? Number.POSITIVE_INFINITY);
    if (size > largestText || total + size > largestTotal) return [];
    total += size;
    return [{ name: names[at] ?? '', size }];
  });
  const input = wanted.map(({ name }) => `${name}\n`).join('');
  const batch = await cachedGit(repo, names, ['cat-file', '--batch'], {
    input,
    encoding: 'latin1',
    keepFinalNewline: true,
  });
  const texts = new Map<string, string>();
  let at = 0;
  for (const { name, size } of wanted) {
    const start = batch.indexOf('\n', at) + 1;
    const bytes = batch.slice(start, start + size);
    if (!bytes.includes('\0')) texts.set(name, new TextDecoder().decode(Buffer.from(bytes, 'latin1')));
    at = start + size + 1;
  }
  return texts;
}

export async function listFiles(repo: GitPlace, commit: string): Promise<string[]> {
  return fields(await cachedGit(repo, [commit], ['ls-tree', '-r', '-z', '--name-only', commit]));
}

export function treeOf(repo: Repository, commit: string): Promise<string> {
  return cachedGit(repo, [commit], ['rev-parse', `${commit}^{tree}`]);
}
