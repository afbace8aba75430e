import { type Changes, until } from '../store/changes.js';
import type { Project } from '../store/project.js';
import { isSettled, type Task } from '../task/task.js';
import { type TaskView, taskView } from './views.js';

export interface Watching {
  /** Hears each task once, and again whenever it changes. */
  onChange?: (task: TaskView) => void;
  signal?: AbortSignal;
}

/** Follows tasks until they have all settled, the rest `isStuck` or the signal aborts, and gives them as they last were. */
export async function follow(
  project: Project,
  changes: Changes,
  tasks: Task[],
  { onChange, onPoll, signal }: Watching & { onPoll?: (open: Task[]) => Promise<unknown> },
  isStuck?: (open: Task[]) => boolean,
): Promise<Task[]> {
  const known = new Map(tasks.map((task) => [task.id, task]));
  const open = new Set(tasks.filter((task) => !isSettled(task)).map(({ id }) => id));
  for (const task of tasks) onChange?.(taskView(project, task));
  const look = async (changed: Set<string> | 'any'): Promise<boolean> => {
    const ids =
      changed === 'any' ? await mayHaveChanged(project, open, known) : [...changed].filter((id) => open.has(id));
    for (const task of await project.store.getAll(ids)) {
      if (task.revision === known.get(task.id)?.revision) continue;
      known.set(task.id, task);
      if (isSettled(task)) open.delete(task.id);
      onChange?.(taskView(project, task));
    }
    if (open.size === 0 || changed !== 'any') return open.size === 0;
    const left = [...open].flatMap((id) => known.get(id) ?? []);
    await onPoll?.(left);
    return isStuck?.(left) === true;
  };
  await until(changes, look, signal);
  return [...known.values()];
}

/** Without reading thousands of queued records every second. */
async function mayHaveChanged({ store }: Project, open: Set<string>, known: Map<string, Task>): Promise<string[]> {
  const unsettled = new Set(await store.unsettledIds());
  return [...open].filter((id, index) => index < 200 || !unsettled.has(id) || known.get(id)?.state.kind === 'running');
}
