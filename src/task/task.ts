import type { AgentChoice } from '../config/settings.js';
import type { Work } from '../git/contained.js';
import type { Attempt, Proof } from './attempt.js';
import type { Finding } from './finding.js';
import type { Limit } from './hold.js';
import type { OwnerNote } from './notes.js';
import type { Origin } from './origin.js';
import type { TaskSpec } from './spec.js';

export const taskFormat = 1;

export type FailureReason =
  | 'rejected'
  | 'question'
  | 'timed_out'
  | 'agent_failed'
  | 'setup_failed'
  | 'blocked'
  | 'cancelled'
  | 'budget'
  | 'deadline'
  | 'lost';

export interface Failure {
  reason: FailureReason;
  cause: string;
}

/**
 * Why a queued task cannot start. `machine`: the worker that looked at it lacks its agent or its commits.
 * `worker`, only in a report: the one that ran it has died.
 */
export interface Wait {
  on: 'needs' | 'lock' | 'pause' | Limit['cause'] | 'disk' | 'machine' | 'worker';
  why: string;
  until?: string;
}

export type AttemptStep = 'set-up' | 'agent' | 'checks' | 'review';

/** Only the owner may end a running attempt. The token is new for each attempt and each takeover. */
export interface Owner {
  worker: string;
  token: string;
}

export type TaskState =
  | { kind: 'queued'; waiting?: Wait; waited?: string }
  | { kind: 'running'; owner: Owner; step: AttemptStep; cancelling: boolean }
  /** `attempt` is the number of the best candidate's, or of the one that a person chose. Without it, the last one stands for the task. */
  | {
      kind: 'completed';
      commit: string;
      proof: Proof;
      acceptedBecause?: string;
      attempt?: number;
      /** Set, if only to '', where a person chose among verified candidates. */
      takenBecause?: string;
      /** Why some candidates did not get their turn. */
      cutShort?: string;
    }
  | ({ kind: 'failed'; attempt?: number } & Failure);

/** Makes a task the fix of the one that it `replaces`, whose result a landing held. */
export interface Fix {
  /** Names a landing and those that follow from its fixes. */
  series: string;
  /** Counts the fixes of one task in that series. */
  depth: number;
  /** The old result applied to `pinned`, with conflict markers. Its ref is that of attempt 0. */
  start?: string;
  /** The paths that `start` changes, and those of them that conflict. */
  files: string[];
  conflicts: string[];
  /** Tells its author what went wrong. */
  brief: string;
}

/** The part of a record that reports are made from. `swarm exec` has no more than this. */
export interface TaskSummary extends Pick<TaskSpec, 'name' | 'title' | 'file'> {
  id: string;
  /** What the task's work is measured from: `pinned`, with the results of its needs merged in once it starts. */
  base: string;
  submittedAt: string;
  updatedAt: string;
  state: TaskState;
  attempts: Attempt[];
  /** Its refs, branch and logs have been removed. */
  cleaned?: 'landed' | 'dropped';
  supersededBy?: string;
  revises?: Revised;
  /** Oldest first, with those of the results that it revises or replaces. */
  notes?: OwnerNote[];
}

/** A task's record. Its text is stored beside it, since few readers need that. */
export interface Task extends TaskSummary, Omit<TaskSpec, 'text'> {
  format: typeof taskFormat;
  run: string;
  /** Its position among the files that were submitted with it. */
  place: number;
  /** Pinned at submit: the branch may advance meanwhile, and its new commits are not this task's work. */
  pinned: string;
  /** The branch that `pinned` was the tip of. */
  baseBranch?: string;
  /** Ids. */
  needs: string[];
  until?: string;
  /** The task whose result this one's takes the place of, once it has one. */
  replaces?: string;
  fix?: Fix;
  /** Results that it had until another candidate was taken, or a second verdict went against them. Oldest first. */
  formerResults?: Work[];
  origin: Origin;
  /** Counts every write. */
  revision: number;
  /** Counts the times that it went on the queue. Each has one job. */
  turn: number;
  round: number;
  /** What a fix is told of the result that was held. In an older record, what the person who asked for a retry said. */
  note?: string;
  /** A commit that held its result when it was cleaned. */
  landedIn?: string;
  /** The commit that had its work when it was dropped, which git keeps until it prunes. */
  droppedCommit?: string;
}

/** The completed task that a revision changes. */
interface Revised {
  id: string;
  /** That task's result, as a commit on this one's base. It is the base itself if the result had been merged. */
  start: string;
  /** The results that this one takes the place of, oldest first. The user may still merge one of them. */
  earlier: Work[];
  /** Its warnings of work that no commit could hold, which the revision lacks too. */
  uncommitted?: Finding[];
}

type Submitted = 'run' | 'place' | 'pinned' | 'origin' | 'baseBranch' | 'until' | 'replaces' | 'note' | 'notes';

export function newTask({ text: _text, ...spec }: TaskSpec, submitted: Pick<Task, Submitted>): Task {
  const now = new Date().toISOString();
  return {
    format: taskFormat,
    id: newId(spec.name),
    ...spec,
    ...submitted,
    base: submitted.pinned,
    needs: [],
    submittedAt: now,
    updatedAt: now,
    revision: 0,
    turn: 1,
    round: 1,
    state: { kind: 'queued' },
    attempts: [],
  };
}

/** `YYYYMMDD-name-xxxx`, safe as a ref and as a file name whatever the name holds. */
export function newId(name: string): string {
  const now = new Date();
  const day = now.getFullYear() * 10_000 + (now.getMonth() + 1) * 100 + now.getDate();
  const safe = name.normalize('NFC').replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-');
  const slug = [...safe].slice(0, 48).join('').replace(/^-|-$/g, '');
  return `${day}-${slug || 'task'}-${crypto.randomUUID().slice(0, 4)}`;
}

/** The attempt that a task's outcome rests on: the best candidate's, the one that a person chose, or else the last. */
export function decidingAttempt({ state, attempts }: TaskSummary): Attempt | undefined {
  return attempts[decidingNumber({ state, attempts }) - 1];
}

export function decidingNumber({ state, attempts }: Pick<Task, 'state' | 'attempts'>): number {
  return ('attempt' in state && state.attempt) || attempts.length;
}

/** Completed, with a change to show for it. */
export function changedSomething(task: TaskSummary): boolean {
  return task.state.kind === 'completed' && decidingAttempt(task)?.diffstat?.files !== 0;
}

/** What its result takes the place of. An older land branch may still bring one of them into the user's branch. */
export function earlierResults(task: Pick<Task, 'revises' | 'formerResults' | 'state'>): Work[] {
  const { revises, formerResults = [], state } = task;
  const former = formerResults.filter(({ commit }) => state.kind !== 'completed' || commit !== state.commit);
  return [...(revises?.earlier ?? []), ...former];
}

/** What a task that completed without a change has to show. */
export function answerOf(task: TaskSummary): string | undefined {
  return task.state.kind === 'completed' ? decidingAttempt(task)?.answer : undefined;
}

/** What a task waits to be told. */
export function questionsOf(task: TaskSummary): string[] {
  const { state, cleaned } = task;
  return (state.kind === 'failed' && state.reason === 'question' && !cleaned && decidingAttempt(task)?.questions) || [];
}

export function answerCommand({ id }: Pick<Task, 'id'>): string {
  return `swarm retry ${id} -m "your answer"`;
}

/** The commit that a task's work begins at, and goes back to when an attempt's work is of no use. */
export function firstStart({ revises, fix, base }: Pick<Task, 'revises' | 'fix' | 'base'>): string {
  return revises?.start ?? fix?.start ?? base;
}

export function isBlocked({ state }: TaskSummary): boolean {
  return state.kind === 'failed' && state.reason === 'blocked';
}

export function waitOf({ state }: TaskSummary): Wait | undefined {
  return state.kind === 'queued' ? state.waiting : undefined;
}

export function isSettled({ state }: TaskSummary): boolean {
  return state.kind === 'completed' || state.kind === 'failed';
}

export function branchName(task: Pick<Task, 'id'>): string {
  return `swarm/${task.id}`;
}

/** Only a verified task has a branch, and only until it is cleaned away or superseded. */
export function resultBranch(task: TaskSummary): string | undefined {
  return task.state.kind === 'completed' && !task.cleaned && !task.supersededBy ? branchName(task) : undefined;
}

export function commitMessage({ title, id }: Pick<Task, 'title' | 'id'>): string {
  return `${title}\n\nSwarm-Task: ${id}\n`;
}

export function snapshotRef(task: Task, attempt: number): string {
  return `refs/swarm/${task.id}/${attempt}`;
}

/** The newest commit that holds any of the task's work. */
export function latestWork(task: Task): string | undefined {
  if (task.state.kind === 'completed' && !task.cleaned) return task.state.commit;
  const shown = task.state.kind === 'failed' && task.state.attempt ? decidingAttempt(task) : undefined;
  if (shown?.snapshot && shown.diffstat?.files !== 0) return shown.snapshot.commit;
  const saved = task.attempts.filter(({ snapshot }) => snapshot);
  return (saved.findLast(({ diffstat }) => diffstat?.files !== 0) ?? saved.at(-1))?.snapshot?.commit;
}

/** The attempt of a task that is running. */
export function currentAttempt(task: Task): Attempt {
  const attempt = task.attempts.at(-1);
  if (attempt === undefined) throw new Error(`${task.id} has no attempt`);
  return attempt;
}

export function agentOf({ settings }: Task, { agent }: Attempt): AgentChoice {
  return settings.agents.find(({ name }) => name === agent) ?? { name: agent };
}

/** `undefined` for the agent's own default. */
export function modelOf({ settings }: Task, { agent }: Attempt): string | undefined {
  return agent === settings.agents[0]?.name ? settings.model : undefined;
}
