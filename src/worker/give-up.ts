import { rescue } from '../attempt/rescue.js';
import { withPublisher } from '../publish/publisher.js';
import type { Project } from '../store/project.js';
import { liveWorkers } from '../store/workers.js';
import { refuse } from '../task/transitions.js';
import { workerLog } from './background.js';

/** With no worker left to run them, saves the running tasks' work, ends all tasks as `lost`, and tells the user. */
export async function giveUp(project: Project, cause: string): Promise<void> {
  const { store, repo } = project;
  if ((await liveWorkers(store)).length > 0) return;
  await withPublisher(project, async (publisher) => {
    const advice = `See ${workerLog(repo)}, then go on from the saved work with: swarm retry`;
    await publisher.alert(`gave-up-${process.pid}`, `No more tasks are run, since ${cause}. ${advice}`);
    for (const task of await store.tasksIn('running')) await rescue(publisher, task, 'none').catch(publisher.onError);
    for (const id of await store.idsIn('unsettled')) await publisher.record(id, refuse({ reason: 'lost', cause }));
  });
}
