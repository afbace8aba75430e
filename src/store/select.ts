import { parse } from 'node:path';
import { closest } from 'fastest-levenshtein';
import { SwarmError } from '../error/swarm-error.js';
import type { Task } from '../task/task.js';
import type { Project, ProjectOptions } from './project.js';
import type { TaskStore } from './task-store.js';

export interface Selection extends ProjectOptions {
  /** Ids, names or unique prefixes. Default: the latest run, and anything unsettled. */
  tasks?: string[];
}

export async function select(
  { store }: Pick<Project, 'store'>,
  names: string[] = [],
): Promise<{ run: string | null; tasks: Task[] }> {
  if (names.length > 0) {
    const found = await Promise.all(names.map((name) => findTask(store, name)));
    const tasks = [...new Map(found.map((task) => [task.id, task])).values()];
    return { run: tasks[0]?.run ?? null, tasks };
  }
  const [{ run, ids }, unsettled] = await Promise.all([store.latestRun(), store.idsIn('unsettled')]);
  return { run, tasks: await store.getAll([...new Set([...ids, ...unsettled])]) };
}

/** The task that a person means: by id, by name or file (its latest), or by a unique prefix of an id or name. */
export async function findTask(store: TaskStore, words: string): Promise<Task> {
  const { redis, keyOf } = store;
  const query = words.normalize('NFC').replace(/^swarm\/(?=\d{8}-)/, '');
  if (await store.has(query)) return store.get(query);
  const named = (await redis.hmget(keyOf('names'), query, parse(query).name)).find((id) => id !== null);
  if (named) return store.get(named);

  const latest = await store.taskIdsBy('names');
  const byName = [...latest].flatMap(([name, id]) => (name.startsWith(query) ? [id] : []));
  const byId = await redis.zrangebylex(keyOf('ids'), `[${query}`, `[${query}\u{10FFFF}`, 'LIMIT', 0, 10);
  const [match, ...others] = new Set([...byName, ...byId]);
  if (match !== undefined && others.length === 0) return store.get(match);
  if (match !== undefined) {
    const some = [match, ...others].slice(0, 8).join(', ');
    throw new SwarmError('input', { message: `"${words}" names several tasks`, hint: `Choose one: ${some}` });
  }
  const names = [...latest.keys()];
  throw new SwarmError('input', {
    message: `There is no task "${words}"`,
    hint: names.length > 0 ? `Did you mean ${closest(query, names)}?` : 'Nothing has been submitted here yet',
  });
}

/** The attempt that a person means by `--attempt`. */
export function attemptOf(task: Task, number: number): Task['attempts'][number] {
  const attempt = task.attempts[number - 1];
  if (attempt) return attempt;
  throw new SwarmError('input', { message: `${task.id} has no attempt ${number}; it has had ${task.attempts.length}` });
}
