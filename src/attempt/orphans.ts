import type { TaskStore } from '../store/task-store.js';
import { isAlive, lastSeen } from '../store/workers.js';
import { currentAttempt, type Task } from '../task/task.js';
import { endings } from './endings.js';

/** By id: the running tasks whose worker has died, as they will stand once another has noticed. */
export async function orphansAmong(store: TaskStore, tasks: Task[]): Promise<Map<string, Task>> {
  const waiting = { on: 'worker', why: 'its worker has died, and it goes on with the next one' } as const;
  const orphans = new Map<string, Task>();
  for (const task of tasks) {
    if (task.state.kind !== 'running' || (await isAlive(store, task.state.owner.worker))) continue;
    const lost = { ...currentAttempt(task), ...endings.lost, endedAt: await lastSeen(store, task) };
    orphans.set(task.id, { ...task, state: { kind: 'queued', waiting }, attempts: task.attempts.with(-1, lost) });
  }
  return orphans;
}
