import type { z } from 'zod';
import { agentNames } from './agents.js';
import { projectKeys, sharedKeys } from './keys.js';
import { jsonForm } from './values.js';

const DESCRIPTIONS: Record<string, string> = {
  agent: 'A built-in agent or a name under "agents". A list is the failover order.',
  agents:
    'Other agents by name. One with "acp" speaks the Agent Client Protocol. One with "command" gets the prompt on stdin and as {prompt_file}, and answers on stdout.',
  allow: 'What the verdict lets pass that it would otherwise reject.',
  attempts: 'How often an agent may try a task.',
  base: 'The git revision that tasks start from. A remote branch is fetched first.',
  budget: 'The most that one task may use, such as $5 or 500k tokens.',
  candidates: 'How many independent tries a task gets, spread over its agents. The best by evidence is the result.',
  checks: 'Commands that every result must pass.',
  concurrency: 'How many agents run at once, reviewers included.',
  copy: 'Ignored files to bring into each worktree. They never enter a commit.',
  env: "Names of variables that set-up, the agent's commands and the checks may see.",
  issue_comments: 'Keep one comment with the verdict or the question on each GitHub issue that a task comes from.',
  heartbeat_url: "Pinged at a run's start and end, so that a night which never began is noticed.",
  idle_timeout: 'How long an agent may be silent while none of its commands runs, such as 10m.',
  land: 'Whether to land the ready tasks when a run ends. With fix, held ones are fixed until they land.',
  lfs: 'Whether worktrees get the content of Git LFS files, or only their pointers.',
  locks: 'Tasks that share one of these names never overlap.',
  mcp: 'Names of your own MCP servers that Codex and Claude Code may use. They run outside the sandbox.',
  min_free_disk: 'Tasks wait while less than this is free, such as 2GB.',
  model: 'The model of the first agent. Default: its own.',
  mutants:
    'How many times to break the changed lines, to see whether the tests notice: auto, a number, or 0 for never.',
  network:
    "What commands reach. false: a private loopback. registries: the package registries. A list of hosts adds to those. true: the host's network.",
  notify: 'Which messages go to Slack.',
  prices: 'US dollars for a million tokens, by agent, for those that report no cost.',
  priority: 'Higher runs first.',
  project: 'Names the queue. Clones that share a Redis need the same one.',
  protect:
    "Files whose change is never ready without a person. Default: swarm's settings, CI workflows and agents' instructions.",
  review: 'Who holds a result to its task: auto, false, an agent, or { agent, model }.',
  retention: "How long a landed task's branch, snapshots and logs are kept, such as 14d.",
  run_budget: 'The most that one run may use, such as $50 or 20M tokens.',
  sandbox: 'false runs without a sandbox. "write" and "read" list further paths that commands may use.',
  scope: 'Files, folders or globs. A change elsewhere is rejected.',
  services: 'Servers, such as a database, by name. The agent, the reviewer and each check get new ones of their own.',
  setup: 'Commands that prepare a worktree, with network.',
  setup_inputs: 'The files that set-up depends on. It runs again in a reused worktree when one has changed.',
  teardown: 'Commands that undo set-up, whatever the outcome.',
  timeout: 'The time limit of one attempt, such as 30m. A bare number is seconds.',
};

/** The JSON Schema of swarm.yaml, for editors. It is made from the schemas that read the file. */
export function configSchema(): z.core.JSONSchema.BaseSchema {
  const keys = Object.entries<z.ZodType>({ ...sharedKeys('.', agentNames({})), ...projectKeys('.') });
  const properties = keys.map(([key, schema]) => {
    const { anyOf = [jsonForm(schema)] } = jsonForm(schema);
    // A key without a value keeps its default.
    return [key, { description: DESCRIPTIONS[key], anyOf: [...anyOf, { type: 'null' }] }];
  });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'swarm.yaml',
    type: ['object', 'null'],
    properties: Object.fromEntries(properties),
    additionalProperties: false,
  };
}
