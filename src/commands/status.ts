import { orphansAmong } from '../attempt/orphans.js';
import { maySet } from '../config/config-file.js';
import { openRepository, type Repository } from '../git/repository.js';
import { isCurrent } from '../publish/status-files.js';
import { type RunView, runView, taskView } from '../publish/views.js';
import { readAtRest } from '../store/at-rest.js';
import { readHolds } from '../store/holds.js';
import { type Selection, select } from '../store/select.js';
import { openQuestions } from '../store/successors.js';
import { liveWorkers, type WorkerInfo } from '../store/workers.js';
import { type Hold, isActive } from '../task/hold.js';

export interface StatusView extends RunView {
  workers: WorkerInfo[];
  paused: boolean;
  /** The agents that no task may start with. With no `until`, that lasts until `resume`. */
  holds: { agent: string; cause: Hold['cause']; message: string; until: string | null }[];
}

export async function status(options: Selection = {}): Promise<StatusView> {
  const repo = await openRepository(options.cwd ?? '.');
  return (await statusAtRest(repo, options)) ?? statusInRedis(repo, options);
}

async function statusAtRest(repo: Repository, { tasks = [], project }: Selection): Promise<StatusView | undefined> {
  const asksOtherwise = tasks.length > 0 || project !== undefined || process.env.SWARM_REDIS_URL?.trim();
  const note =
    asksOtherwise || repo.isNameGuessed || (await maySet(repo.cwd, 'project')) ? undefined : readAtRest(repo.clone);
  // A file is written after its task's branch is made, and it takes Redis to make up for either.
  if (!note?.tasks.every((task) => isCurrent(repo, task))) return undefined;
  const { run, paused, holds } = note;
  const views = note.tasks.map((task) => taskView({ repo }, task));
  return { schema: 1, run, skipped: [], tasks: views, workers: [], paused, holds: activeHolds(holds) };
}

async function statusInRedis(repo: Repository, options: Selection): Promise<StatusView> {
  const { withProject } = await import('../store/project.js');
  return withProject({ ...options, repo }, async (project) => {
    const { run, tasks } = await select(project, options.tasks);
    const asking = options.tasks?.length ? [] : await openQuestions(project.store);
    tasks.push(...(await project.store.getAll(asking.filter((id) => !tasks.some((task) => task.id === id)))));
    const [workers, { paused, agents }] = await Promise.all([liveWorkers(project.store), readHolds(project.store)]);
    const orphans = await orphansAmong(project.store, tasks);
    const views = tasks.map((task) => taskView(project, orphans.get(task.id) ?? task));
    return { ...(await runView(project, run, tasks)), tasks: views, workers, paused, holds: activeHolds([...agents]) };
  });
}

function activeHolds(holds: [string, Hold][]): StatusView['holds'] {
  return holds
    .filter(([, hold]) => isActive(hold, Date.now()))
    .map(([agent, { cause, message, until }]) => ({
      agent,
      cause,
      message,
      until: until ? new Date(until).toISOString() : null,
    }));
}
