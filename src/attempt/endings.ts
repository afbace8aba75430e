import type { Ending, Outcome } from '../task/attempt.js';

/** The ending of an attempt that was not judged. */
export function endedBy(outcome: Outcome, cause: string): Ending {
  return { outcome, findings: [], cause };
}

export const endings = {
  stopped: endedBy('interrupted', 'its worker was stopped'),
  asleep: endedBy('interrupted', 'its worker was frozen or asleep'),
  cutOff: endedBy('interrupted', 'its worker could not reach Redis'),
  diskFull: endedBy('interrupted', 'the disk was full'),
  wiped: endedBy('interrupted', 'its worktree was deleted with SWARM_HOME'),
  cancelled: endedBy('cancelled', 'cancelled'),
  lost: endedBy('lost', 'its worker was lost'),
} satisfies Record<string, Ending>;
