import { type Problem, SwarmError } from '../error/swarm-error.js';
import { checkoutOf } from '../git/branches.js';
import { landedAmong } from '../land/landed.js';
import { hasResult } from '../land/landing.js';
import { reinstateEarlier } from '../publish/publisher.js';
import { type Project, type ProjectOptions, withProject } from '../store/project.js';
import { select } from '../store/select.js';
import { branchName, isSettled, type Task } from '../task/task.js';
import { cleanTask, commitOf, readRefState } from '../worker/clean-tasks.js';

export interface DropOptions extends ProjectOptions {
  /** Ids, names or unique prefixes. */
  tasks: string[];
}

export interface Dropped {
  schema: 1;
  /** `commit` held the work, and git keeps it until it prunes. `landed`: the work stays in the branch that has it. */
  dropped: {
    id: string;
    commit: string | null;
    landed: boolean;
    /** Its branch had commits that swarm did not make. */
    edited: boolean;
  }[];
  /** The results that a dropped revision or fix had superseded, and that stand again. */
  reinstated: string[];
  /** The tasks that build on dropped work, and so cannot start or land. */
  stranded: string[];
}

/** Discards the work of settled tasks. If one of them cannot be dropped, none is. */
export function drop(options: DropOptions): Promise<Dropped> {
  if (options.tasks.length === 0) return Promise.reject(new SwarmError('input', { message: 'Name a task to drop' }));
  return withProject(options, async (project) => {
    const { tasks } = await select(project, options.tasks);
    const problems = (await Promise.all(tasks.map((task) => obstacles(project, task)))).flat();
    if (problems.length > 0) throw new SwarmError('input', ...problems);

    const refState = await readRefState(project, tasks);
    const { landed } = refState;
    const dropped: Dropped['dropped'] = [];
    for (const task of tasks) {
      const { why } = await cleanTask(project, task, refState, { force: true });
      if (why) throw new SwarmError('input', { message: `${task.id} was not dropped: ${why}` });
      const commit = commitOf(task, refState) ?? null;
      const hasBranch = refState.refs.has(`refs/heads/${branchName(task)}`);
      const edited = task.state.kind === 'completed' && hasBranch && commit !== task.state.commit;
      dropped.push({ id: task.id, commit, landed: landed.has(task.id), edited });
    }
    const lost = tasks.filter(({ id, supersededBy }) => !landed.has(id) && !supersededBy);
    const reinstated: string[] = [];
    for (const task of lost) {
      const back = await reinstateEarlier(project, task);
      if (back === undefined) continue;
      await project.store.handBackName(task, back);
      reinstated.push(back.id);
    }
    return { schema: 1, dropped, reinstated, stranded: (await strandedBy(project, lost)).map(({ id }) => id) };
  });
}

async function obstacles({ repo }: Project, task: Task): Promise<Problem[]> {
  const { id, state } = task;
  if (!isSettled(task)) return [{ message: `${id} is ${state.kind}`, hint: `Cancel it first: swarm cancel ${id}` }];
  const checkedOut = await checkoutOf(repo, branchName(task));
  return checkedOut ? [{ message: `The branch of ${id} is checked out`, hint: 'Switch to another one first' }] : [];
}

/** The tasks that could neither start nor land without these. */
export async function strandedBy({ repo, store }: Project, lost: Task[]): Promise<Task[]> {
  const reached = new Map(lost.map((task) => [task.id, task]));
  for (const id of reached.keys()) {
    for (const dependent of await store.dependentsOf(id)) reached.set(dependent.id, dependent);
  }
  const open = [...reached.values()].slice(lost.length).filter((task) => !isSettled(task) || hasResult(task));
  const landed = await landedAmong(repo, open);
  return open.filter(({ id }) => !landed.has(id));
}
