import { shortHash } from '../config/home.js';
import type { Task } from '../task/task.js';
import type { TaskStore } from './task-store.js';

/** One task may fail for reasons of its own. This many in a row show that the next would too. */
const enoughTasks = 3;
const keptSeconds = 6 * 60 * 60;

/** Records why a check gave no verdict, and would give none on any change. `undefined` says that checks work again. */
export async function noteBlockedCheck(store: TaskStore, task: Task, cause: string | undefined): Promise<void> {
  const key = listOf(store, task, task.base);
  if (cause === undefined) await store.redis.del(key);
  else await store.redis.multi().rpush(key, cause).expire(key, keptSeconds).exec();
}

/** Why starting the task's agent would be a waste. A retry always starts, since its job may be to mend the check. */
export async function blockedCheck(store: TaskStore, task: Task, base: string): Promise<string | undefined> {
  if (task.note !== undefined || task.revises || task.fix || task.attempts.length > 0 || task.round > 1)
    return undefined;
  return (await store.redis.lindex(listOf(store, task, base), enoughTasks - 1)) ?? undefined;
}

/** Tasks share a list if their checks run alike. */
function listOf({ keyOf }: TaskStore, { run, settings }: Task, base: string): string {
  const { checks, setup, copy, env, network, sandbox } = settings;
  const shared = checks.filter(({ source }) => source === 'project');
  return keyOf('blocked', shortHash(JSON.stringify([run, base, shared, setup, copy, env, network, sandbox])));
}
