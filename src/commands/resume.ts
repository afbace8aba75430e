import { liftHolds, readHolds } from '../store/holds.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { isActive } from '../task/hold.js';
import { ensureWorker } from '../worker/background.js';

export interface Resumed {
  schema: 1;
  paused: false;
  /** `queue` if it was paused, and each agent that was held. */
  lifted: string[];
}

/** Ends a pause, and every hold on an agent. */
export function resume(options: ProjectOptions & { start?: boolean } = {}): Promise<Resumed> {
  return withProject(options, async (project) => {
    const { paused, agents } = await readHolds(project.store);
    await liftHolds(project.store);
    if (options.start ?? true) await ensureWorker(project);
    const held = [...agents].filter(([, hold]) => isActive(hold, Date.now())).map(([name]) => name);
    return { schema: 1, paused: false, lifted: [...(paused ? ['queue'] : []), ...held] };
  });
}
