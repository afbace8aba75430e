import { followToEnd, type Watching } from '../publish/follow.js';
import { type RunView, runView } from '../publish/views.js';
import { withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import { liveWorkers } from '../store/workers.js';
import { isSettled, type Task } from '../task/task.js';
import { endOverdue } from '../worker/overdue.js';

/** Resolves when the tasks have settled, and a run that they were the last of has ended. An abort only stops the waiting. */
export function wait(options: Selection & Watching = {}): Promise<RunView> {
  return withProject({ ...options, patient: true }, async (project) => {
    const { run, tasks } = await select(project, options.tasks);
    if (!tasks.every(isSettled) && (await liveWorkers(project.store)).length === 0) {
      project.notice('No worker is running. Start one with: swarm worker');
    }
    const watching = { ...options, onPoll: (open: Task[]) => endOverdue(project, open) };
    const ended = await followToEnd(project, { tasks, runs: tasks.map((task) => task.run) }, watching);
    options.signal?.throwIfAborted();
    const now = await project.store.getAll(ended.tasks.map(({ id }) => id));
    return { ...(await runView(project, run, now)), landing: ended.landing };
  });
}
