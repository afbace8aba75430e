import { maySet } from '../config/config-file.js';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { openRepository, type Repository, settleName } from '../git/repository.js';
import { secretValues } from '../redact/known-secrets.js';
import { createRedactor, type Redact } from '../redact/redact.js';
import { noteAtRest } from './at-rest.js';
import { type Changes, watchChanges } from './changes.js';
import { type Connection, type ConnectOptions, connect } from './connection.js';
import { allProjects } from './keys.js';
import { TaskStore } from './task-store.js';

/** What every operation takes. */
export interface ProjectOptions {
  /** A folder in the repository, and what relative paths start from. Default: the current folder. */
  cwd?: string;
  /** Names the queue. Default: `project` in swarm.yaml, else this clone. */
  project?: string;
  /** Hears what a person should know, but that is no result and no error. */
  onNotice?: (message: string) => void;
}

/** One repository's queue, connected. */
export interface Project {
  name: string;
  repo: Repository;
  connection: Connection;
  store: TaskStore;
  notice(message: string): void;
  /** Subscribes at the first call, and until the project is closed. */
  changes(): Promise<Changes>;
  /** Hides what looks like a secret, and the secrets in this process's environment. */
  redact: Redact;
}

type Opening = ProjectOptions & ConnectOptions & { repo?: Repository };

export async function withProject<T>(options: Opening, work: (project: Project) => Promise<T>): Promise<T> {
  const repo = options.repo ?? (await openRepository(options.cwd ?? '.'));
  const asked = options.project ?? (await projectSetting(repo)) ?? repo.clone;
  const isOwn = asked === repo.clone;
  const connection = await connect(options);
  let watching: Promise<Changes> | undefined;
  let beforeStop: (() => Promise<void>) | undefined;
  try {
    if (repo.isNameGuessed) await settleName(repo, await listProjects(connection));
    // Read again, since settling may have renamed the clone.
    const name = isOwn ? repo.clone : asked;
    const store = new TaskStore(connection.redis, name, name !== repo.clone);
    if (!store.shared) beforeStop = () => noteAtRest(store, repo.clone);
    const redact = createRedactor(secretValues(process.env));
    const changes = (): Promise<Changes> => (watching ??= watchChanges(connection, store));
    return await work({ name, repo, connection, store, redact, changes, notice: options.onNotice ?? (() => {}) });
  } catch (error) {
    if (/\bNOPERM\b/.test(messageOf(error)) && !(error instanceof SwarmError)) {
      const message = `Redis refused a command (${messageOf(error)})`;
      throw new SwarmError('missing', { message, hint: 'See what its ACL lacks: swarm doctor' });
    }
    if (connection.redis.status !== 'end' || error instanceof SwarmError) throw error;
    throw new SwarmError('missing', { message: 'The connection to Redis was lost', hint: 'Run the command again' });
  } finally {
    await watching?.then(({ close }) => close()).catch(() => {});
    await connection.close(beforeStop);
  }
}

/** From each project on this Redis to the checkout that last submitted to it. */
export function listProjects({ redis }: Pick<Connection, 'redis'>): Promise<Record<string, string>> {
  return redis.hgetall(allProjects);
}

export async function registerProject({ store, name, repo }: Project): Promise<void> {
  await store.redis.hset(allProjects, name, repo.cwd);
}

/** Loading the parser and the schema would take as long as all the rest of a short command. */
async function projectSetting({ cwd }: Repository): Promise<string | undefined> {
  if (!(await maySet(cwd, 'project'))) return undefined;
  const { loadConfig } = await import('../config/load-config.js');
  return (await loadConfig(cwd)).project;
}
