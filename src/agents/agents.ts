import { type AcpName, agentsOf, type BuiltInName, modelOf } from '../config/agents.js';
import type { AgentChoice, Settings } from '../config/settings.js';
import { acpAgent } from './acp/acp.js';
import { customProfile } from './acp/custom.js';
import { gemini } from './acp/gemini.js';
import { opencode } from './acp/opencode.js';
import type { Agent, BuiltInAgent } from './agent.js';
import { claude } from './claude/claude.js';
import { unavailable } from './cli.js';
import { codex } from './codex/codex.js';
import { customAgent } from './custom.js';

export const builtInAgents: Record<BuiltInName, BuiltInAgent> = { codex, claude };

const acpAgents: Record<AcpName, Agent> = {
  gemini: acpAgent('gemini', gemini),
  opencode: acpAgent('opencode', opencode),
};

export function agentFor(choice: AgentChoice): Agent {
  const { name, command, acp, env } = choice;
  if (command) return customAgent(name, command, env);
  if (acp) return acpAgent(name, customProfile(choice));
  const agent = builtInAgents[name as BuiltInName] ?? acpAgents[name as AcpName];
  if (agent) return agent;
  throw unavailable(`This swarm has no agent ${name}`, 'Upgrade swarm');
}

/** The logins that a task's commands could get at. An agent whose settings are faulty is reported when it starts. */
export async function agentSecrets(settings: Settings): Promise<string[]> {
  const ofEach = agentsOf(settings).map(async (choice) => agentFor(choice).secrets?.(modelOf(settings, choice.name)));
  return (await Promise.allSettled(ofEach)).flatMap((each) => (each.status === 'fulfilled' && each.value) || []);
}
