import { loadConfig } from '../config/load-config.js';
import { lastPlaceOf } from '../git/clone-identity.js';
import { openRepository, type Repository } from '../git/repository.js';
import { connect } from './connection.js';
import { listProjects } from './project.js';
import { TaskStore } from './task-store.js';

/** A project to report on. */
export interface Source {
  name: string;
  store: TaskStore;
  /** Absent if its checkout is gone, or is on another machine. */
  repo?: Repository;
  /** Where its commands must run, if that need not be the current folder. */
  folder?: string;
}

/** Reads every project on this Redis. It works outside a repository too. */
export async function acrossProjects<T>(
  read: (source: Source) => Promise<T>,
  onNotice?: (message: string) => void,
): Promise<T[]> {
  const { redis, close } = await connect({ onNotice });
  try {
    const results: T[] = [];
    for (const [name, checkout] of Object.entries(await listProjects({ redis })).sort()) {
      const open = (folder = checkout): Promise<Repository | undefined> =>
        repositoryOf(name, folder).catch(() => undefined);
      const repo = (await open()) ?? (await open(lastPlaceOf(name)?.replace(/\/\.git$/, '')));
      const store = new TaskStore(redis, name);
      results.push(await read({ name, store, repo, folder: repo?.cwd ?? checkout }));
    }
    return results;
  } finally {
    await close();
  }
}

/** The folder may hold another repository by now. */
async function repositoryOf(name: string, checkout: string): Promise<Repository | undefined> {
  const repo = await openRepository(checkout);
  return repo.clone === name || (await loadConfig(repo.cwd)).project === name ? repo : undefined;
}
