import { agentFor } from '../agents/agents.js';
import type { Settings } from '../config/settings.js';
import { requireSandbox } from '../sandbox/sandbox.js';

/** Throws a `SwarmError` that names the fix, if this machine cannot run a task with these settings. */
export async function requireTools({ agents, sandbox, setup, checks }: Settings, checkout: string): Promise<void> {
  for (const choice of agents) await agentFor(choice).require(checkout, sandbox !== false);
  if (sandbox && setup.length + checks.length > 0) await requireSandbox();
}
