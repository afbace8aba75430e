import { join } from 'node:path';
import type { WorkerContext } from '../attempt/attempt.js';
import { rescue } from '../attempt/rescue.js';
import { withLock } from '../process/lock.js';
import { stayAwake } from '../process/stay-awake.js';
import type { Project } from '../store/project.js';
import { noteSeen } from '../store/workers.js';
import { currentAttempt, type Task, waitOf } from '../task/task.js';
import { abandonedWorktrees, isAbandoned, salvage } from '../worktree/abandoned.js';
import { stateFolder } from '../worktree/places.js';
import { applyRetention } from './clean-tasks.js';
import { type Consumer, countJobs, enqueue } from './queue.js';
import { wakeParked } from './turn.js';

/** A worker's periodic work: wakes parked tasks, rescues dead workers' tasks, puts back lost jobs and cleans old tasks. */
export function startUpkeep(project: Project, worker: WorkerContext, concurrency: number): Consumer {
  const { store } = project;
  const known = new Map<string, Promise<Task>>();
  const waking = chore(worker, async () => {
    const ids = await store.idsIn('parked');
    for (const id of ids) if (!known.has(id)) known.set(id, store.get(id));
    await wakeParked(project, worker, await Promise.all(ids.map((id) => known.get(id) ?? store.get(id))), concurrency);
  });
  const stopListening = worker.changes.listen((id, state) => {
    if (id !== undefined) known.delete(id);
    // Most changes are steps of a running task, which free no other task.
    if (state !== 'running') waking.soon();
  });

  let letSleep: (() => void) | undefined;
  const reconciling = chore(worker, async () => {
    // A change may have gone unheard while the connection was down.
    known.clear();
    await reconcile(project, worker);
  });
  const rescuing = chore(worker, async () => {
    await rescueAbandoned(worker);
    const running = await store.count('running');
    if (running > 0) await noteSeen(store, worker.workerId);
    const soon = running > 0 || (await Promise.all(known.values())).some((task) => waitOf(task)?.until);
    if (soon) letSleep ??= stayAwake();
    else letSleep = void letSleep?.();
  });
  const cleaning = chore(worker, () => applyRetention(project));
  const schedule = new Map([
    [rescuing, 2000],
    [reconciling, 5000],
    [cleaning, 60 * 60_000],
  ]);
  const timers = [...schedule].map(([{ soon }, everyMs]) => setInterval(soon, everyMs));
  const chores = [waking, ...schedule.keys()];
  for (const { soon } of chores) soon();

  const close = async (): Promise<void> => {
    stopListening();
    for (const timer of timers) clearInterval(timer);
    await Promise.all(chores.map(({ done }) => done()));
    letSleep?.();
  };
  return { close };
}

/** Runs never overlap, and any number of calls during one lead to one more. */
function chore({ onError }: WorkerContext, work: () => Promise<void>): { soon(): void; done(): Promise<void> } {
  let last = Promise.resolve();
  let due = false;
  const run = (): Promise<void> => {
    due = false;
    return work().catch(onError);
  };
  return {
    soon: () => {
      if (!due) last = last.then(run);
      due = true;
    },
    done: () => last,
  };
}

/** A dead worker of this clone is noticed here, sooner than its jobs' locks run out. */
async function rescueAbandoned(worker: WorkerContext): Promise<void> {
  const { repo, store } = worker;
  const isStranded = (task: Task): boolean =>
    task.state.kind === 'running' &&
    currentAttempt(task).clone === repo.clone &&
    isAbandoned(repo, currentAttempt(task).worktree);
  // The disk is asked first: on a shared Redis, every worker would otherwise keep reading every running task.
  const worktrees = await abandonedWorktrees(repo);
  if (worktrees.length === 0) return;
  await withLock(join(stateFolder(repo), 'salvage'), async () => {
    const stranded = (await store.tasksIn('running')).filter(isStranded);
    await Promise.all(stranded.map((task) => rescue(worker, task, worker.workerId)));
    // One that cannot be saved stays, and `swarm clean` says why.
    for (const path of worktrees) await salvage(repo, path).catch(() => {});
  });
}

/** A process can die between a write to the store and what follows from it. This makes up for that. */
async function reconcile({ store }: Project, worker: WorkerContext): Promise<void> {
  const [unsettled, parked, jobs] = await Promise.all([
    store.count('unsettled'),
    store.count('parked'),
    countJobs(store),
  ]);
  // Jobs of cancelled tasks count too and can hide a missing one, so with none waiting, every task is looked at.
  if (jobs.waiting === 0 || jobs.waiting + jobs.active < unsettled - parked) {
    const waiting = new Set(await store.idsIn('parked'));
    await enqueue(store, await store.getAll((await store.idsIn('unsettled')).filter((id) => !waiting.has(id))));
  }
  for (const task of await store.tasksIn('unpublished')) await worker.publish(task);
}
