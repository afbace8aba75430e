import { requireReplaceable } from '../commands/accept.js';
import type { ReportTask } from '../commands/report.js';
import { hasResult } from '../land/landing.js';
import { currentHolds } from '../land/last-landing.js';
import type { Project } from '../store/project.js';
import { revisionOf, successorOf } from '../store/successors.js';
import type { TaskStore } from '../store/task-store.js';
import type { Attempt } from '../task/attempt.js';
import { changedSomething, isSettled, latestWork, type Task } from '../task/task.js';

export type Action = 'land' | 'redo' | 'answer' | 'retry' | 'revise' | 'take' | 'accept' | 'cancel' | 'drop';

/** The actions that can work on a task as it stands. */
export async function actionsOn(project: Project, task: Task, row: ReportTask): Promise<Action[]> {
  if (!isSettled(task)) return ['cancel'];
  const offers = await (task.state.kind === 'completed' ? onResult : onFailure)(project, task, row);
  return (Object.keys(offers) as Action[]).filter((action) => offers[action]);
}

export function isAcceptable({ snapshot, diffstat }: Attempt): boolean {
  return snapshot !== undefined && diffstat?.files !== 0;
}

/** Those of these tasks that build on work that has failed or was dropped, and so cannot land. */
export async function strandedAmong(store: TaskStore, ids: string[]): Promise<string[]> {
  const known = new Map<string, boolean>();
  const isStranded = async ({ id, needs }: Task): Promise<boolean> => {
    if (known.has(id)) return known.get(id) === true;
    known.set(id, false);
    for (const named of await store.getAll(needs)) {
      const need = await successorOf(store, named);
      const isMissed = isLost(need) && (need.state.kind === 'failed' || changedSomething(need));
      if (isMissed || (need.cleaned !== 'landed' && (await isStranded(need)))) known.set(id, true);
    }
    return known.get(id) === true;
  };
  for (const task of await store.getAll(ids)) await isStranded(task);
  return ids.filter((id) => known.get(id));
}

type Offers = Partial<Record<Action, boolean>>;

async function onResult(project: Project, task: Task, { candidates, landed }: ReportTask): Promise<Offers> {
  const { store } = project;
  const isReplaceable =
    candidates.length > 1 &&
    hasResult(task) &&
    (await requireReplaceable(project, task).then(
      () => true,
      () => false,
    ));
  const isOpen = hasResult(task) && !landed && changedSomething(task);
  const hold = (await currentHolds(store, [task])).get(task.id);
  const isStranded = (await strandedAmong(store, [task.id])).length > 0;
  const revision = await revisionOf(store, task);
  const isRevised = revision !== undefined && revision.state.kind !== 'failed' && revision.cleaned !== 'dropped';
  const isBeingFixed = hold?.fix !== undefined && hold.fix.state !== 'failed';
  return {
    // Alone, a held task would not meet the one that it clashes with.
    land: isOpen && !hold && !isStranded,
    redo: isOpen && hold?.obstacle === 'fixable' && !hold.fix && !hold.inLine && !isStranded && !isRevised,
    revise: !task.supersededBy && !isLost(task) && !isStranded && !isRevised && !isBeingFixed,
    take: isReplaceable,
    accept: isReplaceable,
    drop: isOpen,
  };
}

async function onFailure(
  { store }: Project,
  task: Task,
  { questions, standing, candidates }: ReportTask,
): Promise<Offers> {
  const canStart = !(await store.getAll(task.needs)).some(isLost);
  return {
    answer: canStart && questions.length > 0,
    retry: canStart && questions.length === 0,
    take: !task.cleaned && candidates.some(({ verified }) => verified),
    accept: task.attempts.some(isAcceptable),
    drop: !task.cleaned && (standing !== 'closed' || latestWork(task) !== undefined),
  };
}

/** Nothing can build on it. */
function isLost({ state, cleaned }: Task): boolean {
  return state.kind === 'failed' || cleaned === 'dropped';
}
