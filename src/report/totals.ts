import type { Diffstat } from '../git/compare.js';
import type { Attempt, Proof } from '../task/attempt.js';
import type { ReviewCost } from '../task/review.js';
import type { TaskState } from '../task/task.js';
import type { Usage } from '../task/usage.js';
import type { Assessment } from './assessment.js';
import { addTimeSpent, type TimeSpent, timeWorked } from './time-spent.js';
import { count, describeDiffstat, describeDuration, tally } from './wording.js';

export interface Totals {
  tasks: number;
  states: Record<TaskState['kind'], number>;
  proofs: Record<Proof, number>;
  needDecision: number;
  landed: number;
  attempts: number;
  falseClaims: number;
  /** Without any waiting. It is summed over attempts, so it exceeds the clock's when they ran side by side. */
  durationMs: number;
  spentMs: TimeSpent;
  /** Of the completed tasks. */
  diffstat: Diffstat;
  spend: Spend;
  reviewSpend: ReviewSpend | null;
}

type Counted = Assessment & { state: TaskState['kind']; proof: Proof | null };

export function totalsOf(tasks: Counted[]): Totals {
  const sum = (amount: (task: Counted) => number | boolean): number =>
    tasks.reduce((total, task) => total + Number(amount(task)), 0);
  const changed = (key: keyof Diffstat): number =>
    sum((task) => task.state === 'completed' && (task.diffstat?.[key] ?? 0));
  const states = { completed: 0, failed: 0, running: 0, queued: 0 };
  const proofs = { proven: 0, checked: 0, unchecked: 0, accepted: 0 };
  for (const { state, proof } of tasks) {
    states[state] += 1;
    if (proof) proofs[proof] += 1;
  }
  const spentMs = addTimeSpent(tasks.map((task) => task.spentMs));
  return {
    tasks: tasks.length,
    states,
    proofs,
    needDecision: sum((task) => task.needsDecision),
    landed: sum((task) => task.landed),
    attempts: sum((task) => task.attemptCount),
    falseClaims: sum((task) => task.falseClaims),
    durationMs: timeWorked(spentMs),
    spentMs,
    diffstat: { files: changed('files'), insertions: changed('insertions'), deletions: changed('deletions') },
    spend: addSpends(tasks.map(({ spend }) => spend)),
    reviewSpend: addReviewSpends(tasks.flatMap(({ reviewSpend }) => reviewSpend ?? [])),
  };
}

/** As in `5 tasks: 4 completed (3 proven, 1 checked), 1 failed`. */
export function describeOutcomes({ tasks, states, proofs, landed }: Totals): string {
  const outcomes = tally(states).replace('completed', `completed (${tally(proofs)})`);
  return `${count(tasks, 'task')}: ${outcomes}${landed > 0 ? `; ${landed} landed` : ''}`;
}

export function describeEffort({ attempts, falseClaims, durationMs, diffstat, spend, reviewSpend }: Totals): string {
  const parts = [
    count(attempts, 'attempt'),
    `${count(falseClaims, 'false claim')} caught`,
    attempts > 0 && `${describeDuration(durationMs)} of work`,
    diffstat.files > 0 && describeDiffstat(diffstat),
    describeSpend(spend),
    reviewSpend && `of which review: ${describeReviewSpend(reviewSpend)}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** What attempts used. A sum that leaves something out says so. */
export interface Spend {
  /** Input and output together. `null` if no attempt reported any. */
  tokens: number | null;
  tokensComplete: boolean;
  /** `null` if no attempt's cost is known. */
  costUsd: number | null;
  costComplete: boolean;
}

/** The reviewer's share of a time and a spend. */
export interface ReviewSpend extends Spend {
  durationMs: number;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** The time in these attempts, without the waits between them. */
export function timeIn(attempts: { startedAt: string; endedAt?: string | null }[], now: number = Date.now()): number {
  const spans = attempts.map(({ startedAt, endedAt }) => (endedAt ? Date.parse(endedAt) : now) - Date.parse(startedAt));
  return spans.reduce((sum, span) => sum + Math.max(0, span), 0);
}

/** The authors' and the reviewers' together. */
export function spendOf(attempts: Attempt[], authored: Attempt[] = attempts): Spend {
  const started = authored.filter(
    ({ usage, outcome }) => usage || (outcome !== 'setup_failed' && outcome !== 'agent_unavailable'),
  );
  const reviews = attempts.flatMap(({ reviewCost }) => reviewCost ?? []);
  return addSpends([...started, ...reviews].map(({ usage }) => asSpend(usage)));
}

export function reviewSpendOf(attempts: { reviewCost?: ReviewCost | null }[]): ReviewSpend | null {
  const reviews = attempts.flatMap(({ reviewCost }) => reviewCost ?? []);
  return addReviewSpends(reviews.map(({ usage, durationMs }) => ({ ...asSpend(usage), durationMs })));
}

export function describeReviewSpend(spend: ReviewSpend): string {
  return [describeDuration(spend.durationMs), describeSpend(spend)].filter(Boolean).join(', ');
}

function addReviewSpends(spends: ReviewSpend[]): ReviewSpend | null {
  const durationMs = spends.reduce((total, spend) => total + spend.durationMs, 0);
  return spends.length > 0 ? { ...addSpends(spends), durationMs } : null;
}

function asSpend(usage: Usage | undefined): Spend {
  return {
    tokens: usage ? usage.inputTokens + usage.outputTokens : null,
    tokensComplete: usage !== undefined,
    costUsd: usage?.costUsd ?? null,
    costComplete: usage?.costUsd !== undefined,
  };
}

function addSpends(spends: Spend[]): Spend {
  const sum = (key: 'tokens' | 'costUsd'): number | null =>
    spends.some((spend) => spend[key] !== null) ? spends.reduce((total, spend) => total + (spend[key] ?? 0), 0) : null;
  return {
    tokens: sum('tokens'),
    tokensComplete: spends.every(({ tokensComplete }) => tokensComplete),
    costUsd: sum('costUsd'),
    costComplete: spends.every(({ costComplete }) => costComplete),
  };
}

/** As in `1.2M tokens, at least $3.10`. Empty if nothing is known. */
export function describeSpend({ tokens, tokensComplete, costUsd, costComplete }: Spend): string {
  const parts = [
    tokens !== null && `${tokensComplete ? '' : 'at least '}${compact.format(tokens)} tokens`,
    costUsd !== null && `${costComplete ? '' : 'at least '}${describeCost(costUsd)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

export function describeCost(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}
