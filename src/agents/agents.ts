import type { BuiltInName } from '../config/agents.js';
import type { AgentChoice } from '../config/settings.js';
import { SwarmError } from '../error/swarm-error.js';
import type { Agent, BuiltInAgent } from './agent.js';
import { claude } from './claude/claude.js';
import { codex } from './codex/codex.js';
import { customAgent } from './custom.js';

export const builtInAgents: Record<BuiltInName, BuiltInAgent> = { codex, claude };

export function agentFor({ name, command, env }: AgentChoice): Agent {
  const agent = command === undefined ? builtInAgents[name as BuiltInName] : customAgent(name, command, env);
  if (agent) return agent;
  throw new SwarmError('missing', { message: `This swarm has no agent ${name}`, hint: 'Upgrade swarm' });
}
