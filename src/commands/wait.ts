import { awaitRunEnds, follow, type Watching } from '../publish/follow.js';
import { type RunView, runView } from '../publish/views.js';
import { withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import { liveWorkers } from '../store/workers.js';
import { isSettled } from '../task/task.js';
import { finishInBackground } from '../worker/background.js';
import { endOverdue } from '../worker/overdue.js';

/** Resolves when the tasks have settled, and a run that they were the last of has ended. An abort only stops the waiting. */
export function wait(options: Selection & Watching = {}): Promise<RunView> {
  return withProject({ ...options, patient: true }, async (project) => {
    const { run, tasks } = await select(project, options.tasks);
    if (!tasks.every(isSettled) && (await liveWorkers(project.store)).length === 0) {
      project.notice('No worker is running. Start one with: swarm worker');
    }
    const ended = await follow(project, tasks, { ...options, onPoll: (open) => endOverdue(project, open) });
    options.signal?.throwIfAborted();
    await finishInBackground(project);
    const runs = ended.map((task) => task.run);
    const view = await runView(project, run, ended);
    const landing = await awaitRunEnds(project, runs, options.signal);
    options.signal?.throwIfAborted();
    return { ...view, landing };
  });
}
