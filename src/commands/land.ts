import type { LandSettings } from '../land/context.js';
import { fixHeld } from '../land/fix-held.js';
import { landTasks } from '../land/land-tasks.js';
import { hasResult, type Landing } from '../land/landing.js';
import { type Choice, chooseAmong, chooseNamed } from '../land/selection.js';
import { type Project, type ProjectOptions, withProject } from '../store/project.js';
import { select } from '../store/select.js';
import type { Task } from '../task/task.js';

export interface LandOptions extends ProjectOptions, LandSettings {
  /** Ids, names or unique prefixes. Default: every task that is ready and has not landed. */
  tasks?: string[];
}

/**
 * Builds a new branch on the target's tip from the tasks that pass together. It moves no branch and no checkout.
 *
 * `land({ tasks: [id], fix: true })`, which is `swarm land --fix <id>`, only queues a fix if a landing has held that task
 * (its standing is `held`). The fix starts on that landing's tip. No check runs, no branch is made or replaced, and no
 * landing follows. The result has `branch: null`, and the fix's id in `held[].fix`, or else `whyNoFix`. A second call
 * gives the same fix. For a task that is held for its needs, those are in `held` too, and get the fixes.
 */
export function land(options: LandOptions = {}): Promise<Landing> {
  return withProject({ ...options, patient: true }, async (project) => {
    const { repo, store } = project;
    const { tasks: names = [], onto, fix, pr, all = true } = options;
    const named = (): Promise<Task[]> => resultsNamed(project, names);
    const choose = async (): Promise<Choice> =>
      names.length > 0
        ? chooseNamed(repo, await named(), onto)
        : chooseAmong(repo, await store.getAll(await store.allIds()), onto);
    const onlyFixes = names.length > 0 && fix && !pr && (await fixHeld(project, await named(), options));
    return onlyFixes || landTasks(project, { ...options, byName: names.length > 0 && all, choose });
  });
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
