import { rm } from 'node:fs/promises';
import { branchTips } from '../git/branches.js';
import { tryGit } from '../git/git.js';
import { createRef } from '../git/refs.js';
import { branchName } from '../task/task.js';
import { logsFolder } from '../worktree/places.js';
import { withKeptSlots } from '../worktree/pool.js';
import { bisect } from './bisect.js';
import { isSignedCopy, signCommits } from './commits.js';
import type { LandContext } from './context.js';
import type { Hold, Landing } from './landing.js';
import type { Entry } from './line-up.js';
import { Rounds } from './round.js';
import { type StackedTask, stacker } from './stack.js';
import { takeCommand } from './target.js';

/** Makes a branch of the entries that apply and pass together. Only one may run in a clone at a time. */
export async function mergeQueue(context: LandContext, entries: Entry[]): Promise<Omit<Landing, 'skipped'>> {
  const { repo, target } = context;
  await rm(logsFolder(repo, 'land'), { recursive: true, force: true });
  const stack = stacker(context, entries);
  const rounds = new Rounds(context);
  const { blamed } = await withKeptSlots(repo, () =>
    bisect<StackedTask, Hold>({
      stack: async (without) => (await stack(without)).steps,
      failureOf: (steps, recall) => rounds.failureOf(steps, recall),
    }),
  );
  const { steps, held } = await stack(blamed);
  const { checks, findings } = await rounds.roundOf(steps, true);
  const checked = steps.at(-1)?.commit;
  const { branch = null, commit = null, unsigned } = checked ? await createBranch(context, checked) : {};
  const tips = await branchTips(repo);
  const edited = steps
    .filter(({ task }) => (tips.get(branchName(task)) ?? task.state.commit) !== task.state.commit)
    .map(({ task }) => `${branchName(task)} has changed since it was verified, and only the verified commit landed`);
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
    warnings: [...findings.map(({ message }) => message), ...edited],
    rounds: rounds.count,
  };
}

/** Named after the commit that was checked, so that the same landing finds its branch again, unless someone has moved it. */
async function createBranch(
  { repo, target }: LandContext,
  checked: string,
): Promise<{ branch: string; commit: string; unsigned?: string }> {
  const name = `swarm/land/${checked.slice(0, 10)}`;
  const signs = (await tryGit(repo, ['config', '--type=bool', 'commit.gpgsign'])).stdout === 'true';
  for (const [branch, commit] of signs ? await branchTips(repo) : [])
    if (branch.startsWith(name) && (await isSignedCopy(repo, target.tip, checked, commit))) return { branch, commit };
  const made = signs ? await signCommits(repo, target.tip, checked) : { commit: checked };
  for (let number = 1; ; number++) {
    const branch = number > 1 ? `${name}-${number}` : name;
    if ((await createRef(repo, `refs/heads/${branch}`, made.commit)) === made.commit) return { branch, ...made };
  }
}
