import { messageOf } from '../error/swarm-error.js';
import { withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import { isSettled } from '../task/task.js';
import { cleanTask, deleteRefs, mergedLandBranches, readRefState } from '../worker/clean-tasks.js';
import { abandonedWorktrees, salvage } from '../worktree/abandoned.js';

export interface CleanOptions extends Selection {
  /** Also remove work that has not landed. */
  force?: boolean;
  dryRun?: boolean;
}

export interface Cleaned {
  schema: 1;
  /** `id` is a task's, the path of a worktree, or the ref of a land branch. */
  removed: { id: string; what: string }[];
  kept: { id: string; why: string }[];
}

/**
 * Removes dead workers' worktrees once they are saved, and the branch, snapshots and logs of landed tasks.
 * Records stay, so that a finished task file is still not run again. With no task named, it looks at all.
 */
export function clean(options: CleanOptions = {}): Promise<Cleaned> {
  return withProject(options, async (project) => {
    const { store, repo } = project;
    const cleaned: Cleaned = { schema: 1, removed: [], kept: [] };
    const note = async (id: string, step: Promise<{ what?: string; why?: string }>): Promise<void> => {
      const { what, why } = await step.catch((error) => ({ what: undefined, why: messageOf(error) }));
      if (what) cleaned.removed.push({ id, what });
      if (why) cleaned.kept.push({ id, why });
    };
    const named = options.tasks?.length ? (await select(project, options.tasks)).tasks : undefined;
    const remove = (id: string, what: string, step: () => Promise<void>): Promise<void> =>
      note(id, options.dryRun ? Promise.resolve({ what }) : step().then(() => ({ what })));
    for (const path of named ? [] : await abandonedWorktrees(repo)) {
      await remove(path, 'a dead worker’s worktree', () => salvage(repo, path, options.force));
    }
    const tasks = named ?? (await store.getAll(await store.allIds()));
    const refState = await readRefState(project, tasks.filter(isSettled));
    for (const task of tasks) {
      if (isSettled(task)) await note(task.id, cleanTask(project, task, refState, options));
      else if (named) cleaned.kept.push({ id: task.id, why: `it is ${task.state.kind}; cancel it first` });
    }
    for (const ref of named ? [] : await mergedLandBranches(project, refState)) {
      await remove(ref, 'a land branch that was merged', () => deleteRefs(repo, [ref], refState));
    }
    return cleaned;
  });
}
