import { checkLane } from '../process/lanes.js';
import { type AttemptContext, timed } from './attempt-context.js';
import { leaseSlot } from './pool.js';
import { type SetupFailure, setUp, tearDown } from './set-up.js';
import type { Worktree } from './worktree.js';

type Work<T> = (worktree: Worktree, failure?: SetupFailure) => Promise<T>;

/** Runs checks, when their lane has room, in a checkout that holds the commit and what set-up made, and nothing else. */
export function inCleanCheckout<T>(
  context: AttemptContext,
  commit: string,
  purpose: string,
  work: Work<T>,
  alter?: (path: string) => Promise<void>,
): Promise<T> {
  const counted: Work<T> = (...given) => timed(context, 'checks', () => work(...given));
  return checkLane.run(context.signal, () => inCleanCheckoutForAgent(context, commit, purpose, counted, alter));
}

/** The same outside the lane, for a reviewer or planner: an agent takes minutes and mostly waits. */
export async function inCleanCheckoutForAgent<T>(
  context: AttemptContext,
  commit: string,
  purpose: string,
  work: Work<T>,
  alter?: (path: string) => Promise<void>,
): Promise<T> {
  const { slot, release } = await leaseSlot(context.repo, commit);
  try {
    const { worktree, failure } = await setUp(
      context,
      slot,
      commit,
      `${purpose}-setup`,
      alter && (() => alter(slot.path)),
    );
    return await work(worktree, failure);
  } finally {
    await tearDown(context, slot.path, `${purpose}-teardown`).finally(release);
  }
}
