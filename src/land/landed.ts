import { branchTips, currentBranch, remotesOf } from '../git/branches.js';
import { containedAmong } from '../git/contained.js';
import type { Repository } from '../git/repository.js';
import { branchName, earlierResults, type Task } from '../task/task.js';

type Landable = Pick<Task, 'id' | 'base' | 'baseBranch' | 'state' | 'cleaned' | 'revises' | 'formerResults'>;

/**
 * The completed tasks whose result is in one of their home branches, by id, each with the tip that has it, unless it
 * is cleaned already. Commits that the user added to a task's branch must be there too. Nothing is fetched.
 */
export async function landedAmong(repo: Repository, tasks: Landable[]): Promise<Map<string, string | undefined>> {
  const landed = new Map<string, string | undefined>();
  for (const { id, cleaned } of tasks) if (cleaned === 'landed') landed.set(id, undefined);
  const branches = await readBranches(repo);
  const results = tasks.flatMap((task) => {
    const { id, base, baseBranch, state, cleaned } = task;
    if (state.kind !== 'completed' || cleaned) return [];
    const commit = branches.tips.get(branchName(task)) ?? state.commit;
    return [{ id, base, baseBranch, commit, edited: commit !== state.commit, earlier: earlierResults(task) }];
  });
  for (const name of new Set(results.map(({ baseBranch }) => baseBranch))) {
    for (const tip of homeTips(branches, name)) {
      const open = results.filter(({ id, baseBranch }) => baseBranch === name && !landed.has(id));
      if (open.length > 0) for (const { id } of await containedAmong(repo, open, tip)) landed.set(id, tip);
    }
  }
  return landed;
}

interface Branches {
  tips: Map<string, string>;
  current?: string;
  remotes: string[];
}

export async function readBranches(repo: Repository): Promise<Branches> {
  const [tips, current, remotes] = await Promise.all([branchTips(repo), currentBranch(repo), remotesOf(repo)]);
  return { tips, current, remotes };
}

/**
 * The tips of a base branch and of its local and remote counterparts. The checked-out branch counts only for want of
 * the base branch: it may be a scratch branch on which a result is being tried, and which is deleted next.
 */
export function homeTips({ tips, current, remotes }: Branches, baseBranch: string | undefined): string[] {
  const names: (string | undefined)[] = [];
  if (isUsersBranch(baseBranch)) {
    const local = splitRemote(remotes, baseBranch)?.branch ?? baseBranch;
    names.push(baseBranch, local, ...remotes.map((known) => `${known}/${local}`));
  }
  if (!isUsersBranch(baseBranch) || !tips.has(baseBranch)) names.push(current);
  return [...new Set(names.filter(isUsersBranch).flatMap((name) => tips.get(name) ?? []))];
}

/** The branch that a task belongs on. For one from a detached HEAD or a deleted branch, the checked-out one. */
export function homeBranch({ tips, current }: Branches, { baseBranch }: Task): string | undefined {
  return [baseBranch, current].find((name) => isUsersBranch(name) && tips.has(name));
}

/** Takes a name such as `origin/main` apart. */
export function splitRemote(remotes: string[], name: string): { remote: string; branch: string } | undefined {
  const remote = remotes.find((known) => name.startsWith(`${known}/`));
  return remote === undefined ? undefined : { remote, branch: name.slice(remote.length + 1) };
}

/** swarm's own branches have a result from the start, so they must not count as where it has landed. */
function isUsersBranch(name: string | undefined): name is string {
  return name !== undefined && !name.startsWith('swarm/');
}
