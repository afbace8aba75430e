import type { Activity } from '../task/attempt.js';
import { type FailureReason, isSettled, type TaskSummary } from '../task/task.js';
import { describeDuration } from './wording.js';

/** In milliseconds. `unmeasured` is the time of attempts that have no `spentMs`: running, lost or old ones. */
export type TimeSpent = Record<Activity | 'waiting' | 'unmeasured', number>;

const labels: Record<keyof TimeSpent, string> = {
  agent: 'agents',
  review: 'review',
  checks: 'checks',
  setup: 'set-up',
  waiting: 'waiting',
  unmeasured: 'not measured',
};
const parts = Object.keys(labels) as (keyof TimeSpent)[];

const advice: Record<Activity, string> = {
  agent: 'The agents did most of the work: try smaller tasks, or a faster model.',
  review: 'Review was most of the work: try a faster reviewer.',
  checks: 'Checks were most of the work: give the slow ones paths, or try fewer mutants.',
  setup: 'Set-up was most of the work: shorten its commands.',
};

const waitingAdvice = 'Tasks waited longer than they ran: raise concurrency, unless needs or a limit held them.';

/** These can end a task that is in the queue. */
const refusals: FailureReason[] = ['blocked', 'cancelled', 'deadline', 'budget'];

/** Divides a task's time, from its submit until it settled. A task that lies failed until a retry is not waiting. */
export function timeSpentOn(task: TaskSummary & { round?: number }, now: number): TimeSpent {
  const spans: Partial<TimeSpent>[] = [];
  let last = { end: Date.parse(task.submittedAt), round: 1 };
  // No record says when a retry was asked for, so the wait that opens a round is left out.
  const waitUntil = (time: number, round = 1): number => (round === last.round ? Math.max(0, time - last.end) : 0);
  for (const { startedAt, endedAt, round = 1, spentMs } of task.attempts) {
    const [start, end] = [Date.parse(startedAt), endedAt ? Date.parse(endedAt) : now];
    const worked = Object.values(spentMs ?? {}).reduce((sum, ms) => sum + ms, 0);
    const before = waitUntil(start, round);
    // Set-up may run while the task is still queued, so the work comes off the wait before the attempt too.
    if (spentMs) spans.push({ ...spentMs, waiting: before + end - start - worked });
    else spans.push({ waiting: before, unmeasured: end - start });
    last = { end, round };
  }
  if (!isSettled(task)) spans.push({ waiting: waitUntil(now, task.round) });
  else if (endedInQueue(task)) spans.push({ waiting: waitUntil(Date.parse(task.updatedAt), task.round) });
  return addTimeSpent(spans);
}

/** A span below zero counts as none: the clocks of two machines may differ. */
export function addTimeSpent(spans: Partial<TimeSpent>[]): TimeSpent {
  const sum = (part: keyof TimeSpent): number => spans.reduce((ms, span) => ms + Math.max(0, span[part] ?? 0), 0);
  return Object.fromEntries(parts.map((part) => [part, sum(part)])) as TimeSpent;
}

export function timeWorked(spent: TimeSpent): number {
  return parts.reduce((sum, part) => (part === 'waiting' ? sum : sum + spent[part]), 0);
}

/** The figures, and what to tune. */
export function describeTimeSpent(spent: TimeSpent): string[] {
  const figures = parts.flatMap((part) => (spent[part] > 0 ? `${labels[part]} ${describeDuration(spent[part])}` : []));
  if (figures.length === 0) return [];
  const activities = Object.keys(advice) as Activity[];
  const worked = timeWorked(spent);
  const most = activities.find((activity) => spent[activity] > worked / 2);
  // `concurrency` limits agents only. The machine limits the rest.
  const waitedForAgents = spent.waiting > worked && spent.agent + spent.review > worked / 2;
  return [
    `Time, summed over tasks that ran side by side: ${figures.join(' · ')}`,
    ...(waitedForAgents ? [waitingAdvice] : []),
    ...(most ? [advice[most]] : []),
  ];
}

/** Only then is its last change the moment that it settled. `accept`, `verify` and `drop` change a task later. */
function endedInQueue({ state, attempts, cleaned }: TaskSummary): boolean {
  const isRefusal = state.kind === 'failed' && refusals.includes(state.reason);
  return isRefusal && !cleaned && attempts.at(-1)?.outcome !== state.reason;
}
