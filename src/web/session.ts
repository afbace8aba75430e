import { SwarmError } from '../error/swarm-error.js';
import type { Changes } from '../store/changes.js';
import type { Project, ProjectOptions } from '../store/project.js';
import type { Health } from './health.js';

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
