import { rescue } from '../attempt/rescue.js';
import { SwarmError } from '../error/swarm-error.js';
import { follow } from '../publish/follow.js';
import { withPublisher } from '../publish/publisher.js';
import { type RunView, runView } from '../publish/views.js';
import { withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import { isAlive } from '../store/workers.js';
import { isBlocked, isSettled, type Task } from '../task/task.js';
import * as transitions from '../task/transitions.js';

const patienceMs = 10_000;

/** Ends tasks as `cancelled`, and keeps their work. `all` takes every unsettled task. */
export async function cancel(options: Selection & { all?: boolean }): Promise<RunView> {
  const hint = 'Or cancel every unsettled task with --all';
  if (!options.all && !options.tasks?.length)
    throw new SwarmError('input', { message: 'Name the tasks to cancel', hint });
  return withProject(options, async (project) => {
    const { store } = project;
    const { run, tasks } = await select(project, options.tasks);
    const chosen = options.all ? tasks.filter((task) => !isSettled(task)) : tasks;
    for (const task of chosen.filter((one) => isSettled(one) && !isBlocked(one)))
      project.notice(`${task.id} had already ${task.state.kind}`);

    const current = (): Promise<Task[]> => store.getAll(chosen.map(({ id }) => id));
    return withPublisher(project, async (publisher) => {
      // Queued ones first, or each cancelled agent would make room for the next task.
      for (const { id } of chosen.toSorted((a, b) => a.state.kind.localeCompare(b.state.kind))) {
        await publisher.record(id, transitions.cancel);
      }
      for (const task of await current()) {
        const isOrphan = task.state.kind === 'running' && !(await isAlive(store, task.state.owner.worker));
        if (isOrphan) await rescue(publisher, task, 'cancel');
      }
      const answered = await follow(project, await current(), { signal: AbortSignal.timeout(patienceMs) });
      for (const task of answered) await rescue(publisher, task, 'cancel');
      return runView(project, run, await current());
    });
  });
}
