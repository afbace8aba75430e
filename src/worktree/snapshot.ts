import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fields, git, tryGit } from '../git/git.js';
import { asBytes, type BytePath, bytesOf, textOf } from './byte-path.js';
import { copyIndex } from './check-out.js';
import { addFiles, changedFiles, forceAdded, storable, untrackedFiles, updateIndex } from './git-index.js';
import { provisionedTest } from './provisioned.js';
import { openSubmodule } from './submodules.js';
import { hasEntries, isRealFolder } from './walk.js';
import type { Submodule, Worktree } from './worktree.js';

type PathTest = (path: string) => Promise<boolean>;

/**
 * The tree of the files as they are: committed, staged, unstaged and untracked work alike. It starts from
 * swarm's own copy of the index, so no flag, conflict or stale lock in the agent's index can hide a change.
 */
export function snapshotTree(
  worktree: Worktree,
  isProvisioned: PathTest = provisionedTest(worktree.cwd, worktree.provisioned),
): Promise<string> {
  return withScratchIndex(worktree, async (own) => {
    copyIndex(join(worktree.aside, 'index'), own.index);
    const [tracked, forced] = await Promise.all([changedFiles(own), forceAdded(worktree, own)]);
    const unlinked: BytePath[][] = [];
    for (const submodule of worktree.submodules ?? []) unlinked.push(await relink(own, submodule, isProvisioned));
    await updateIndex(own, ['--force-remove', '--stdin'], await workAmong(tracked.deleted, isProvisioned));
    const rules = [`--exclude-from=${worktree.ignoreRules}`, '--exclude-per-directory=.gitignore'];
    const files = [...tracked.modified, ...forced, ...unlinked.flat(), ...(await untrackedFiles(own, rules))];
    // A file can lose its encryption without being touched.
    if ([...files, ...tracked.deleted].some((path) => /(^|\/)\.gitattributes$/.test(path)))
      files.push(...(worktree.encrypted?.paths ?? []).filter((path) => storable(own.cwd, path)));
    await addFiles(own, await workAmong(files, isProvisioned));
    return git(own, ['write-tree']);
  });
}

export async function withScratchIndex<T>(
  worktree: Worktree,
  work: (own: Worktree & { index: string }) => Promise<T>,
): Promise<T> {
  const index = join(worktree.aside, `index-${randomUUID()}`);
  return work({ ...worktree, index }).finally(() => rmSync(index, { force: true }));
}

export async function workAmong(paths: BytePath[], isProvisioned: PathTest): Promise<BytePath[]> {
  const work: BytePath[] = [];
  for (const path of paths) if (!(await isProvisioned(textOf(path)))) work.push(path);
  return work;
}

/**
 * A submodule stays a link only while its files are those of a commit that exists outside the worktree.
 * Otherwise the link goes, and the files are returned, to be stored like any others.
 */
async function relink(own: Worktree, submodule: Submodule, isProvisioned: PathTest): Promise<BytePath[]> {
  const { path } = submodule;
  const folder = join(own.cwd, path);
  // An empty folder is a submodule that is not checked out, and so is one outside the user's sparse checkout.
  if (!hasEntries(folder) && (isRealFolder(folder) || (own.inPlace && !submodule.content))) return [];
  const { commit, content } = isRealFolder(folder)
    ? await atItsHead(own, submodule)
    : { commit: '', content: undefined };
  let files: BytePath[] = [];
  if (content) {
    const tree = await snapshotTree(content.worktree, (inside) => isProvisioned(`${path}/${inside}`));
    if (tree === (await git(content.worktree, ['rev-parse', `${commit}^{tree}`]))) {
      await updateIndex(own, ['--index-info'], [`160000 ${commit}\t${bytesOf(path)}`]);
      return [];
    }
    files = fields(await git(content.worktree, ['ls-tree', '-r', '-z', '--name-only', tree], asBytes));
  }
  await updateIndex(own, ['--force-remove', '--stdin'], [bytesOf(path)]);
  return files.map((file) => `${bytesOf(path)}/${file}`).filter((file) => storable(own.cwd, file));
}

/** The submodule at the commit that the agent moved it to, if the user's copy or its URL has that commit. */
async function atItsHead(own: Worktree, submodule: Submodule): Promise<Submodule> {
  const { path, commit, content } = submodule;
  // Reading a ref runs nothing, whatever that repository's config says.
  const theirs = { cwd: own.cwd, gitDir: join(own.cwd, path, '.git') };
  const { code, stdout: head } = await tryGit(theirs, ['rev-parse', '-q', '--verify', 'HEAD']);
  if (content === undefined || code !== 0 || head === commit) return submodule;
  return openSubmodule(own, path, content.source, head).catch(() => submodule);
}
