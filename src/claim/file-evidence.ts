import type { Allowance } from '../config/settings.js';
import type { Change } from '../git/change.js';

/** What git and the task say about files; the claim's Files Changed section is held against it. */
export interface FileEvidence {
  /** From the base to the result. A rename may come as `R`, or as `D` and `A`. */
  changes: Change[];
  /** Paths that differ between this attempt's start and the result. */
  changedSinceStart: string[];
  /** Every path in the base. */
  tree: string[];
  /** Absolute folders that stand for the repository's root: the worktree, earlier ones, the user's checkout. */
  roots: string[];
  /** What the claims of the attempts that this one continues covered. */
  claimedEarlier: string[];
  /** Git-ignored files, and folders with a trailing slash, in the worktree. They can never be in the diff. */
  ignored: string[];
  scope: string[];
  allow: Allowance[];
}
