import { containedAmong, lastMerged, listCommits, presentAmong, type Work } from '../git/contained.js';
import { applyCommit } from '../git/merge.js';
import { commitTree, findCommit, isAncestor } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { asRevised } from '../store/successors.js';
import type { TaskStore } from '../store/task-store.js';
import { type Clone, receiveWork, send } from '../store/transfer.js';
import { earlierResults, type Failure, type Task } from '../task/task.js';

/** The commit that a task is measured from: its pinned base, with each result that it needs and that has not landed. */
export async function baseOf(clone: Clone, task: Task): Promise<string | Failure> {
  const { repo, store } = clone;
  if (hasBase(task)) return task.base;
  const blocked = (cause: string): Failure => ({ reason: 'blocked', cause });
  const named = await allNeeds(store, task);
  const revised = await Promise.all(named.map((need) => asRevised(store, need)));
  const needs = [...new Map(revised.map((need) => [need.id, need])).values()];
  const here = await presentAmong(repo, resultsOf(needs));
  const missingOf = new Map<string, string | undefined>();
  for (const need of needs.filter(({ id }) => !here.some((result) => result.id === id)))
    missingOf.set(need.id, await receiveWork(clone, need));
  const landed = new Set((await containedAmong(repo, resultsOf(needs), task.pinned)).map(({ id }) => id));
  const open = needs.filter(({ id }) => !landed.has(id));

  // A result that builds on a revised one holds the old version, and so is no place to start from.
  const starts = revised.some((need, at) => need !== named[at]) ? [] : await presentAmong(repo, resultsOf(open));
  let { base, holds } = await furthestResult(repo, task.pinned, starts);
  for (const need of open) {
    if (need.state.kind === 'completed' && holds.has(need.state.commit)) continue;
    if (await hasLandedIn(clone, need, task.pinned)) continue;
    const missing = missingOf.get(need.id);
    const commit = need.state.kind === 'completed' ? await findCommit(repo, need.state.commit) : undefined;
    if (commit === undefined && need.landedIn) {
      return blocked(
        `it needs ${need.name}, which has landed, but not in its base. Pull ${need.landedIn.slice(0, 12)}, then submit again`,
      );
    }
    if (commit === undefined) return blocked(`it needs ${need.name}, and ${missing ?? 'that has no result'}`);
    if (await isAncestor(repo, base, commit)) {
      base = commit;
      continue;
    }
    const applied = await applyCommit(repo, base, commit, await lastMerged(repo, earlierResults(need), base));
    if ('conflicts' in applied) {
      return blocked(
        `it needs ${need.name}, which conflicts with its base or its other needs in ${applied.conflicts.join(', ')}`,
      );
    }
    base = await commitTree(repo, applied.tree, [base, commit], `Merge ${need.name} for ${task.name}\n`);
  }
  const problem = await send(clone, base, [task.pinned]);
  return problem === undefined ? base : blocked(`the merge of its needs cannot be shared: ${problem}`);
}

/** A task's needs, once it starts on their revisions. `undefined` if they are right as they are. */
export async function revisedNeeds(store: TaskStore, task: Task): Promise<string[] | undefined> {
  if (hasBase(task)) return undefined;
  const needs = new Set<string>();
  for (const need of await allNeeds(store, task)) {
    const { id } = await asRevised(store, need);
    if (id !== need.id || task.needs.includes(id)) needs.add(id);
  }
  return needs.size === task.needs.length && task.needs.every((id) => needs.has(id)) ? undefined : [...needs];
}

export function hasBase({ needs, attempts, revises, fix }: Task): boolean {
  return needs.length === 0 || attempts.length > 0 || revises !== undefined || fix !== undefined;
}

function resultsOf(tasks: Task[]): (Work & { id: string })[] {
  return tasks.flatMap((task) => {
    const { id, base, state } = task;
    return state.kind === 'completed' ? { id, base, commit: state.commit, earlier: earlierResults(task) } : [];
  });
}

/**
 * The first result that builds on `pinned` and that no other builds on, with the commits that it holds. Starting there
 * costs three calls of git, however long the chain of needs beneath it is.
 */
async function furthestResult(
  repo: Repository,
  pinned: string,
  results: Work[],
): Promise<{ base: string; holds: Set<string> }> {
  const since = async (tips: string[], ...flags: string[]): Promise<Set<string>> =>
    new Set(tips.length === 0 ? [] : await listCommits(repo, [...tips, `^${pinned}`], ...flags));
  const commits = results.map(({ commit }) => commit);
  const descendants = await since(commits, '--ancestry-path');
  const onPinned = commits.filter((commit) => descendants.has(commit));
  const beneath = await since(onPinned.map((commit) => `${commit}^`));
  const base = onPinned.find((commit) => !beneath.has(commit)) ?? pinned;
  return { base, holds: await since([base]) };
}

/** Whether a base has a task's result, or one that took its place. */
async function hasLandedIn(clone: Clone, task: Task, base: string): Promise<boolean> {
  const { repo, store } = clone;
  const { landedIn, supersededBy } = task;
  if (landedIn && (await isAncestor(repo, landedIn, base))) return true;
  if ((await containedAmong(repo, resultsOf([task]), base)).length > 0) return true;
  if (supersededBy === undefined) return false;
  const successor = await store.get(supersededBy);
  await receiveWork(clone, successor);
  return hasLandedIn(clone, successor, base);
}

/** A task's needs and theirs, each after those that it builds on. */
export async function allNeeds(store: TaskStore, task: Task, found: Map<string, Task> = new Map()): Promise<Task[]> {
  for (const id of task.needs) {
    if (found.has(id)) continue;
    const need = await store.get(id);
    await allNeeds(store, need, found);
    found.set(id, need);
  }
  return [...found.values()];
}
