import { requireTools } from '../attempt/required-tools.js';
import { SwarmError } from '../error/swarm-error.js';
import { findCommit } from '../git/refs.js';
import type { Completed } from '../land/landing.js';
import { withPublisher } from '../publish/publisher.js';
import { type RunView, runView } from '../publish/views.js';
import { queueRun } from '../sources/add-run.js';
import { planRevision } from '../sources/revision.js';
import { type Project, withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import type { Submission } from '../store/task-store.js';
import { checkoutFor } from '../task/origin.js';
import { howToRunAnew } from '../task/resubmission.js';
import { answerCommand, branchName, isBlocked, questionsOf, type Task } from '../task/task.js';
import * as transitions from '../task/transitions.js';
import { ensureWorker } from '../worker/background.js';
import { endOverdue } from '../worker/overdue.js';
import { reviveDependents } from '../worker/settled.js';

const longestNote = 100_000;

export interface RetryOptions extends Selection {
  /** For the author and the reviewer: a hint, the answer to a question, or the change to make to a result. */
  note?: string;
  /** False: start no background worker. */
  start?: boolean;
  concurrency?: number;
  /** Sees each task before any is queued, and may throw to refuse them all. */
  vet?(task: Task): Promise<void>;
}

/**
 * Gives failed tasks a fresh set of attempts, from their last snapshot, and revives those that they blocked. With a
 * note, it also answers a question, and queues a revision of a completed task. With none named: the latest run's failures.
 */
export function retry(options: RetryOptions = {}): Promise<RunView> {
  return withProject(options, async (project) => {
    const { repo, connection } = project;
    const note = readNote(project, options.note);
    const { run, tasks: selected } = await select(project, options.tasks);
    const tasks = await endOverdue(project, selected);
    const chosen = options.tasks?.length ? await meant(project, tasks, note) : await failuresAmong(project, tasks);
    const start = options.start ?? true;
    const failed: Task[] = [];
    const revisions: Submission[] = [];
    for (const task of chosen) {
      await options.vet?.(task);
      if (task.state.kind === 'completed' && note) revisions.push(await planRevision(project, task as Completed, note));
      else failed.push(await requireRetriable(project, task, note));
      if (start && connection.embedded) await requireTools(task.settings, checkoutFor(repo, task.origin));
    }
    if (revisions.length > 0 && !(await queueRun(project, revisions)))
      throw new SwarmError('input', { message: 'Another revision got in first', hint: 'See it with: swarm status' });
    const queued = await withPublisher(project, async (publisher) => {
      // Blocked tasks last, or a worker could block one again before its need is back on the queue.
      const inOrder = failed.toSorted((a, b) => Number(isBlocked(a)) - Number(isBlocked(b)));
      const retried: Task[] = [];
      for (const { id } of inOrder) {
        const task = await publisher.record(id, transitions.retry(note));
        if (task) retried.push(task, ...(await reviveDependents(publisher, [task])));
      }
      return retried;
    });
    const view = await runView(project, run, [...revisions.map(({ task }) => task), ...queued]);
    if (start) await ensureWorker(project, options.concurrency);
    return view;
  });
}

function readNote({ redact }: Project, note = ''): string | undefined {
  if (note.length > longestNote)
    throw new SwarmError('input', { message: `The note is longer than ${longestNote} characters` });
  return redact(note.replace(/\r\n?/g, '\n').trim()) || undefined;
}

/** A name finds its latest task. If that is a failed revision that was dropped, a note is meant for the result. */
async function meant({ store }: Project, tasks: Task[], note: string | undefined): Promise<Task[]> {
  const ids = tasks.map(({ id, state, cleaned, revises }) =>
    note && revises && cleaned && state.kind === 'failed' ? revises.id : id,
  );
  return store.getAll([...new Set(ids)]);
}

async function failuresAmong(project: Project, tasks: Task[]): Promise<Task[]> {
  const failures: Task[] = [];
  for (const task of tasks) {
    if (questionsOf(task).length > 0) project.notice(`${task.name} waits for your answer: ${answerCommand(task)}`);
    else if (task.state.kind === 'failed' && !(await overtakenBy(project, task))) failures.push(task);
  }
  return failures;
}

/** The task that has since superseded the result that this one revises or fixes. */
async function overtakenBy({ store }: Project, { id, revises, fix, replaces }: Task): Promise<string | undefined> {
  const old = fix ? replaces : revises?.id;
  const by = old && (await store.get(old)).supersededBy;
  return by === id ? undefined : by;
}

async function requireRetriable(project: Project, task: Task, note: string | undefined): Promise<Task> {
  const { id, state, file } = task;
  const refuse = (message: string, hint?: string): never => {
    throw new SwarmError('input', { message, hint });
  };
  if (state.kind === 'completed') {
    const hint = `To revise it: swarm retry ${id} -m "what to change". ${howToRunAnew(file)}`;
    refuse(`${id} is completed, and a revision needs a note that says what to change`, hint);
  }
  if (state.kind !== 'failed') refuse(`${id} is ${state.kind}, and only a task that has ended can be retried`);
  if (!note && questionsOf(task).length > 0)
    refuse(`${id} has asked a question, and needs an answer to go on`, `Give it: ${answerCommand(task)}`);
  const newer = await overtakenBy(project, task);
  if (newer) refuse(`${id} is for a result whose place ${newer} has taken`, `Revise ${newer} instead`);
  const branch = branchName(task);
  if (await findCommit(project.repo, `refs/heads/${branch}`))
    refuse(`The branch ${branch} is in the way of a new result, and swarm moves no branch`, 'Rename or delete it');
  return task;
}
