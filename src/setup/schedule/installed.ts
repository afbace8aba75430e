import { shortHash } from '../../config/home.js';
import { openRepository } from '../../git/repository.js';
import type { ProjectOptions } from '../../store/project.js';
import { type Entry, ownEntries, replaceEntries } from './crontab.js';

export interface Installed {
  schema: 1;
  schedules: Entry[];
}

export interface RemoveOptions extends Pick<ProjectOptions, 'cwd'> {
  /** One schedule, of any repository. Default: all of this repository's. */
  id?: string;
}

export interface Removed {
  schema: 1;
  removed: Entry[];
}

/** swarm's lines in the user's crontab, of every repository. */
export async function listSchedules(): Promise<Installed> {
  return { schema: 1, schedules: await ownEntries() };
}

export async function removeSchedules({ cwd = '.', id }: RemoveOptions = {}): Promise<Removed> {
  if (id !== undefined) return { schema: 1, removed: await replaceEntries((other) => other === id) };
  const prefix = idPrefix((await openRepository(cwd)).cwd);
  return { schema: 1, removed: await replaceEntries((other) => other.startsWith(prefix)) };
}

/** The same checkout and task files make the same schedule, whatever its time. */
export function scheduleId(root: string, paths: string[]): string {
  return idPrefix(root) + shortHash(JSON.stringify(paths.toSorted())).slice(0, 6);
}

function idPrefix(root: string): string {
  return `${shortHash(root).slice(0, 6)}-`;
}
