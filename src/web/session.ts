import { SwarmError } from '../error/swarm-error.js';
import type { Changes } from '../store/changes.js';
import { embeddedPid } from '../store/embedded-server.js';
import type { Project, ProjectOptions } from '../store/project.js';
import { liveWorkers } from '../store/workers.js';

/** What one launch of the page's server holds. */
export interface Session {
  project: Project;
  changes: Changes;
  health: Health;
  signal: AbortSignal;
  /** The operations that change something. The server outlives them, so that none is left half done. */
  underWay: Set<Promise<unknown>>;
}

/** Points an operation at the project being shown, whatever swarm.yaml has become since. */
export function optionsOf({ project }: Session): ProjectOptions {
  return { cwd: project.repo.cwd, project: project.name };
}

/** A connection would wait out an outage, and leave a request unanswered. */
export function readyProject(session: Session): Project {
  if (session.health.hasRedis()) return session.project;
  throw new SwarmError('missing', { message: 'Redis is not answering' });
}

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
