import { claudeConfigDir, claudeSessions, findClaudeSession, readClaudeSession } from '../../agents/claude/session.js';
import { codexRollouts, findCodexRollout, readCodexRollout } from '../../agents/codex/rollout.js';
import { codexHome } from '../../agents/codex/settings.js';
import type { AgentEvent } from '../../agents/event.js';
import type { ReadOptions } from '../../agents/transcript/native-file.js';
import { type RelayAgent, relayedFrom } from '../openings.js';

interface Source {
  home(): string;
  files(home: string): AsyncIterable<string>;
  find(home: string, id: string): Promise<string | undefined>;
  read(file: string, options?: ReadOptions): AsyncIterable<AgentEvent>;
}

export const sources: Record<RelayAgent, Source> = {
  codex: { home: codexHome, files: codexRollouts, find: findCodexRollout, read: readCodexRollout },
  claude: { home: claudeConfigDir, files: claudeSessions, find: findClaudeSession, read: readClaudeSession },
};

export const sourceFor = { claude: 'codex', codex: 'claude' } as const satisfies Record<RelayAgent, RelayAgent>;

/**
 * A session's events. If it began with a relay, the events of the relayed session stand in for that prompt,
 * so the person's own task and instructions last however often the work changes hands.
 */
export async function* sessionEvents(
  agent: RelayAgent,
  file: string,
  options: ReadOptions,
  later: string[] = [],
): AsyncIterable<AgentEvent> {
  const chain = [...later, file];
  for await (const event of sources[agent].read(file, options)) {
    const from = event.kind === 'user' ? relayedFrom(event.text) : undefined;
    const earlier = from && (await sources[from.agent].find(sources[from.agent].home(), from.id));
    if (earlier && !chain.includes(earlier))
      yield* sessionEvents(from.agent, earlier, { maxBytes: options.maxBytes }, chain);
    else if (event.kind !== 'session' || later.length === 0) yield event;
  }
}
