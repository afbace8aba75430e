import type { Attempt } from '../task/attempt.js';
import { commitMessage, snapshotRef, type Task } from '../task/task.js';
import type { Job } from '../worktree/worktree.js';

export function jobOf(task: Task, { number, start, mark }: Attempt): Job {
  const allowsSecrets = task.settings.allow.includes('secrets');
  return { ref: snapshotRef(task, number), base: task.base, start, message: commitMessage(task), mark, allowsSecrets };
}
