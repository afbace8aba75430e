import type { Changes } from '../store/changes.js';
import { embeddedPid } from '../store/embedded-server.js';
import type { Project } from '../store/project.js';
import { liveWorkers } from '../store/workers.js';

const patienceMs = 3000;

/** What no change of a record tells. */
export interface Health {
  hasRedis(): boolean;
  /** A command to try while Redis does not answer. */
  remedy(): Promise<string>;
  /** Differs whenever a worker has come or gone. */
  workers(): string;
}

/** Asks Redis for the workers once a second. A frozen Redis keeps its connections, so only its silence shows it. */
export function watchHealth({ store, connection }: Project, changes: Changes): Health {
  let workers = '';
  let askedAt: number | undefined;
  changes.listen(async (id) => {
    if (id !== undefined || askedAt !== undefined) return;
    askedAt = Date.now();
    workers = await liveWorkers(store).then(
      (all) => String(all.map((worker) => worker.id).sort()),
      () => workers,
    );
    askedAt = undefined;
  });
  return {
    hasRedis: () => store.isConnected && (askedAt === undefined || Date.now() - askedAt < patienceMs),
    remedy: async () => {
      const pid = connection.embedded && store.isConnected && (await embeddedPid());
      return pid ? `kill -CONT ${pid}` : 'swarm doctor';
    },
    workers: () => workers,
  };
}
