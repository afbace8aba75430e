import { agentFor } from '../agents/agents.js';
import { agentsOf } from '../config/agents.js';
import type { Settings } from '../config/settings.js';
import { requireSandbox } from '../sandbox/sandboxed.js';
import { readHolds } from '../store/holds.js';
import type { TaskStore } from '../store/task-store.js';
import { isActive } from '../task/hold.js';
import type { AttemptContext } from '../worktree/attempt-context.js';

/** Throws a `SwarmError` that names the fix, if this machine cannot run a task with these settings. */
export async function requireTools(settings: Settings, checkout: string): Promise<void> {
  const { sandbox, setup, checks } = settings;
  for (const choice of agentsOf(settings)) await agentFor(choice).require(checkout, sandbox !== false);
  if (sandbox && setup.length + checks.length > 0) await requireSandbox();
}

/** The task's agents that are held, or that this machine does not have. */
export async function unavailableAgents(store: TaskStore, { task, checkout }: AttemptContext): Promise<string[]> {
  const { agents: holds } = await readHolds(store);
  const unavailable = task.settings.agents.map(async (choice) => {
    const isHere = await agentFor(choice)
      .require(checkout, task.settings.sandbox !== false)
      .then(
        () => true,
        () => false,
      );
    return isHere && !isActive(holds.get(choice.name), Date.now()) ? [] : [choice.name];
  });
  return (await Promise.all(unavailable)).flat();
}
