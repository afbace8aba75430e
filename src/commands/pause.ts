import { pauseQueue } from '../store/holds.js';
import { type ProjectOptions, withProject } from '../store/project.js';

/** No further attempt starts, on any worker, until `resume`. Those that are running go on. */
export function pause(options: ProjectOptions = {}): Promise<{ schema: 1; paused: true; running: number }> {
  return withProject(options, async ({ store }) => {
    await pauseQueue(store);
    return { schema: 1, paused: true, running: await store.count('running') };
  });
}
