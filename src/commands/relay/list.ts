import which from 'which';
import { builtInAgents } from '../../agents/agents.js';
import { BUILT_IN_AGENTS, type BuiltInName } from '../../config/agents.js';
import type { Place } from '../../relay/sessions/place.js';
import {
  matchingSessions,
  type SearchContext,
  type SearchOptions,
  type SessionChoice,
  type SessionView,
  searchContext,
  viewOf,
} from '../../relay/sessions/select.js';
import { readSessions, sessionFiles } from '../../relay/sessions/sessions.js';

export interface SessionList {
  schema: 1;
  target: BuiltInName;
  sessions: SessionView[];
}

export interface AgentInspection {
  home: string;
  /** Null if it is not on PATH. */
  program: string | null;
  onDisk: number;
  /** The person's sessions in this repository. */
  inRepository: number;
  /** swarm's own attempts in this repository. */
  unattended: number;
  newest: SessionView | null;
}

export interface Inspection {
  schema: 1;
  git: Place;
  agents: Record<BuiltInName, AgentInspection>;
}

/** The sessions that could be handed to the target, newest first. */
export async function listSessions(choice: SessionChoice): Promise<SessionList> {
  const context = await searchContext(choice);
  const sessions: SessionView[] = [];
  for await (const session of matchingSessions(choice, context)) sessions.push(viewOf(session, context));
  return { schema: 1, target: choice.target, sessions };
}

/** What the relay commands can see from a folder. */
export async function inspectRelay(options: SearchOptions = {}): Promise<Inspection> {
  const context = await searchContext(options);
  const agents = await Promise.all(BUILT_IN_AGENTS.map(async (name) => [name, await inspectAgent(name, context)]));
  return { schema: 1, git: context.place, agents: Object.fromEntries(agents) };
}

async function inspectAgent(agent: BuiltInName, context: SearchContext): Promise<AgentInspection> {
  const files = await sessionFiles(agent);
  const counts = { onDisk: files.length, inRepository: 0, unattended: 0 };
  let newest: SessionView | null = null;
  for await (const session of readSessions(files, context.place, ({ inRepository }) => inRepository)) {
    counts[session.unattended ? 'unattended' : 'inRepository']++;
    if (!session.unattended) newest ??= viewOf(session, context);
  }
  const program = await which(agent, { nothrow: true });
  return { home: builtInAgents[agent].sessions.home(), program, ...counts, newest };
}
