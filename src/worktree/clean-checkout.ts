import { leaseSlot } from './pool.js';
import type { AttemptContext } from './run-command.js';
import { type SetupFailure, setUp, tearDown } from './set-up.js';
import type { Worktree } from './worktree.js';

/** Runs `work` in a checkout that holds the commit and what set-up made, and nothing else. */
export async function inCleanCheckout<T>(
  context: AttemptContext,
  commit: string,
  purpose: string,
  work: (worktree: Worktree, failure?: SetupFailure) => Promise<T>,
): Promise<T> {
  const { slot, release } = await leaseSlot(context.repo);
  try {
    const { worktree, failure } = await setUp(context, slot, commit, `${purpose}-setup`);
    return await work(worktree, failure);
  } finally {
    await tearDown(context, slot.path, `${purpose}-teardown`).finally(release);
  }
}
