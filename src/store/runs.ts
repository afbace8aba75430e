import type { Task } from '../task/task.js';
import { totalUsage, type Usage } from '../task/usage.js';
import type { TaskStore } from './task-store.js';

/** Notes what a task's last attempt has used so far. It replaces the last note, so nothing counts twice. */
export async function noteUsage({ redis, keys }: TaskStore, task: Task, usage: Usage | undefined): Promise<void> {
  if (usage === undefined || task.settings.runBudget === undefined) return;
  await redis.hset(keys.runUsage(task.run), `${task.id}/${task.attempts.length}`, JSON.stringify(usage));
}

export async function runUsage({ redis, keys }: TaskStore, task: Task): Promise<Usage | undefined> {
  if (task.settings.runBudget === undefined) return undefined;
  return totalUsage((await redis.hvals(keys.runUsage(task.run))).map((text): Usage => JSON.parse(text)));
}
