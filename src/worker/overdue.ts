import type { Project } from '../store/project.js';
import { liveWorkers } from '../store/workers.js';
import { pastDeadline } from '../task/admission.js';
import type { Task } from '../task/task.js';
import { refuse, unlessChanged } from '../task/transitions.js';

/** Ends the queued tasks that are past their deadline, if no worker is alive to do it. Returns all the tasks, up to date. */
export async function endOverdue(project: Project, tasks: Task[]): Promise<Task[]> {
  const overdue = tasks.flatMap((task) => {
    const cause = task.state.kind === 'queued' && pastDeadline(task, Date.now());
    return cause ? [{ task, cause }] : [];
  });
  if (overdue.length === 0 || (await liveWorkers(project.store)).length > 0) return tasks;
  const { withPublisher } = await import('../publish/publisher.js');
  await withPublisher(project, async ({ record }) => {
    for (const { task, cause } of overdue)
      await record(task.id, unlessChanged(task, refuse({ reason: 'deadline', cause })));
  });
  return project.store.getAll(tasks.map(({ id }) => id));
}
