import type { Diffstat } from '../git/compare.js';
import { quoteWord } from '../shell/script.js';
import type { Attempt } from '../task/attempt.js';
import { errorsOf } from '../task/finding.js';
import { isReady } from '../task/ready.js';
import type { Mutants, Review } from '../task/review.js';
import {
  answerCommand,
  answerOf,
  changedSomething,
  decidingAttempt,
  type FailureReason,
  isSettled,
  questionsOf,
  type TaskState,
  type TaskSummary,
  type Wait,
  waitOf,
} from '../task/task.js';
import { type CandidateView, candidatesOf } from './candidates.js';
import { type TimeSpent, timeSpentOn } from './time-spent.js';
import { type ReviewSpend, reviewSpendOf, type Spend, spendOf, timeIn } from './totals.js';
import { describeWait, outcomeOf } from './wording.js';

/** What a task asks of its reader, the most pressing first. */
export const standings = ['stuck', 'failed', 'held', 'review', 'ready', 'working', 'closed'] as const;
export type Standing = (typeof standings)[number];

/** The one thing most worth knowing about a task. Its text may be an agent's. */
export interface Note {
  kind: 'question' | 'cause' | 'waiting' | 'held' | 'warning' | 'accepted' | 'answer' | 'risk';
  text: string;
}

export interface Assessment {
  standing: Standing;
  needsDecision: boolean;
  /** As in `completed (proven), landed`. */
  outcome: string;
  landed: boolean;
  /** Of the newest work that it has. */
  diffstat: Diffstat | null;
  attemptCount: number;
  /** The time in its attempts, without the waits between them. */
  durationMs: number;
  spentMs: TimeSpent;
  spend: Spend;
  reviewSpend: ReviewSpend | null;
  /** Of its last attempt, as are the mutants. */
  review: Review | null;
  mutants: Mutants | null;
  /** Attempts that said "done", and were rejected on the evidence. */
  falseClaims: number;
  candidates: CandidateView[];
  note: Note | null;
  questions: string[];
  /** A command. */
  next: string | null;
}

/** The waits that only a person can end. */
const remedies: Partial<Record<Wait['on'], string>> = {
  pause: 'swarm resume',
  quota: 'swarm resume',
  login: 'swarm resume',
  disk: 'swarm clean',
  machine: 'swarm doctor',
  worker: 'swarm worker --drain',
};

/** Failures that say nothing about the task itself. */
const worthRetrying: FailureReason[] = ['cancelled', 'deadline', 'budget', 'lost'];

export function assess(task: TaskSummary, isLanded = false, now = Date.now()): Assessment {
  const { attempts } = task;
  const deciding = decidingAttempt(task);
  const landed = isLanded || task.cleaned === 'landed';
  const closedAs = closureOf(task, landed);
  const standing = closedAs ? 'closed' : standingOf(task);
  return {
    standing,
    needsDecision: standing !== 'working' && standing !== 'closed',
    outcome: closedAs ? `${outcomeOf(task)}, ${closedAs}` : outcomeOf(task),
    landed,
    diffstat: deciding?.diffstat ?? attempts.findLast(({ diffstat }) => diffstat)?.diffstat ?? null,
    attemptCount: attempts.length,
    durationMs: timeIn(attempts, now),
    spentMs: timeSpentOn(task, now),
    spend: spendOf(attempts),
    reviewSpend: reviewSpendOf(attempts),
    review: deciding?.review ?? null,
    mutants: deciding?.mutants ?? null,
    falseClaims: attempts.filter((one) => isFalseClaim(task, one)).length,
    candidates: candidatesOf(task, now),
    note: noteOf(task),
    questions: questionsOf(task),
    next: closedAs ? null : nextCommand(task, standing),
  };
}

/** A failure asks for nothing once its file has been submitted again. */
export function withLaterCopy(assessment: Assessment, copy: string | undefined): Assessment {
  if (copy === undefined || assessment.standing === 'closed') return assessment;
  const outcome = `${assessment.outcome}, run again`;
  return { ...assessment, standing: 'closed', needsDecision: false, outcome, questions: [], next: null };
}

/** A result stays as good as it was while it is revised, but its reader should know that another is coming. */
export function withRevision(assessment: Assessment, revision: TaskSummary | undefined): Assessment {
  if (revision === undefined || isSettled(revision) || assessment.standing === 'closed') return assessment;
  return { ...assessment, outcome: `${assessment.outcome}, being revised` };
}

function closureOf(task: TaskSummary, landed: boolean): string | undefined {
  if (task.state.kind === 'completed' && !changedSomething(task)) return 'no change';
  return landed ? 'landed' : task.supersededBy ? 'superseded' : task.cleaned;
}

function standingOf(task: TaskSummary): Standing {
  const { state } = task;
  if (questionsOf(task).length > 0) return 'stuck';
  if (state.kind === 'failed') return state.reason === 'cancelled' ? 'closed' : 'failed';
  if (state.kind !== 'completed') return remedyFor(task) ? 'stuck' : 'working';
  return isReady(task) ? 'ready' : 'review';
}

function noteOf(task: TaskSummary): Note | null {
  const { state } = task;
  const wait = waitOf(task);
  if (wait) return { kind: 'waiting', text: describeWait(wait) };
  if (state.kind === 'failed') return { kind: state.reason === 'question' ? 'question' : 'cause', text: state.cause };
  if (state.kind !== 'completed') return null;
  if (state.acceptedBecause) return { kind: 'accepted', text: state.acceptedBecause };
  const answer = answerOf(task);
  if (answer) return { kind: 'answer', text: answer };
  const { findings: [first, ...others] = [], risk } = decidingAttempt(task) ?? {};
  const more = others.length > 0 ? ` (and ${others.length} more)` : '';
  if (first) return { kind: 'warning', text: `${first.code}: ${first.message}${more}` };
  return risk ? { kind: 'risk', text: risk } : null;
}

function nextCommand(task: TaskSummary, standing: Standing): string | null {
  const { state, id, attempts } = task;
  if (state.kind === 'queued') return remedyFor(task) ?? null;
  if (state.kind === 'running') return `swarm logs -f ${id}`;
  if (state.kind === 'completed') return `swarm ${standing === 'ready' ? 'land' : 'diff'} ${id}`;
  if (state.reason === 'question') return answerCommand(task);
  if (worthRetrying.includes(state.reason)) return `swarm retry ${id}`;
  return `swarm ${attempts.length > 0 ? 'logs' : 'status'} ${id}`;
}

function remedyFor(task: TaskSummary): string | undefined {
  const wait = waitOf(task);
  return wait && remedies[wait.on];
}

function isAccepted({ state }: TaskSummary): boolean {
  return state.kind === 'completed' && state.proof === 'accepted';
}

/** An agent that gave up, or made no report, claimed nothing. A person who accepted its work found the claim true. */
export function isFalseClaim(task: TaskSummary, attempt: Attempt): boolean {
  const { outcome, findings } = attempt;
  if (isAccepted(task) && attempt === decidingAttempt(task)) return false;
  return outcome === 'rejected' && !errorsOf(findings).some(({ code }) => code === 'gave_up' || code === 'no_report');
}

/** Why the last landing that tried a task held it back. */
export interface CurrentHold {
  message: string;
  /** `stranded`: it builds on dropped work. `missing`: its commits are in another clone. */
  obstacle: 'fixable' | 'stranded' | 'missing';
  /** The target, if that is not the task's own branch. */
  onto?: string;
  fix?: { id: string; state: TaskState['kind'] };
  /** It waits for other fixes, after which swarm tries it again by itself. */
  inLine?: boolean;
}

/** A result that was held is not ready, whatever its own verdict says. While a fix is under way or to come, it asks for nothing. */
export function withHold(assessment: Assessment, id: string, hold: CurrentHold | undefined): Assessment {
  if (hold === undefined || assessment.standing === 'closed') return assessment;
  const { message, fix, inLine } = hold;
  const needsDecision = fix ? fix.state === 'failed' : !inLine;
  return {
    ...assessment,
    standing: needsDecision ? 'held' : 'working',
    needsDecision,
    outcome: `${assessment.outcome}, ${needsDecision ? 'held' : fix ? 'being fixed' : 'waiting for its turn'}`,
    note: { kind: 'held', text: fix ? `${message} (its fix ${fix.id}: ${fix.state})` : message },
    next: wayOut(id, hold, assessment.standing === 'ready'),
  };
}

/** A result is no readier than the work that it builds on. */
export function withUnreadyNeed<Row extends Assessment>(row: Row, need: TaskSummary | undefined): Row {
  if (need === undefined || row.standing !== 'ready') return row;
  const text = `it needs ${need.name}, which ${need.cleaned ? 'was dropped' : 'is not ready'}`;
  const next = `swarm ${need.cleaned || need.state.kind !== 'completed' ? 'status' : 'diff'} ${need.id}`;
  return { ...row, standing: 'review', note: { kind: 'held', text }, next };
}

function wayOut(id: string, { obstacle, onto, fix, inLine }: CurrentHold, isReady: boolean): string {
  if (fix) return `swarm ${fix.state === 'failed' ? 'retry' : 'wait'} ${fix.id}`;
  if (inLine) return 'swarm wait';
  if (obstacle === 'stranded') return `swarm drop ${id}`;
  if (obstacle === 'missing') return `swarm status ${id}`;
  // With no name, the landing goes on by itself, but takes only what is ready.
  return `swarm land --fix${isReady ? '' : ` ${id}`}${onto ? ` --onto ${quoteWord(onto)}` : ''}`;
}
