import { type CandidateView, candidatesOf } from '../report/candidates.js';
import type { Project } from '../store/project.js';
import type { RunLanding } from '../store/runs.js';
import type { Attempt, Proof } from '../task/attempt.js';
import { causeOf } from '../task/policy.js';
import type { Mutants, Review, ReviewCost } from '../task/review.js';
import {
  type AttemptStep,
  answerOf,
  decidingAttempt,
  type FailureReason,
  questionsOf,
  resultBranch,
  type Task,
  type TaskState,
  type TaskSummary,
  type Wait,
  waitOf,
} from '../task/task.js';
import { totalUsage, type Usage } from '../task/usage.js';
import { syncRefs } from './branches.js';
import { filesOf, syncFiles, type TaskFiles } from './status-files.js';

/** What `run`, `submit`, `status` and `wait` give, and print with `--json`. */
export interface RunView {
  schema: 1;
  run: string | null;
  skipped: Skipped[];
  tasks: TaskView[];
  /** From `run` and `wait`, for a run that lands at its end. */
  landing?: RunLanding;
}

export interface Skipped {
  file: string;
  why: string;
}

type Identity = Pick<Task, 'id' | 'name' | 'title' | 'file' | 'base' | 'submittedAt' | 'updatedAt'>;

export interface TaskView extends Identity, TaskFiles {
  state: TaskState['kind'];
  step: AttemptStep | null;
  waiting: Wait | null;
  reason: FailureReason | null;
  cause: string | null;
  /** What it waits to be told, if its reason is `question`. */
  questions: string[];
  proof: Proof | null;
  /** What the person who accepted it said. */
  acceptedBecause: string | null;
  /** The number of the attempt that was accepted. */
  acceptedAttempt: number | null;
  /** The number of the attempt that stands for the task: the result's, the best candidate's, or the last. */
  decidingAttempt: number | null;
  /** Empty for a task of one try. */
  candidates: CandidateView[];
  supersededBy: string | null;
  /** The task whose result this one revises. If there is one, `diff` can show what changed since. */
  revises: string | null;
  /** The authors' and the reviewers', over all attempts. */
  usage: Usage | null;
  /** Of the attempt that stands for it, as are the mutants. */
  review: Review | null;
  mutants: Mutants | null;
  /** Over all attempts. */
  reviewCost: ReviewCost | null;
  /** The Summary of a task that completed without a change. */
  answer: string | null;
  branch: string | null;
  commit: string | null;
  attempts: AttemptView[];
}

/** JSON has no `undefined`, so these are `null` where an attempt lacks them. */
const optional = ['candidate', 'usage', 'review', 'reviewCost', 'mutants', 'diffstat', 'risk', 'waited'] as const;
type Optional = { [Key in (typeof optional)[number]]: NonNullable<Attempt[Key]> | null };

export interface AttemptView extends Pick<Attempt, 'number' | 'agent' | 'outcome' | 'findings'>, Optional {
  cause: string | null;
  ref: string | null;
  startedAt: string;
  endedAt: string | null;
}

/** Also makes sure that the branches and files that it names exist. */
export async function runView(
  project: Project,
  run: string | null,
  tasks: Task[],
  skipped: Skipped[] = [],
): Promise<RunView> {
  await materialize(project, tasks);
  return { schema: 1, run, skipped, tasks: tasks.map((task) => taskView(project, task)) };
}

/** Brings the tasks' branches, status files and handoffs in step with their records. */
export async function materialize(project: Project, tasks: Task[]): Promise<void> {
  await syncRefs(project, tasks);
  await syncFiles(project, tasks);
}

export function taskView({ repo }: Pick<Project, 'repo'>, task: Task): TaskView {
  return describeTask(task, filesOf(repo, task));
}

export function describeTask(task: TaskSummary, files: TaskFiles): TaskView {
  const { id, name, title, file, state, base, submittedAt, updatedAt } = task;
  const last = decidingAttempt(task);
  const completed = state.kind === 'completed' ? state : undefined;
  return {
    id,
    name,
    title,
    file,
    state: state.kind,
    step: state.kind === 'running' ? state.step : null,
    waiting: waitOf(task) ?? null,
    reason: state.kind === 'failed' ? state.reason : null,
    cause: state.kind === 'failed' ? state.cause : null,
    questions: questionsOf(task),
    proof: completed?.proof ?? null,
    acceptedBecause: completed?.acceptedBecause || null,
    acceptedAttempt: (completed?.proof === 'accepted' && last?.number) || null,
    decidingAttempt: last?.number ?? null,
    candidates: candidatesOf(task),
    supersededBy: task.supersededBy ?? null,
    revises: task.revises?.id ?? null,
    usage: totalUsage(task.attempts.flatMap(({ usage, reviewCost }) => [usage, reviewCost?.usage])) ?? null,
    review: last?.review ?? null,
    mutants: last?.mutants ?? null,
    reviewCost: totalCost(task.attempts.flatMap(({ reviewCost }) => reviewCost ?? [])),
    answer: answerOf(task) ?? null,
    base,
    branch: resultBranch(task) ?? null,
    commit: completed?.commit ?? null,
    ...files,
    submittedAt,
    updatedAt,
    attempts: task.attempts.map(describeAttempt),
  };
}

function describeAttempt(attempt: Attempt): AttemptView {
  const { number, agent, outcome, startedAt, findings, snapshot, endedAt = null } = attempt;
  const cause = outcome === 'running' || outcome === 'verified' ? null : causeOf(attempt);
  const facts = Object.fromEntries(optional.map((key) => [key, attempt[key] ?? null])) as Optional;
  return { number, agent, outcome, cause, ref: snapshot?.ref ?? null, ...facts, startedAt, endedAt, findings };
}

function totalCost(costs: ReviewCost[]): ReviewCost | null {
  const durationMs = costs.reduce((sum, cost) => sum + cost.durationMs, 0);
  return costs.length > 0 ? { durationMs, usage: totalUsage(costs.map(({ usage }) => usage)) } : null;
}
