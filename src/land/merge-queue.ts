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
import { type StackedTask, stacker } from './stack.js';
import { fastForwardCommand } from './target.js';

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
  const commit = steps.at(-1)?.commit ?? null;
  const branch = commit && (await createBranch(repo, commit));
  return {
    schema: 1,
    onto: target.name,
    base: target.tip,
    branch,
    commit,
    command: branch && (await fastForwardCommand(repo, target, branch)),
    landed: steps.map(({ id }) => id),
    held,
    checks,
    warnings: [...findings.map(({ message }) => message), ...(await editedBranches(repo, steps))],
    rounds: rounds.count,
  };
}

/** Named after its commit, so that the same landing finds its branch again, unless someone has moved the branch. */
async function createBranch(repo: Repository, commit: string): Promise<string> {
  for (let number = 1; ; number++) {
    const branch = `swarm/land/${commit.slice(0, 10)}${number > 1 ? `-${number}` : ''}`;
    if ((await createRef(repo, `refs/heads/${branch}`, commit)) === commit) return branch;
  }
}

async function editedBranches(repo: Repository, steps: StackedTask[]): Promise<string[]> {
  const tips = await branchTips(repo);
  return steps
    .filter(({ task }) => (tips.get(branchName(task)) ?? task.state.commit) !== task.state.commit)
    .map(({ task }) => `${branchName(task)} has changed since it was verified, and only the verified commit landed`);
}
