import { assess } from '../../report/assessment.js';
import { byUrgency, type Row } from '../../report/review.js';
import { type Totals, totalsOf } from '../../report/totals.js';
import { resultBranch, type TaskSummary } from '../../task/task.js';

export type News =
  { event: 'task'; run: string | null; task: Row } | RunNews | { event: 'alert' | 'error'; message: string };

export interface RunNews {
  event: 'run';
  run: string;
  /** Failures first. */
  tasks: Row[];
  totals: Totals;
  landing: RunLanding | null;
}

/** What `land: true` made of a run. */
export interface RunLanding {
  branch: string | null;
  commit: string | null;
  /** Fast-forwards the target to the branch. */
  command: string | null;
  /** Ids. */
  landed: string[];
  held: { id: string; reason: string; message: string; files: string[] }[];
  /** Why it could not be tried to its end. */
  error: string | null;
}

export function runNews(run: string, tasks: TaskSummary[], landing: RunLanding | null): RunNews {
  const failuresFirst = (a: Row, b: Row): number => Number(b.state === 'failed') - Number(a.state === 'failed');
  const rows = tasks.map(rowOf).sort((a, b) => failuresFirst(a, b) || byUrgency(a, b));
  return { event: 'run', run, tasks: rows, totals: totalsOf(rows), landing };
}

export function rowOf(task: TaskSummary): Row {
  const { id, name, title, state } = task;
  const reason = state.kind === 'failed' ? state.reason : null;
  const proof = state.kind === 'completed' ? state.proof : null;
  return { id, name, title, state: state.kind, reason, proof, branch: resultBranch(task) ?? null, ...assess(task) };
}
