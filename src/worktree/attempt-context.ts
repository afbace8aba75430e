import type { Repository } from '../git/repository.js';
import { waitedMs } from '../process/fair-lock.js';
import type { Supervision } from '../process/supervise.js';
import type { Activity } from '../task/attempt.js';
import type { Task } from '../task/task.js';

/** What it takes to run a command on a task's behalf. */
export interface AttemptContext extends Supervision {
  repo: Repository;
  task: Pick<Task, 'id' | 'base' | 'settings' | 'origin'> & Partial<Pick<Task, 'pinned'>>;
  /** The user's checkout, which `copy` reads from. */
  checkout: string;
  /** The secret values of `copy` and `env`. */
  secrets: string[];
  /** The attempt's number. */
  attempt?: number;
  /** The paths that `copy` names. */
  copies: string[];
  /** The folder for this attempt's logs. */
  logs: string;
  /** Further variables for its commands in a worktree. */
  variables?: (worktree: string) => Record<string, string>;
  /** No earlier run of a check on the result counts. */
  measuresAgain?: boolean;
  /** Where its time has gone so far. */
  spentMs?: Record<Activity, number>;
}

/** Adds the time that `work` takes to `spentMs`, without its waits for a lock. */
export async function timed<T>(context: AttemptContext, activity: Activity, work: () => Promise<T>): Promise<T> {
  const { spentMs, signal } = context;
  const clock = (): number => performance.now() - waitedMs(signal);
  const started = clock();
  try {
    return await work();
  } finally {
    if (spentMs) spentMs[activity] += Math.round(clock() - started);
  }
}
