import type { Attempt } from '../task/attempt.js';
import { isSpent } from '../task/policy.js';
import { changedSomething, decidingAttempt, modelOf, type Task } from '../task/task.js';
import { isFalseClaim } from './assessment.js';
import { describeCost, describeSpend, type Spend, spendOf, timeIn } from './totals.js';
import { describeDuration } from './wording.js';

/** `share` is from 0 to 1, and null of nothing. */
export interface Share {
  count: number;
  of: number;
  share: number | null;
}

/** How one agent and model did as an author. */
export interface AgentRecord {
  agent: string;
  /** Null for the agent's own default. */
  model: string | null;
  tasks: number;
  attempts: number;
  /** Of the first attempts, at a task or as a candidate, that were its own. */
  verifiedFirst: Share;
  /** Of its reports that said "done". */
  falseClaims: Share;
  /** These two include the checks and the reviews of its work. */
  durationMs: number;
  spend: Spend;
  /** The landed tasks whose result is its own. */
  landed: number;
  /** All that it spent, over `landed`. Null if nothing landed, or any of the cost is unknown. */
  costPerLandedUsd: number | null;
}

export const agentHeadings: string[] = [
  'Agent',
  'Model',
  'Tasks',
  'Verified at first attempt',
  'False "done"',
  'Time',
  'Used',
  'Landed',
  'Cost of one landed',
];

interface Entry {
  task: Task;
  /** The task that it fixes or revises, through any number of steps, or else itself. */
  original: Task;
  attempt: Attempt;
  /** Whether this attempt's work has been merged. */
  landed: boolean;
}

/** The busiest first. */
export function agentRecords(tasks: { task: Task; landed: boolean }[]): AgentRecord[] {
  const groups = new Map<string, Entry[]>();
  const byId = new Map(tasks.map(({ task }) => [task.id, task]));
  const originalOf = (task: Task): Task => {
    const before = (task.fix || task.revises) && byId.get(task.replaces ?? '');
    return before && changedSomething(before) ? originalOf(before) : task;
  };
  const merged = new Set(
    tasks
      .filter(({ task, landed }) => landed && changedSomething(task))
      .map(({ task }) => decidingAttempt(originalOf(task))),
  );
  for (const { task } of tasks) {
    for (const attempt of task.attempts.filter(({ outcome }) => outcome !== 'running')) {
      const key = JSON.stringify([attempt.agent, modelOf(task, attempt)]);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push({ task, original: originalOf(task), attempt, landed: merged.has(attempt) });
    }
  }
  return [...groups.values()].map(recordOf).sort((a, b) => b.tasks - a.tasks || a.agent.localeCompare(b.agent));
}

/** What goes under `agentHeadings`. */
export function agentCells(record: AgentRecord, inert: (text: string) => string): string[] {
  const { model, landed, costPerLandedUsd: cost } = record;
  return [
    inert(record.agent),
    model === null ? 'default' : inert(model),
    String(record.tasks),
    describeShare(record.verifiedFirst),
    describeShare(record.falseClaims),
    describeDuration(record.durationMs),
    describeSpend(record.spend) || 'unknown',
    String(landed),
    cost !== null ? describeCost(cost) : landed > 0 ? 'unknown' : '–',
  ];
}

function recordOf(entries: Entry[]): AgentRecord {
  const [{ task, attempt }] = entries as [Entry];
  const attempts = entries.map((entry) => entry.attempt);
  const isVerified = (entry: Entry): boolean => entry.attempt.outcome === 'verified';
  const isFalse = (entry: Entry): boolean => isFalseClaim(entry.task, entry.attempt);
  const firsts = entries.filter(({ original, attempt }) => ownLine(original, attempt).find(isSpent) === attempt);
  const landed = entries.filter((entry) => entry.landed).length;
  const spend = spendOf(
    attempts,
    entries.filter(ranItsAuthor).map((entry) => entry.attempt),
  );
  return {
    agent: attempt.agent,
    model: modelOf(task, attempt) ?? null,
    tasks: new Set(entries.map((entry) => entry.original)).size,
    attempts: entries.length,
    verifiedFirst: shareOf(firsts, isVerified),
    falseClaims: shareOf(
      entries.filter((entry) => isVerified(entry) || isFalse(entry)),
      isFalse,
    ),
    durationMs: timeIn(attempts),
    spend,
    landed,
    costPerLandedUsd: landed > 0 && spend.costComplete && spend.costUsd !== null ? spend.costUsd / landed : null,
  };
}

/** Not if the provider refused at once, or only a review was left. Their lack of usage leaves no cost unknown. */
function ranItsAuthor({ task, attempt }: Entry): boolean {
  const before = ownLine(task, attempt).findLast(({ number }) => number < attempt.number);
  const onlyReviewed = attempt.reachedReview && before?.reachedReview && !isSpent(before);
  return attempt.usage !== undefined || !(attempt.outcome === 'limited' || onlyReviewed);
}

function ownLine({ attempts }: Task, { candidate }: Attempt): Attempt[] {
  return attempts.filter((one) => one.candidate === candidate);
}

function shareOf(entries: Entry[], isSo: (entry: Entry) => boolean): Share {
  const count = entries.filter(isSo).length;
  return { count, of: entries.length, share: entries.length > 0 ? count / entries.length : null };
}

function describeShare({ count, of, share }: Share): string {
  return share === null ? '–' : `${Math.round(share * 100)}% (${count} of ${of})`;
}
