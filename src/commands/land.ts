import { type LandSettings, landChosen } from '../land/land-tasks.js';
import { hasResult, type Landing } from '../land/landing.js';
import { chooseAmong, chooseNamed } from '../land/selection.js';
import { type Project, type ProjectOptions, withProject } from '../store/project.js';
import { select } from '../store/select.js';
import type { Task } from '../task/task.js';

export interface LandOptions extends ProjectOptions, LandSettings {
  /** Ids, names or unique prefixes. Default: every task that is ready and has not landed. */
  tasks?: string[];
}

/** Builds a new branch on the target's tip from the tasks that pass together. It moves no branch and no checkout. */
export function land(options: LandOptions = {}): Promise<Landing> {
  return withProject({ ...options, patient: true }, (project) =>
    landChosen(project, { ...options, all: options.all || Boolean(options.tasks?.length) }, async () => {
      const { repo, store } = project;
      return options.tasks?.length
        ? chooseNamed(repo, await resultsNamed(project, options.tasks), options.onto)
        : chooseAmong(repo, await store.getAll(await store.allIds()), options.onto);
    }),
  );
}

/** A name finds its latest task, which may be an unfinished or failed replacement for the result that is meant. */
async function resultsNamed(project: Project, names: string[]): Promise<Task[]> {
  const meant = new Map<string, Task>();
  for (const found of (await select(project, names)).tasks) {
    const standsIn = found.state.kind !== 'completed' && !names.includes(found.id);
    const replaced = standsIn && found.replaces ? await project.store.get(found.replaces) : undefined;
    const task = replaced && hasResult(replaced) ? replaced : found;
    meant.set(task.id, task);
  }
  return [...meant.values()];
}
