import type { z } from 'zod';
import type { Confinement, Sandbox } from '../sandbox/open.js';
import type { Cli } from './cli.js';
import type { AgentEvent } from './event.js';
import type { RecordReader } from './transcript/session-file.js';

export type Role = 'author' | 'reviewer' | 'planner';

/** All that swarm needs to know about one agent's CLI. */
export interface Agent {
  /** Whether it can keep its commands in swarm's sandbox. */
  sandboxed?: true;
  /** For an agent that runs in the sandbox as a whole: what it needs there beyond what its commands do. */
  confinement?(request: Pick<AgentRequest, 'checkout' | 'model'>): Promise<Confinement>;
  /** Its login, if its commands can get at that. */
  secrets?(model?: string): Promise<string[]>;
  /** Whether it can be held to a schema. Otherwise it is told the schema in its prompt. */
  takesSchema?: true;
  /** Whether it reports tokens and no cost, so that a budget in dollars needs `prices`. */
  needsPrices?: true;
  /** Throws a `SwarmError` that names the fix, if this machine cannot run the agent. A sandbox is the default. */
  require(checkout: string, sandbox?: boolean): Promise<void>;
  /** For `swarm doctor`: version, arguments, login and sandbox. It spends no tokens. A sandbox is the default. */
  health?(sandbox?: boolean, use?: AgentUse): Promise<Health[]>;
  /** Says how it is logged in, or throws a `SwarmError`. */
  login?(model?: string): Promise<string>;
  /** What may work from a terminal and yet fail in a scheduled job. */
  scheduleWarning?(): Promise<{ detail: string; fix: string } | undefined>;
  invocation(request: AgentRequest): Promise<Invocation>;
  /** For an agent that starts the sandbox itself: how to run one command in it, with no model. */
  inOwnSandbox?(request: SandboxedRequest, command: string[]): Promise<Invocation | undefined>;
  /** Makes a reader for one run's stdout. An agent without it answers on stdout, in plain text. */
  reader?(): (line: string) => AgentEvent[];
  /** The agent's own records, which are fuller than stdout. An agent that keeps them can resume. */
  sessions?: Sessions;
  /** The files that a process touches while it refreshes the login. */
  loginFiles?(): string[];
  /** If a failed run is one that no retry would mend: what the user has to do. */
  diagnose?(failure: AgentFailure): string | undefined;
}

export interface BuiltInAgent extends Agent {
  title: string;
  cli: Cli;
  login(): Promise<string>;
  sessions: Sessions;
}

export interface Sessions {
  home(): string;
  files(): AsyncIterable<string>;
  find(id: string): Promise<string | undefined>;
  reader(file: string): RecordReader;
  /** The notes that the agent keeps on a session's project. */
  memory?(file: string, mainCheckout: string): Promise<string[]>;
}

export interface AgentRequest {
  /** Only an author is given the worktree's instruction files: the result under review may have written them. */
  role: Role;
  access: 'write' | 'read';
  worktree: string;
  /** The user's checkout. */
  checkout: string;
  /** In a private folder, which the agent's adapter may add files to. */
  promptFile: string;
  schema?: z.ZodType;
  /** The id of the session to go on with. */
  resume?: string;
  model?: string;
  /** Names of the user's own MCP servers that the agent may use. */
  mcp?: string[];
  /** What the agent's commands may see. */
  env: Record<string, string>;
  /** Absent with `sandbox: false`. */
  sandbox?: Sandbox;
}

export type SandboxedRequest = Required<Pick<AgentRequest, 'worktree' | 'env' | 'sandbox'>>;

/** What the project's settings add to an agent's arguments. */
export type AgentUse = Partial<Pick<AgentRequest, 'checkout' | 'mcp' | 'model'>>;

export interface Health {
  name: string;
  ok: boolean;
  detail: string;
  fix?: string;
}

export interface Invocation {
  command: string[];
  env: Record<string, string>;
  /** To call once the command has ended. */
  finish?(): Promise<void>;
}

export interface AgentFailure {
  exitCode: number | null;
  /** From the agent's structured events, never from its prose. */
  failure?: string;
  /** Whether it got as far as opening a session. */
  started: boolean;
  stderr: string;
}
