import { fields, type GitPlace, git, tryGit } from '../git/git.js';

export interface Declared {
  name: string;
  path?: string;
  url?: string;
  update?: string;
}

/** The submodules that a commit's `.gitmodules` declares, or with no commit, that the repository's config does. */
export async function declaredSubmodules(place: GitPlace, commit?: string): Promise<Declared[]> {
  const from = commit === undefined ? [] : ['--no-includes', '--blob', `${commit}:.gitmodules`];
  const { stdout } = await tryGit(place, ['config', '-z', ...from, '--get-regexp', String.raw`^submodule\.`]);
  const byName = new Map<string, Declared>();
  for (const field of fields(stdout)) {
    const [, name, key, value] = /^submodule\.(.+)\.(path|url|update)\n(.*)$/.exec(field) ?? [];
    if (name && key) byName.set(name, { ...byName.get(name), name, [key]: value });
  }
  return [...byName.values()];
}

/** A commit's folders, and its links to other repositories' commits. */
export async function foldersOf(
  place: GitPlace,
  commit: string,
): Promise<{ path: string; isLink: boolean; id: string }[]> {
  return fields(await git(place, ['ls-tree', '-r', '-d', '-z', commit])).map((row) => {
    const tab = row.indexOf('\t');
    const [, type, id = ''] = row.slice(0, tab).split(' ');
    return { path: row.slice(tab + 1), isLink: type === 'commit', id };
  });
}

/**
 * The submodules that a snapshot holds as plain files, since no commit outside the worktree has them as they are.
 * Such a snapshot saves the work, but is no result. One that `.gitmodules` no longer lists was taken in on purpose.
 */
export async function editedSubmodules(repo: GitPlace, base: string, commit: string): Promise<string[]> {
  const declared = (await declaredSubmodules(repo, commit)).flatMap(({ path }) => path ?? []);
  const plainIn = async (revision: string): Promise<Set<string>> =>
    new Set((await foldersOf(repo, revision)).filter(({ isLink }) => !isLink).map(({ path }) => path));
  const [before, after] = await Promise.all([plainIn(base), plainIn(commit)]);
  return declared.filter((path) => after.has(path) && !before.has(path));
}
