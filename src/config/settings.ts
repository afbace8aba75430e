/** Everything that `swarm.yaml` and a task's front matter decide, with the defaults filled in. */
export interface Settings {
  /** In failover order; never empty. */
  agents: AgentChoice[];
  /** For the first agent: a model's name means nothing to another. */
  model?: string;
  /** A git revision, as the user wrote it. */
  base: string;
  timeoutMs: number;
  /** How long an agent may be silent while none of its commands runs. The default depends on the agent. */
  idleTimeoutMs?: number;
  attempts: number;
  /** How many independent tries a task gets. Absent means one. */
  candidates?: number;
  budget?: Budget;
  /** Names of the tasks that this one starts from. */
  needs: string[];
  /** Tasks that share one never overlap. */
  locks: string[];
  /** Higher runs first. */
  priority: number;
  /** `hosts` stands for the project's package registries and these further hosts, each `name`, `*.name` or `name:port`. */
  network: boolean | { hosts: string[] };
  setup: string[];
  /** Globs for the files that set-up reads, where swarm cannot know them. */
  setupInputs?: string[];
  teardown: string[];
  /** Started in this order, anew for each agent and each check. */
  services?: Service[];
  /** Paths or globs, relative to the repository's root. */
  copy: string[];
  /** Names of variables; their values are never stored. */
  env: string[];
  /** Names of the user's own MCP servers that Codex and Claude Code get. */
  mcp?: string[];
  checks: Check[];
  /** Globs, files or folders, relative to the repository's root. Empty means anywhere. */
  scope: string[];
  allow: Allowance[];
  /** How many mutants of the changed lines to try. Absent means `auto`. */
  mutants?: 'auto' | number;
  /** Absent for `auto`. Without `agent`, the model is for the first built-in agent in `agents`. */
  review?: false | { agent?: AgentChoice; model?: string };
  /** Globs for the files whose change a person must see. Absent for the defaults. */
  protect?: string[];
  repeat: boolean;
  /** `false` runs set-up and checks without a sandbox. `write` and `read` list further paths that they may use. */
  sandbox: false | { write: string[]; read?: string[] };
  /** The `state` of every entry under `agents:`, also of those that this task does not use. No command may read it. */
  agentState?: string[];
  /** `pointers` leaves Git LFS files as the pointers that the commit holds. */
  lfs: 'content' | 'pointers';
  /** A task waits while less than this is free. */
  minFreeDiskBytes: number;
  /** By agent, for those that report no cost. */
  prices: Record<string, Prices>;
  /** These four concern the run as a whole. */
  runBudget?: Budget;
  notify: 'each' | 'failures' | 'digest';
  heartbeatUrl?: string;
  land: boolean | 'fix';
  /** Keep a comment with the verdict on the issue that a task was made from. */
  issueComments?: boolean;
}

/** A built-in agent has no `command`. */
export interface AgentChoice {
  name: string;
  command?: string[];
  /** In place of `command`: a program that speaks the Agent Client Protocol, and its arguments. */
  acp?: string[];
  /** With `acp`: its provider's hosts. */
  hosts?: string[];
  /** With `acp`: the user's files and folders of which it gets a copy, such as its login. */
  state?: string[];
  /** Variables that only this agent gets, such as its API key. */
  env?: string[];
}

export interface Check {
  run: string;
  /** `project` comes from `checks` in swarm.yaml, `task` from the task's own `verify`. */
  source: 'project' | 'task';
  /** Relative to the repository's root. */
  cwd?: string;
  /** The check runs only if a changed file matches one of these. */
  paths?: string[];
  timeoutMs?: number;
}

/** A server that commands need. It has `ready`, `port` or both. */
export interface Service {
  name: string;
  run: string;
  /** A command that passes once it is ready. */
  ready?: string;
  /** It is not ready until this port takes connections. */
  port?: number;
  /** Run once it is ready, as a migration is. */
  setup: string[];
  /** For all of the task's commands. */
  env: Record<string, string>;
  /** For getting ready, with `setup`. */
  timeoutMs: number;
}

export type Allowance = 'test-edits' | 'no-change' | 'secrets';

export type Budget = { tokens: number } | { usd: number };

/** US dollars for a million tokens. */
export interface Prices {
  input: number;
  cached: number;
  output: number;
}
