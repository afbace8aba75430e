import { treeOf } from '../git/merge.js';
import { commitTree, createRef, findCommit } from '../git/refs.js';
import { type Repository, requireInPlace } from '../git/repository.js';
import type { Snapshot } from '../task/attempt.js';
import { mendGitDir } from './git-dir.js';
import { saveHidden } from './hidden.js';
import { keepCopied } from './kept.js';
import { followMove } from './moved.js';
import { snapshotTree } from './snapshot.js';
import type { Suspects } from './suspects.js';
import { tidy } from './tidy.js';
import { isRealFolder } from './walk.js';
import { type Job, recallWorktree, type Worktree } from './worktree.js';

/**
 * Puts what an attempt left in a worktree under its ref. Any process may call it, any number of times: the
 * first snapshot stands. An attempt whose agent never started left what it began with.
 */
export async function saveWork(repo: Repository, path: string, job: Job, suspects?: Suspects): Promise<Snapshot> {
  requireInPlace(repo);
  const { ref } = job;
  const worktree = await recallWorktree(path);
  const holdsWork = worktree?.job?.ref === ref && isRealFolder(path);
  const tree = await (holdsWork
    ? takeWork(repo, { ...followMove(repo, worktree), suspects }, job)
    : treeOf(repo, job.start)
  ).catch(async (error: unknown) => {
    const saved = await findCommit(repo, ref);
    return saved === undefined ? Promise.reject(error) : treeOf(repo, saved);
  });
  const made = await commitTree(repo, tree, [job.base], job.message);
  const commit = await createRef(repo, ref, made);
  return { ref, commit, tree: commit === made ? tree : await treeOf(repo, commit) };
}

async function takeWork(repo: Repository, worktree: Worktree, job: Job): Promise<string> {
  mendGitDir(worktree, worktree.start);
  const { newIgnoreRules } = await tidy(worktree);
  const tree = await snapshotTree(worktree);
  if (newIgnoreRules) await saveHidden(repo, worktree, tree, `${job.ref}-ignored`);
  await keepCopied(repo, worktree, job.ref, worktree.provisioned?.copied ?? []);
  return tree;
}
