import type { AgentEvent } from '../../event.js';

/** What the client is told, besides the prompt on its stdin. */
export interface Plan {
  command: string[];
  /** To choose through the protocol. */
  model?: string;
  /** Where to find what this agent leaves out of the protocol. */
  watch?: { agent: 'gemini'; folder: string } | { agent: 'opencode' };
  /** The agent has no login, and is not to be started. */
  refusal?: string;
}

/** A line of the client's output. `alive` is for the idle timeout: the agent has said something, if only a thought. */
export type Line = AgentEvent | { kind: 'alive'; running: boolean };
