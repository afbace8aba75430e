import { agentFor } from '../agents/agents.js';
import { agentsOf } from '../config/agents.js';
import type { AgentChoice, Settings } from '../config/settings.js';
import { messageOf } from '../error/swarm-error.js';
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

/** By name, why this machine cannot run an agent, for each of `choices` that it cannot. */
export async function missingAgents(
  choices: AgentChoice[],
  checkout: string,
  { sandbox }: Settings,
): Promise<Map<string, string>> {
  const missing = choices.map(async (choice): Promise<[string, string][]> => {
    try {
      await agentFor(choice).require(checkout, sandbox !== false);
      return [];
    } catch (error) {
      return [[choice.name, messageOf(error)]];
    }
  });
  return new Map((await Promise.all(missing)).flat());
}

/** The task's agents that are held, or that this machine does not have. */
export async function unavailableAgents(store: TaskStore, { task, checkout }: AttemptContext): Promise<string[]> {
  const { agents } = task.settings;
  const [holds, missing] = await Promise.all([readHolds(store), missingAgents(agents, checkout, task.settings)]);
  return agents
    .map(({ name }) => name)
    .filter((name) => missing.has(name) || isActive(holds.agents.get(name), Date.now()));
}
