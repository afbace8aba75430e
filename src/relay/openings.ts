import { builtInAgents } from '../agents/agents.js';
import { BUILT_IN_AGENTS, type BuiltInName } from '../config/agents.js';

/** How swarm's own prompts begin. This is how its attempts are told from a person's sessions. */
export const unattendedOpening = 'You are working unattended on one task';

/** A prompt without the rules that swarm puts before a task. */
export function taskIn(prompt: string): string {
  return prompt.startsWith(unattendedOpening) ? prompt.replace(/^.*?\n# The task\n+/s, '') : prompt;
}

export interface SessionName {
  agent: BuiltInName;
  id: string;
}

export function relayTitle({ agent, id }: SessionName): string {
  return `# Relay from ${builtInAgents[agent].title} session ${id}`;
}

/** The session that a prompt was relayed from, if it is a relay. */
export function relayedFrom(prompt: string): SessionName | undefined {
  const id = /^# Relay from [\w ]+ session ([\w-]+)\n/.exec(prompt)?.[1];
  if (id === undefined) return undefined;
  return BUILT_IN_AGENTS.map((agent) => ({ agent, id })).find((name) => prompt.startsWith(relayTitle(name)));
}
