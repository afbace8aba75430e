import type { Sandbox } from '../sandbox/open.js';
import type { AgentEvent } from './event.js';

/** All that swarm needs to know about one agent's CLI. */
export interface Agent {
  /** Throws a `SwarmError` that names the fix, if this machine cannot run the agent. A sandbox is the default. */
  require(checkout: string, sandbox?: boolean): Promise<void>;
  /** For `swarm doctor`: version, flags, login and sandbox. It spends no tokens. A sandbox is the default. */
  health?(sandbox?: boolean): Promise<Health[]>;
  invocation(request: AgentRequest): Promise<Invocation>;
  /** For an agent that starts the sandbox itself: how to run one command in it, with no model. */
  inOwnSandbox?(request: SandboxedRequest, command: string[]): Promise<Invocation | undefined>;
  /** Makes a reader for one run's stdout. An agent without it answers on stdout, in plain text. */
  reader?(): (line: string) => AgentEvent[];
  /** Makes a reader for one run's stdout lines, which says after each whether one of the agent's commands is running. */
  working?(): (line: string) => boolean;
  /** The agent's own record of a session, where it is fuller than stdout. */
  transcript?(session: string): Promise<AsyncIterable<AgentEvent> | undefined>;
  /** If a failed run is one that no retry would mend: what the user has to do. */
  diagnose?(failure: AgentFailure): string | undefined;
}

export interface AgentRequest {
  worktree: string;
  /** The user's checkout. */
  checkout: string;
  promptFile: string;
  /** Where the agent may leave its final answer. */
  answerFile: string;
  model?: string;
  /** Names of the user's own MCP servers that the agent may use. */
  mcp?: string[];
  /** What the agent's commands may see. */
  env: Record<string, string>;
  /** Absent with `sandbox: false`. */
  sandbox?: Sandbox;
}

export type SandboxedRequest = Required<Pick<AgentRequest, 'worktree' | 'env' | 'sandbox'>>;

export interface Health {
  name: string;
  ok: boolean;
  detail: string;
  fix?: string;
}

export interface Invocation {
  command: string[];
  env: Record<string, string>;
}

export interface AgentFailure {
  exitCode: number | null;
  /** From the agent's structured events, never from its prose. */
  failure?: string;
  /** Whether it got as far as opening a session. */
  started: boolean;
  stderr: string;
}
