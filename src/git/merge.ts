import { treeOf } from './files.js';
import { fields, tryGit } from './git.js';
import { commitTree } from './refs.js';
import type { Repository } from './repository.js';

/** `marked` is the tree as a merge would leave it, with conflict markers. */
export type Merged = { tree: string } | { conflicts: string[]; marked: string };

/**
 * The tree of `onto` with the change of a one-parent commit applied, or the files that conflict. No worktree is used.
 * `since` measures the change from another commit than its parent.
 */
export async function applyCommit(repo: Repository, onto: string, commit: string, since?: string): Promise<Merged> {
  return merge(repo, onto, since ? await onItsBase(repo, { base: since, commit }) : { base: `${commit}^`, commit }, []);
}

/** Whether `onto` already has all that changed from `base` to `commit`. */
export async function changesNothing(repo: Repository, onto: string, work: Span): Promise<boolean> {
  // A driver such as `ours` would drop the change, and so make it look present.
  const drivers = await tryGit(repo, ['config', '-z', '--name-only', '--get-regexp', String.raw`^merge\..*\.driver$`]);
  const plainly = fields(drivers.stdout).flatMap((key) => ['-c', `${key}=git merge-file -q %A %O %B`]);
  const merged = await merge(repo, onto, await onItsBase(repo, work), plainly);
  return 'tree' in merged && merged.tree === (await treeOf(repo, onto));
}

interface Span {
  base: string;
  commit: string;
}

/** git finds a merge's base among the ancestors, and a revision does not descend from the result that it revises. */
async function onItsBase(repo: Repository, { base, commit }: Span): Promise<Span> {
  return { base, commit: await commitTree(repo, `${commit}^{tree}`, [base], 'Stand-in') };
}

async function merge(repo: Repository, onto: string, { base, commit }: Span, settings: string[]): Promise<Merged> {
  // Before 2.40, merge-tree cannot be told the base. A stand-in for `onto` on that commit makes it the base.
  const standIn = await commitTree(repo, `${onto}^{tree}`, [base], 'Stand-in');
  const merged = await tryGit(repo, [...settings, 'merge-tree', '--write-tree', '-z', '--name-only', standIn, commit]);
  const [tree, ...files] = fields(merged.stdout.split('\0\0')[0] ?? '');
  if (tree === undefined) throw new Error(`git merge-tree failed: ${merged.stderr.trim()}`);
  // A file that stands in a folder's way is reported as `name~<commit>`.
  const conflicts = [...new Set(files.map((file) => file.replace(/~[0-9a-f]{40,}$/, '')))];
  return merged.code === 0 ? { tree } : { conflicts, marked: tree };
}
