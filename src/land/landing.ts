import type { CheckResult } from '../task/check-result.js';
import type { Task, TaskState } from '../task/task.js';

export type Completed = Task & { state: Extract<TaskState, { kind: 'completed' }> };

/** `needs`: a task that it builds on does not land. `missing`: its commits are not in this clone. */
export type HoldReason = 'conflict' | 'check_failed' | 'needs' | 'missing';

export interface Hold {
  reason: HoldReason;
  /** One line, for a person. */
  message: string;
  /** The files that conflict. */
  files: string[];
  /** The checks that fail once the task is added, and the folder with their whole output. */
  checks?: CheckResult[];
  logs?: string;
}

export interface Held extends Hold {
  id: string;
  /** The task that makes its result fit the landed tip. */
  fix?: string;
  /** Why no fix is under way, though one was asked for. */
  whyNoFix?: string;
  /** Set if it only waits for other fixes, after which swarm tries it again by itself. */
  inLine?: true;
}

export interface Landing {
  schema: 1;
  /** The target's name, and the commit that it was at. */
  onto: string;
  base: string;
  /** These three are null if nothing landed. `command` fast-forwards the target to the branch. */
  branch: string | null;
  commit: string | null;
  command: string | null;
  /** Why the commits are not signed, though `commit.gpgsign` is on. `command` then signs them first. */
  unsigned?: string;
  /** In the order of their commits. */
  landed: string[];
  held: Held[];
  /** Tasks that were not tried, which is no failure. `unready`: it would be tried with `all`, or by name. */
  skipped: { id: string; why: string; unready?: true }[];
  /** What ran on `commit`. */
  checks: CheckResult[];
  warnings: string[];
  /** How many combinations were checked this time. */
  rounds: number;
  /** Set if fixes are under way, after which swarm lands again by itself. */
  goesOn?: true;
  pullRequest?: string;
  /** Where its branch was pushed, and where it was opened: `owner/name`, or else a remote's name. */
  repositories?: { from: string; to: string };
}

/** Whether the task has a result that has been neither removed nor replaced. */
export function hasResult(task: Task): task is Completed {
  return task.state.kind === 'completed' && !task.cleaned && !task.supersededBy;
}

/** What a held task's fix is submitted as, in place of a file. */
export function fixFingerprint(id: string): string {
  return `fix:${id}`;
}

/** One that is held for its needs is tried as it is once they land, and so takes no agent yet. */
export function isFixable({ reason }: Pick<Hold, 'reason'>): boolean {
  return reason === 'conflict' || reason === 'check_failed';
}
