import type { AgentChoice, Settings } from './settings.js';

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

export interface Reviewer {
  agent: AgentChoice;
  model?: string;
}

/** Who may review this author's work, best first. A custom agent reviews only where `review` names it. */
export function reviewersOf({ agents, model, review }: Settings, author: string): Reviewer[] {
  if (review === false) return [];
  const builtIn = agents.filter(({ command }) => command === undefined);
  const named = review?.agent ?? (review?.model === undefined ? undefined : builtIn[0]);
  const others = builtIn.filter(({ name }) => name !== author);
  const choices = named ? [named] : [...others, ...builtIn.filter(({ name }) => name === author)];
  return choices.map((agent) => ({
    agent,
    model: review?.model ?? (agent.name === agents[0]?.name ? model : undefined),
  }));
}

/** Every agent that a task may start, in any role. */
export function agentsOf({ agents, review }: Pick<Settings, 'agents' | 'review'>): AgentChoice[] {
  const named = review ? review.agent : undefined;
  return named && !agents.some(({ name }) => name === named.name) ? [...agents, named] : agents;
}
