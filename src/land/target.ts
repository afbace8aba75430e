import { SwarmError } from '../error/swarm-error.js';
import { branchTips, checkoutOf, currentBranch, remotesOf } from '../git/branches.js';
import { branchOf, resolveBase } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { quoteWord } from '../shell/script.js';
import type { Task } from '../task/task.js';
import { isUsersBranch } from './landed.js';
import { signCommand } from './sign.js';

/** What the tasks land on. */
export interface Target {
  name: string;
  tip: string;
  /** Its name if it is a branch, local or remote. */
  branch?: string;
}

/** A remote's branch is fetched first. */
export async function resolveTarget(repo: Repository, revision: string): Promise<Target> {
  const tip = await resolveBase(repo, revision).catch((error) => {
    if (!(error instanceof SwarmError) || error.kind !== 'input') throw error;
    const hint = 'Give --onto a branch, a tag or a commit';
    throw new SwarmError('input', { message: `There is no "${revision}" to land on`, hint });
  });
  const branch = await branchOf(repo, revision);
  return { name: branch ?? revision, tip, branch };
}

/** Tells the branch that a task belongs on. For one from a detached HEAD or a deleted branch, the checked-out one. */
export async function homeFinder(repo: Repository): Promise<(task: Task) => string | undefined> {
  const [tips, current] = await Promise.all([branchTips(repo), currentBranch(repo)]);
  return ({ baseBranch }) => [baseBranch, current].find((name) => isUsersBranch(name) && tips.has(name));
}

/** The command that moves the target to a branch. It first signs the commits that swarm could not. */
export async function takeCommand(
  repo: Repository,
  target: Target,
  branch: string,
  unsigned?: string,
): Promise<string> {
  const command = await fastForwardCommand(repo, target, branch);
  return unsigned === undefined ? command : `${signCommand(target.tip, branch)} && ${command}`;
}

/** It refuses if the target has moved meanwhile. */
async function fastForwardCommand(repo: Repository, target: Target, branch: string): Promise<string> {
  const merge = ['merge', '--ff-only', branch];
  if (target.branch === undefined) return gitCommand(target.name === 'HEAD' ? merge : ['switch', branch]);
  const remote = await splitRemote(repo, target.branch);
  if (remote) return gitCommand(['push', remote.remote, `${branch}:${remote.branch}`]);
  if (target.branch === (await currentBranch(repo))) return gitCommand(merge);
  const checkout = await checkoutOf(repo, target.branch);
  return gitCommand(checkout ? ['-C', checkout, ...merge] : ['fetch', '.', `${branch}:${target.branch}`]);
}

export interface RemoteBranch {
  remote: string;
  branch: string;
}

/** Takes a name such as `origin/main` apart. */
export async function splitRemote(repo: Repository, name: string): Promise<RemoteBranch | undefined> {
  const remote = (await remotesOf(repo)).find((known) => name.startsWith(`${known}/`));
  return remote === undefined ? undefined : { remote, branch: name.slice(remote.length + 1) };
}

function gitCommand(words: string[]): string {
  return ['git', ...words].map(quoteWord).join(' ');
}
