import { rm } from 'node:fs/promises';
import { branchTips } from '../git/branches.js';
import { createRef } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { Clone } from '../store/transfer.js';
import { branchName } from '../task/task.js';
import { withKeptSlots } from '../worktree/pool.js';
import { bisect } from './bisect.js';
import type { Hold, Landing } from './landing.js';
import type { Candidate } from './line-up.js';
import { type Checking, landLogs, Rounds } from './round.js';
import { isSignedCopy, signCommits, wantsSignatures } from './sign.js';
import { type StackedTask, stacker } from './stack.js';
import { takeCommand } from './target.js';

/** Makes a branch of the candidates that apply and pass together. Only one may run in a clone at a time. */
export async function mergeQueue(
  clone: Clone,
  candidates: Candidate[],
  checking: Checking,
): Promise<Omit<Landing, 'skipped'>> {
  const { repo } = clone;
  const { target } = checking;
  await rm(landLogs(repo), { recursive: true, force: true });
  const stack = stacker(repo, target, candidates);
  const rounds = new Rounds(clone, checking);
  const { blamed } = await withKeptSlots(repo, () =>
    bisect<StackedTask, Hold>({
      stack: async (without) => (await stack(without)).steps,
      failureOf: (steps, recall) => rounds.failureOf(steps, recall),
    }),
  );
  const { steps, held } = await stack(blamed);
  const { checks, findings } = await rounds.roundOf(steps, true);
  const checked = steps.at(-1)?.commit;
  const { branch = null, commit = null, unsigned } = checked ? await createBranch(repo, target.tip, checked) : {};
  return {
    schema: 1,
    onto: target.name,
    base: target.tip,
    branch,
    commit,
    command: branch && (await takeCommand(repo, target, branch, unsigned)),
    unsigned,
    landed: steps.map(({ id }) => id),
    held,
    checks,
    warnings: [...findings.map(({ message }) => message), ...(await editedBranches(repo, steps))],
    rounds: rounds.count,
  };
}

/**
 * Named after the commit that was checked, so that the same landing finds its branch again, unless someone has moved
 * the branch. `unsigned` says why commits that should be signed are not.
 */
async function createBranch(
  repo: Repository,
  base: string,
  checked: string,
): Promise<{ branch: string; commit: string; unsigned?: string }> {
  const name = `swarm/land/${checked.slice(0, 10)}`;
  let [commit, unsigned]: [string, string?] = [checked];
  if (await wantsSignatures(repo)) {
    for (const [branch, tip] of await branchTips(repo))
      if (branch.startsWith(name) && (await isSignedCopy(repo, base, checked, tip))) return { branch, commit: tip };
    const signed = await signCommits(repo, base, checked);
    if ('commit' in signed) commit = signed.commit;
    else unsigned = signed.why;
  }
  for (let number = 1; ; number++) {
    const branch = `${name}${number > 1 ? `-${number}` : ''}`;
    if ((await createRef(repo, `refs/heads/${branch}`, commit)) === commit) return { branch, commit, unsigned };
  }
}

async function editedBranches(repo: Repository, steps: StackedTask[]): Promise<string[]> {
  const tips = await branchTips(repo);
  return steps
    .filter(({ task }) => (tips.get(branchName(task)) ?? task.state.commit) !== task.state.commit)
    .map(({ task }) => `${branchName(task)} has changed since it was verified, and only the verified commit landed`);
}
