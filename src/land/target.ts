import { SwarmError } from '../error/swarm-error.js';
import { checkoutOf, currentBranch, remotesOf } from '../git/branches.js';
import { branchOf, resolveBase } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { quoteWord } from '../shell/script.js';
import { signCommand } from './commits.js';
import { splitRemote } from './landed.js';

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

/** The command that moves the target to a branch. It first signs the commits that swarm could not. */
export async function takeCommand(
  repo: Repository,
  target: Target,
  branch: string,
  unsigned?: string,
): Promise<string> {
  const command = ['git', ...(await fastForward(repo, target, branch))].map(quoteWord).join(' ');
  return unsigned === undefined ? command : `${signCommand(target.tip, branch)} && ${command}`;
}

/** Arguments with which git refuses if the target has moved meanwhile. */
async function fastForward(repo: Repository, target: Target, branch: string): Promise<string[]> {
  const merge = ['merge', '--ff-only', branch];
  if (target.branch === undefined) return target.name === 'HEAD' ? merge : ['switch', branch];
  const remote = splitRemote(await remotesOf(repo), target.branch);
  if (remote) return ['push', remote.remote, `${branch}:${remote.branch}`];
  if (target.branch === (await currentBranch(repo))) return merge;
  const checkout = await checkoutOf(repo, target.branch);
  return checkout ? ['-C', checkout, ...merge] : ['fetch', '.', `${branch}:${target.branch}`];
}
