import type { Task } from '../task/task.js';
import { findTask } from './find-task.js';
import type { Project, ProjectOptions } from './project.js';

export interface Selection extends ProjectOptions {
  /** Ids, names or unique prefixes. Default: the latest run, and anything unsettled. */
  tasks?: string[];
}

export async function select(
  { store }: Pick<Project, 'store'>,
  names: string[] = [],
): Promise<{ run: string | null; tasks: Task[] }> {
  if (names.length > 0) {
    const found = await Promise.all(names.map((name) => findTask(store, name)));
    const tasks = [...new Map(found.map((task) => [task.id, task])).values()];
    return { run: tasks[0]?.run ?? null, tasks };
  }
  const [{ run, ids }, unsettled] = await Promise.all([store.latestRun(), store.unsettledIds()]);
  return { run, tasks: await store.getAll([...new Set([...ids, ...unsettled])]) };
}
