import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shortHash } from '../config/home.js';
import { fields, type GitPlace, git, tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { checkOutFiles } from './check-out.js';
import { borrowingGitDir, linkGitDir } from './git-dir.js';
import { asBare, findLender, offline, resolveUrl, type SubmoduleSource } from './submodule-source.js';
import { hasEntries } from './walk.js';
import type { Submodule, Worktree } from './worktree.js';

/** The repository around some submodules. */
type Parent = Omit<SubmoduleSource, 'name'>;

/** Finds a worktree's submodules and their commits. Only the `pinned` commit, the user's own, may say where they come from. */
export async function findSubmodules(repo: Repository, worktree: Worktree, pinned: string): Promise<Submodule[]> {
  return submodulesOf(worktree, pinned, async () => {
    const { stdout: url } = await tryGit(repo, ['ls-remote', '--get-url']);
    const copies = [await git(repo, ['rev-parse', '--absolute-git-dir']), repo.commonDir];
    const downloads = join(repo.commonDir, 'swarm', 'modules');
    return { url: url || repo.cwd, checkout: repo.cwd, copies, downloads };
  });
}

/**
 * A submodule's folder as a worktree at one commit, with no file written there. Its git folder is for swarm
 * alone, so nothing that an agent configures in the submodule is ever read.
 */
export async function openSubmodule(
  parent: Worktree,
  path: string,
  source: SubmoduleSource,
  commit: string,
): Promise<Submodule> {
  const lender = await findLender(source, commit);
  const aside = join(parent.aside, shortHash(`${path} ${commit}`));
  const { settings, ignoreRules, inPlace } = parent;
  const worktree: Worktree = {
    cwd: join(parent.cwd, path),
    gitDir: aside,
    aside,
    start: commit,
    settings,
    ignoreRules,
    inPlace,
  };
  await borrowingGitDir(aside, lender, commit, source.url);
  await git(asBare(aside), ['read-tree', commit]);
  worktree.submodules = await submodulesOf(worktree, commit, async () => ({
    ...source,
    copies: [lender, ...source.copies],
  }));
  return { path, commit, content: { source, lender, worktree } };
}

/** Writes the submodules' files, and gives each a git folder for the agent and the checks to use. */
export async function checkOutSubmodules({ submodules = [] }: Worktree, gitDir: string): Promise<void> {
  for (const { commit, content } of submodules) {
    if (content === undefined) continue;
    const { worktree, lender, source } = content;
    const theirs = join(gitDir, 'modules', shortHash(source.name));
    const format = '--format=%(objectname) %(refname)';
    const refs = await git(asBare(lender), ['for-each-ref', format, 'refs/tags', 'refs/remotes'], offline);
    await borrowingGitDir(theirs, lender, commit, source.url);
    // With these, a `git submodule update --init` in `setup` finds nothing to write.
    for (const { content: inner } of worktree.submodules ?? []) {
      if (inner) await git(asBare(theirs), ['config', `submodule.${inner.source.name}.url`, inner.source.url]);
    }
    if (refs) await writeFile(join(theirs, 'packed-refs'), `${refs}\n`);
    await cp(await checkOutFiles(worktree), join(theirs, 'index'), { preserveTimestamps: true });
    linkGitDir(worktree.cwd, theirs);
    await checkOutSubmodules(worktree, theirs);
  }
}

async function submodulesOf(
  worktree: Worktree,
  pinned: string,
  findParent: () => Promise<Parent>,
): Promise<Submodule[]> {
  const links = (await foldersOf(asBare(worktree.gitDir), worktree.start)).filter(({ isLink }) => isLink);
  if (links.length === 0) return [];
  const parent = await findParent();
  const declared = await declaredSubmodules(asBare(worktree.gitDir), pinned);
  const configured = await declaredSubmodules(asBare(parent.copies[0] ?? worktree.gitDir));
  const found: Submodule[] = [];
  for (const { path, id: commit } of links) {
    const entry = declared.find((candidate) => candidate.path === path);
    const wanted = entry && { ...entry, ...configured.find(({ name }) => name === entry.name) };
    // As in git, the folder stays empty for a link that nothing declares, and for `update = none`.
    const skipped = !wanted || wanted.update === 'none' || (worktree.inPlace && !hasEntries(join(worktree.cwd, path)));
    found.push(
      skipped ? { path, commit } : await openSubmodule(worktree, path, sourceOf(parent, path, wanted), commit),
    );
  }
  return found;
}

function sourceOf(parent: Parent, path: string, { name, url = '' }: Declared): SubmoduleSource {
  const checkout = join(parent.checkout, path);
  const copies = [join(checkout, '.git'), ...parent.copies.map((gitDir) => join(gitDir, 'modules', name))];
  return {
    name,
    url: resolveUrl(url, parent.url),
    checkout,
    copies: [...new Set(copies)],
    downloads: parent.downloads,
  };
}

interface Declared {
  name: string;
  path?: string;
  url?: string;
  update?: string;
}

/** The submodules that a commit's `.gitmodules` declares, or with no commit, that the repository's config does. */
async function declaredSubmodules(place: GitPlace, commit?: string): Promise<Declared[]> {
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
async function foldersOf(place: GitPlace, commit: string): Promise<{ path: string; isLink: boolean; id: string }[]> {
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
