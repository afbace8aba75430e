import { builtInAgents } from '../../agents/agents.js';
import type { AgentEvent } from '../../agents/event.js';
import type { ReadOptions } from '../../agents/transcript/native-file.js';
import { BUILT_IN_AGENTS, type BuiltInName } from '../../config/agents.js';
import { relayedFrom } from '../openings.js';

/** The agent whose sessions the target can be given. */
export function sourceFor(target: BuiltInName): BuiltInName {
  return BUILT_IN_AGENTS.find((name) => name !== target) ?? target;
}

/**
 * A session's events. If it began with a relay, the events of the relayed session stand in for that prompt,
 * so the person's own task and instructions last however often the work changes hands.
 */
export async function* sessionEvents(
  agent: BuiltInName,
  file: string,
  options: ReadOptions,
  later: string[] = [],
): AsyncIterable<AgentEvent> {
  const chain = [...later, file];
  for await (const event of builtInAgents[agent].sessions.read(file, options)) {
    const from = event.kind === 'user' ? relayedFrom(event.text) : undefined;
    const sessions = from && builtInAgents[from.agent].sessions;
    const earlier = from && (await sessions?.find(sessions.home(), from.id));
    if (earlier && !chain.includes(earlier))
      yield* sessionEvents(from.agent, earlier, { maxBytes: options.maxBytes }, chain);
    else if (event.kind !== 'session' || later.length === 0) yield event;
  }
}
