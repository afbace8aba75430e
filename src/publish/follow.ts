import { until } from '../store/changes.js';
import type { Project } from '../store/project.js';
import { dueRuns, isOpen, type RunLanding } from '../store/runs.js';
import { isSettled, type Task } from '../task/task.js';
import { finishInBackground } from '../worker/background.js';
import { receiveLanding } from './branches.js';
import { type TaskView, taskView } from './views.js';

/** How many unsettled tasks each poll reads, in turn, in case a message about one was missed. */
const readEachPoll = 20;

export interface Watching {
  /** Hears each task once, and again whenever it changes. */
  onChange?: (task: TaskView) => void;
  signal?: AbortSignal;
}

/** Follows tasks until all have settled, those left are stuck, or the signal aborts. Gives them as they last were. */
export async function follow(
  project: Project,
  tasks: Task[],
  { onChange, onPoll, signal }: Watching & { onPoll?: (open: Task[]) => Promise<unknown> },
  isStuck?: (open: Task[]) => boolean,
): Promise<Task[]> {
  const known = new Map(tasks.map((task) => [task.id, task]));
  const open = new Set(tasks.filter((task) => !isSettled(task)).map(({ id }) => id));
  for (const task of tasks) onChange?.(taskView(project, task));
  const changes = await project.changes();
  // At first all of them, since any may have changed before the subscription began.
  const toRead = new Set(open);
  let isPollDue = true;
  const stopListening = changes.listen((changed) => {
    isPollDue ||= changed === undefined;
    // Each goes to the back of `open`, so that the next poll takes others.
    for (const id of changed ? [changed] : [...open].slice(0, readEachPoll)) {
      if (!open.delete(id)) continue;
      open.add(id);
      toRead.add(id);
    }
  });
  const look = async (): Promise<boolean> => {
    const [ids, isPoll] = [[...toRead].filter((id) => open.has(id)), isPollDue];
    toRead.clear();
    isPollDue = false;
    for (const task of await project.store.getAll(ids)) {
      if (task.revision === known.get(task.id)?.revision) continue;
      known.set(task.id, task);
      if (isSettled(task)) open.delete(task.id);
      onChange?.(taskView(project, task));
    }
    if (open.size === 0 || !isPoll) return open.size === 0;
    const left = [...open].flatMap((id) => known.get(id) ?? []);
    await onPoll?.(left);
    return isStuck?.(left) === true;
  };
  await until(changes, look, signal, true).finally(stopListening);
  return [...known.values()];
}

/** As `follow`, and on to the end of the runs. A landing there may queue fixes, which are followed too. */
export async function followToEnd(
  project: Project,
  { tasks, runs }: { tasks: Task[]; runs: string[] },
  watching: Parameters<typeof follow>[2],
  isStuck?: (open: Task[]) => boolean,
): Promise<{ tasks: Task[]; landing?: RunLanding }> {
  const { store } = project;
  const idsInRuns = async (): Promise<string[]> =>
    (await Promise.all([...new Set(runs)].map((run) => store.idsInRun(run)))).flat();
  const known = new Set(await idsInRuns());
  const seen: Task[] = [];
  for (let next = tasks; ; ) {
    seen.push(...(await follow(project, next, watching, isStuck)));
    if (!watching.signal?.aborted) await finishInBackground(project);
    const landing = await awaitRunEnds(project, runs, watching.signal);
    if (watching.signal?.aborted || !seen.every(isSettled)) return { tasks: seen, landing };
    next = (await store.getAll((await idsInRuns()).filter((id) => !known.has(id)))).filter(({ fix }) => fix);
    if (next.length === 0) return { tasks: seen, landing };
    for (const { id } of next) known.add(id);
  }
}

/** Waits for the end of those runs whose tasks have all settled, and gives the first landing among them. */
async function awaitRunEnds(project: Project, runs: string[], signal?: AbortSignal): Promise<RunLanding | undefined> {
  const { store } = project;
  const wanted = new Set(runs);
  await until(await project.changes(), async () => !(await dueRuns(store)).some(({ run }) => wanted.has(run)), signal);
  for (const run of signal?.aborted ? [] : wanted) {
    const landing = !(await isOpen(store, run)) && (await receiveLanding(project, run));
    if (landing) return landing;
  }
  return undefined;
}
