import type { Limit } from '../task/hold.js';

/** What happened in an agent's session. The verifier and the relay see only these, never a native line. */
export type AgentEvent =
  /** `subagent`: another session started this one, and no person did. */
  | { kind: 'session'; id: string; cwd?: string; subagent?: true }
  | { kind: 'user'; text: string }
  /** `commentary`: the agent marks it as a note on its progress, which is never its answer. */
  | { kind: 'message'; text: string; commentary?: true }
  /**
   * `exitCode` is null when the command never ended, or the log does not say. `failed`: it says only that.
   * `meaning`: it says what the code stands for, such as "No matches found".
   */
  | { kind: 'command'; command: string; exitCode: number | null; output: string; failed?: true; meaning?: string }
  | { kind: 'edit'; paths: string[] }
  | { kind: 'read'; paths: string[] }
  /** What is still open on the agent's own list. Each replaces the one before. */
  | { kind: 'todos'; open: string[] }
  | { kind: 'denied'; tool: string; input: string }
  /** `outage`: the provider is overloaded or out of reach, and the CLI is trying again. */
  | { kind: 'error'; message: string; outage?: true }
  | Usage
  | Limit
  /**
   * The turn's last word. Only this says that a run failed: `error` events occur in good runs too.
   * `unanswered`: the CLI stopped asking the model for an answer that fits the schema, which is no failure of the CLI.
   */
  | { kind: 'end'; failure?: string; unanswered?: true };

/** The session's total so far, so the last one counts. `inputTokens` includes the cached ones. */
export interface Usage {
  kind: 'usage';
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  costUsd?: number;
}
