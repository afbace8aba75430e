import type { AgentChoice, Settings } from './settings.js';

/** The agents that swarm drives through their own CLIs, and whose sessions it reads. The first is the default. */
export const BUILT_IN_AGENTS = ['codex', 'claude'] as const;

export type BuiltInName = (typeof BUILT_IN_AGENTS)[number];

/** These need no entry under `agents:` either. They speak the Agent Client Protocol. */
const ACP_AGENTS = ['gemini', 'opencode'] as const;

export type AcpName = (typeof ACP_AGENTS)[number];

export type CustomAgents = Record<string, Omit<AgentChoice, 'name'>>;

export function agentNames(custom: object): string[] {
  return [...new Set([...BUILT_IN_AGENTS, ...ACP_AGENTS, ...Object.keys(custom)])];
}

/** An entry under `agents:` replaces a built-in agent of the same name. */
export function chooseAgents(names: string[], custom: CustomAgents): AgentChoice[] {
  return [...new Set(names)].map((name) => (Object.hasOwn(custom, name) ? { name, ...custom[name] } : { name }));
}

export interface Reviewer {
  agent: AgentChoice;
  model?: string;
}

/** Who may review this author's work, best first. An agent with a `command` reviews only where `review` names it. */
export function reviewersOf({ agents, model, review }: Settings, author: string): Reviewer[] {
  if (review === false) return [];
  const builtIn = agents.filter(({ command }) => command === undefined);
  const named = review?.agent ?? (review?.model === undefined ? undefined : builtIn[0]);
  const others = builtIn.filter(({ name }) => name !== author);
  const choices = named ? [named] : [...others, ...builtIn.filter(({ name }) => name === author)];
  const authorModel = (agent: AgentChoice): string | undefined => (agent.name === agents[0]?.name ? model : undefined);
  return choices.map((agent) => ({ agent, model: review?.model ?? authorModel(agent) }));
}

/** The model with which a task would start one of its agents, as the author or else as the reviewer. */
export function modelOf({ agents, model, review }: Settings, name: string): string | undefined {
  const asReviewer = review && review.agent?.name === name ? review.model : undefined;
  return (agents[0]?.name === name ? model : undefined) ?? asReviewer;
}

/** Every agent that a task may start, in any role. */
export function agentsOf({ agents, review }: Pick<Settings, 'agents' | 'review'>): AgentChoice[] {
  const named = review ? review.agent : undefined;
  return named && !agents.some(({ name }) => name === named.name) ? [...agents, named] : agents;
}

/** The agents of many tasks, each once. */
export function agentsOfAll(all: Settings[]): AgentChoice[] {
  return [...new Map(all.flatMap(agentsOf).map((agent) => [agent.name, agent])).values()];
}
