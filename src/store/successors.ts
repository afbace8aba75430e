import { pathOf } from '../task/resubmission.js';
import type { Task } from '../task/task.js';
import type { TaskStore } from './task-store.js';

/** A revision has no file to take a fingerprint of, so it is stored under the task that it revises. */
export function revisionFingerprint(id: string): string {
  return `revision:${id}`;
}

/** The latest revision of a task's result, in whatever state it is. */
export async function revisionOf(store: TaskStore, { id, state }: Task): Promise<Task | undefined> {
  return state.kind === 'completed' ? store.lastSubmittedAs(revisionFingerprint(id)) : undefined;
}

/** The task itself, or the last of the revisions that have taken its place. */
export async function asRevised(store: TaskStore, task: Task): Promise<Task> {
  // A revision completes a moment before it is written into the task that it supersedes.
  const next = task.supersededBy ? await store.get(task.supersededBy) : await revisionOf(store, task);
  const stands = next?.state.kind === 'completed' && (next.cleaned !== 'dropped' || task.supersededBy === next.id);
  return stands && next.revises && next.replaces ? asRevised(store, next) : task;
}

/** The task itself, or the last of those that have superseded it. */
export async function successorOf(store: TaskStore, task: Task): Promise<Task> {
  return task.supersededBy ? successorOf(store, await store.get(task.supersededBy)) : task;
}

/** The result that a revision or fix has superseded, and that would stand again without it. Dropped ones are passed over. */
export async function predecessorOf(store: TaskStore, task: Task): Promise<Task | undefined> {
  if (!task.replaces || !(task.revises || task.fix)) return undefined;
  let earlier = await store.get(task.replaces);
  while (earlier.supersededBy && earlier.supersededBy !== task.id) earlier = await store.get(earlier.supersededBy);
  if (earlier.supersededBy !== task.id) return undefined;
  return earlier.cleaned === 'dropped' ? predecessorOf(store, earlier) : earlier;
}

/** The later task that a failed one's file was submitted as. For a failed revision, only another revision counts. */
export async function laterCopyOf(store: TaskStore, task: Task): Promise<string | undefined> {
  const id = task.state.kind === 'failed' ? await store.latestNamed(task.name) : null;
  if (id === null || id === task.id) return undefined;
  const later = await store.get(id);
  const isSameFile = pathOf(later.file, later.origin.checkout) === pathOf(task.file, task.origin.checkout);
  return isSameFile && (!task.revises || later.revises) ? id : undefined;
}

/** The tasks of any run that wait for an answer. */
export async function openQuestions(store: TaskStore): Promise<string[]> {
  const asking = await store.tasksIn('asking');
  const copies = await Promise.all(asking.map((task) => laterCopyOf(store, task)));
  return asking.filter((_, at) => !copies[at]).map(({ id }) => id);
}
