import type { AgentChoice } from './settings.js';

/** The agents that need no entry under `agents:`. The first is the default. */
export const BUILT_IN_AGENTS = ['codex', 'claude'] as const;

export type BuiltInName = (typeof BUILT_IN_AGENTS)[number];

export type CustomAgents = Record<string, { command: string[]; env?: string[] }>;

export function agentNames(custom: object): string[] {
  return [...new Set([...BUILT_IN_AGENTS, ...Object.keys(custom)])];
}

/** An entry under `agents:` replaces a built-in agent of the same name. */
export function chooseAgents(names: string[], custom: CustomAgents): AgentChoice[] {
  return [...new Set(names)].map((name) => (Object.hasOwn(custom, name) ? { name, ...custom[name] } : { name }));
}
