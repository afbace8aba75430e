import type { Change } from '../git/change.js';
import type { Diffstat } from '../git/compare.js';
import type { Mark } from '../process/mark.js';
import type { CheckResult } from './check-result.js';
import type { Claim } from './claim.js';
import type { Finding } from './finding.js';
import type { Limit } from './hold.js';
import type { Flag, Mutants, Review, ReviewCost } from './review.js';
import type { Usage } from './usage.js';

export type Outcome =
  | 'verified'
  | 'rejected'
  /** The author said `blocked`, and asked something. Its work was saved, and not judged. */
  | 'question'
  | 'timed_out'
  | 'crashed'
  /** The worker was stopped, and handed the task back. */
  | 'interrupted'
  /** The worker died or froze, and another took over. */
  | 'lost'
  /** The provider refused: a usage limit, an outage, a spent quota or a login that is not usable. */
  | 'limited'
  | 'deadline'
  | 'budget'
  | 'cancelled'
  | 'setup_failed'
  /** Missing, or it refused its arguments or settings. */
  | 'agent_unavailable';

/** How much a `completed` is worth. */
export type Proof = 'proven' | 'checked' | 'unchecked' | 'accepted';

/** What an attempt's time is spent on when it is not waiting. `checks` includes mutants and the base's runs. */
export type Activity = 'setup' | 'agent' | 'checks' | 'review';

/** One start of an agent on a task. */
export interface Attempt extends Partial<Omit<Ending, 'outcome' | 'findings'>> {
  number: number;
  /** Which of the task's rounds it belongs to; `swarm retry` opens a new one. */
  round: number;
  /** Which of the task's `candidates` it belongs to. Absent in a task of one try. */
  candidate?: number;
  agent: string;
  /** The clone that ran it, which has its worktree and logs. */
  clone: string;
  worktree: string;
  mark: Mark;
  /** The commit that its worktree began at. */
  start: string;
  /** What the task last waited for before this attempt. */
  waited?: string;
  /** Its work has passed all but the review. If it is cut short now, the next attempt is only that review. */
  reachedReview?: true;
  startedAt: string;
  /** When `swarm verify` last replaced its verdict. */
  rejudgedAt?: string;
  outcome: Outcome | 'running';
  findings: Finding[];
}

/** How an attempt ended. */
export interface Ending {
  outcome: Outcome;
  findings: Finding[];
  /** Default: when it is recorded. */
  endedAt?: string;
  /** Why, in one line, when the findings do not say. */
  cause?: string;
  snapshot?: Snapshot;
  proof?: Proof;
  /** The author's. */
  usage?: Usage;
  /** Absent from an attempt whose worker was lost, and in a record of format 1. */
  spentMs?: Record<Activity, number>;
  limit?: Limit;
  /** Absent if there is no reviewer, or the work was rejected before its turn. */
  review?: Review;
  reviewCost?: ReviewCost;
  mutants?: Mutants;
  /** Between this candidate and those that were verified before it. */
  rivalTests?: RivalTest[];
  /** The check that could give no verdict. `general` if it would give none on any other change either. */
  blockedCheck?: { id: string; general: boolean };
  diffstat?: Diffstat;
  /** The first of the agent's Remaining Risks. */
  risk?: string;
  /** The agent's Summary, kept only where it changed nothing. */
  answer?: string;
  questions?: string[];
}

/** One attempt's new tests on another's code, each by its number. A run that gave no clear verdict has none. */
export interface RivalTest {
  testsOf: number;
  codeOf: number;
  passed: boolean;
}

/** What an attempt left: one commit on the base. */
export interface Snapshot {
  /** `swarm exec` works in place, and makes no ref. */
  ref?: string;
  commit: string;
  tree: string;
  /** Why it could not be sent to the project's other clones, if it could not. */
  stranded?: string;
}

/** The bulky part of an attempt's record, read only for a handoff or a retry. All of it is redacted. */
export interface AttemptDetail {
  /** The agent's final answer, or its last words if it did not finish. */
  answer: string;
  /** Absent if the author gave none that could be read, and in a record of format 1. */
  claim?: Claim;
  /** Whether the agent ended by itself, with success. */
  finished: boolean;
  changes: Change[];
  /** The changed paths that this claim, or one that it continues, covers. */
  claimed: string[];
  checks: CheckResult[];
  /** The first of the commands that the report names: what it says of each, and what the agent's log shows. */
  validation?: { command: string; said: string; logged: string }[];
  /** The end of the agent's stderr, or of the set-up's output. */
  errorTail: string;
  /** The ignored files and folders that the agent's worktree held, up to a limit. */
  ignored?: string[];
  /** The last commands of this attempt and of those that it continues. A verified attempt keeps none. */
  commands?: LoggedCommand[];
  relay: string;
  awaitingReview?: AwaitingReview;
}

/** Work that has passed all but the review. */
export interface AwaitingReview {
  /** How it ends if neither the flags nor the reviewer add a finding. */
  ending: Ending;
  flags: Flag[];
}

export interface LoggedCommand {
  command: string;
  exitCode: number | null;
  output: string;
}

export function emptyDetail(): AttemptDetail {
  return { answer: '', finished: false, changes: [], claimed: [], checks: [], errorTail: '', relay: '' };
}
