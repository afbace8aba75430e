import { setTimeout as sleep } from 'node:timers/promises';
import { sharedUrl, stopEmbedded } from '../store/connection.js';
import { isListening } from '../store/embedded-server.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { allLiveWorkers, askToStop, countAllWorkers, isAlive } from '../store/workers.js';
import { forbidRestart } from '../worker/background.js';

const patienceMs = 30_000;

export interface Stopped {
  schema: 1;
  /** How many background workers were stopped. */
  workers: number;
  /** `in_use`: another worker, maybe of another repository, still needs it. */
  redis: 'stopped' | 'not_running' | 'in_use' | 'shared';
  /** These go on when a worker next starts. */
  unsettled: number;
}

/** Ends this project's background worker, which hands its tasks back first, and then the embedded Redis. */
export async function stop(options: ProjectOptions = {}): Promise<Stopped> {
  const wasUp = sharedUrl() !== undefined || (await isListening());
  if (!wasUp) return { schema: 1, workers: 0, redis: 'not_running', unsettled: 0 };
  return withProject(options, async (project) => {
    const { store, connection, notice } = project;
    await forbidRestart(project);
    const workers = (await allLiveWorkers(store)).filter(({ background }) => background);
    for (const { id, pid } of workers) {
      await askToStop(store, id);
      for (let waited = 0; waited < patienceMs && (await isAlive(store, id)); waited += 25) await sleep(25);
      if (await isAlive(store, id)) notice(`The worker with process id ${pid} has not stopped yet`);
    }
    const stopped = workers.filter(({ concurrency }) => concurrency > 0).length;
    const result = { schema: 1, workers: stopped, unsettled: await store.count('unsettled') } as const;
    if (!connection.embedded) return { ...result, redis: 'shared' };
    const isNeeded = async (): Promise<boolean> => (await countAllWorkers(store)) > 0;
    return { ...result, redis: (await stopEmbedded(connection, isNeeded)) ? 'stopped' : 'in_use' };
  });
}
