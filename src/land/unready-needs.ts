import type { Repository } from '../git/repository.js';
import type { TaskStore } from '../store/task-store.js';
import { isReady } from '../task/ready.js';
import { changedSomething, type Task } from '../task/task.js';
import { landedAmong } from './landed.js';

/** By id, for each task that would be ready on its own: unlanded work that it builds on, and that is not ready. */
export async function unreadyNeeds(
  { repo, store }: { repo?: Repository; store: TaskStore },
  tasks: Task[],
): Promise<Map<string, Task>> {
  const known = new Map(tasks.map((task) => [task.id, task]));
  const dependents = tasks.filter((task) => isReady(task) && task.needs.length > 0 && !task.cleaned);
  const after = new Map<string, Task[]>();
  const line = new Set(dependents);
  for (const task of line) {
    for (const id of task.supersededBy ? [task.supersededBy] : task.needs) {
      const need = known.get(id) ?? (await store.get(id));
      known.set(id, need);
      after.set(id, after.get(id) ?? []);
      after.get(id)?.push(task);
      line.add(need);
    }
  }
  const doubted = [...line].filter((task) => after.has(task.id) && standsInTheWay(task));
  const landed = repo && doubted.length > 0 ? await landedAmong(repo, [...line]) : new Map();
  const roots = new Map(doubted.filter(({ id }) => !landed.has(id)).map((task) => [task.id, task]));
  for (const [id, root] of roots)
    for (const next of after.get(id) ?? []) if (!roots.has(next.id) && !landed.has(next.id)) roots.set(next.id, root);
  return new Map([...roots].filter(([id, root]) => id !== root.id));
}

function standsInTheWay(need: Task): boolean {
  if (need.cleaned === 'landed' || need.supersededBy) return false;
  if (need.state.kind !== 'completed') return true;
  return changedSomething(need) && (need.cleaned === 'dropped' || !isReady(need));
}
