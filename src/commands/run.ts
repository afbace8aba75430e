import { followToEnd, type Watching } from '../publish/follow.js';
import { materialize, type RunView, runView, taskView } from '../publish/views.js';
import { addRun } from '../sources/add-run.js';
import { prepare, type SubmitOptions } from '../sources/prepare.js';
import { type Project, withProject } from '../store/project.js';
import { dueRuns } from '../store/runs.js';
import { examineSharedRedis } from '../store/shared-server.js';
import { isSettled, type Task, waitOf } from '../task/task.js';
import { unpark } from '../task/transitions.js';
import { ensureWorker } from '../worker/background.js';
import { enqueue } from '../worker/queue.js';
import { serve } from '../worker/serve.js';

/** Submits, works in this process, and resolves when the tasks have settled, or can go on only after `resume`. An abort hands running tasks back. */
export async function run(options: SubmitOptions & Watching): Promise<RunView> {
  const prepared = await prepare(options, true);
  const concurrency = options.concurrency ?? prepared.config.concurrency;
  return withProject({ ...options, repo: prepared.repo, project: prepared.project, patient: true }, async (project) => {
    // Before anything is queued. The worker gives the warnings.
    await examineSharedRedis(project.connection);
    const { run, tasks, skipped, pending } = await addRun(project, prepared);
    // What an interrupted run left is taken up again.
    const fixes = tasks.length > 0 ? [] : (await project.store.tasksIn('unsettled')).filter(({ fix }) => fix);
    const mine = [...tasks, ...(await unparked(project, [...pending, ...fixes]))];
    const runs = [...mine, ...(await dueRuns(project.store))].map((each) => each.run);
    if (runs.length === 0) return runView(project, run, [], skipped);
    await materialize(project, mine);

    const serving = await serve(project, { concurrency, background: false, signal: options.signal });
    const following = followToEnd(project, { tasks: mine, runs }, { ...options, signal: serving?.stopping }, isStuck);
    const { tasks: seen, landing } = await following.finally(() => serving?.close());
    const ended = await project.store.getAll(seen.map(({ id }) => id));
    for (const [index, task] of ended.entries()) {
      if (task.revision !== seen[index]?.revision) options.onChange?.(taskView(project, task));
    }
    // A submit that saw this worker has started none of its own.
    const mayGoOn = ended.every(isSettled) && !serving?.stopping.aborted;
    if (mayGoOn && project.connection.embedded) await ensureWorker(project, concurrency);
    return { ...(await runView(project, run ?? mine[0]?.run ?? null, ended, skipped)), landing };
  });
}

/** Whether all that is left waits for a login or a quota, itself or through what it needs. */
function isStuck(open: Task[]): boolean {
  const ids = new Set(open.map(({ id }) => id));
  const isHeld = (task: Task): boolean => waitOf(task)?.on === 'login' || waitOf(task)?.on === 'quota';
  const follows = (task: Task): boolean => waitOf(task)?.on === 'needs' && task.needs.some((id) => ids.has(id));
  return open.some(isHeld) && open.every((task) => isHeld(task) || follows(task));
}

/** Has an earlier run's waiting tasks looked at again, or a login that has been mended since would count as stuck. */
async function unparked({ store }: Project, tasks: Task[]): Promise<Task[]> {
  const queued = await Promise.all(tasks.map(async (task) => (await store.update(task.id, unpark)) ?? task));
  await enqueue(store, queued);
  return queued;
}
