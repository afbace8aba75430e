import { join } from 'node:path';
import { z } from 'zod';
import { agentNames, BUILT_IN_AGENTS, type CustomAgents, chooseAgents } from './agents.js';
import { findConfigFile } from './config-file.js';
import { projectKeys, type ReviewKey, sharedKeys } from './keys.js';
import type { Settings } from './settings.js';
import { readTextFile } from './text-file.js';
import { parseYaml } from './yaml/parse.js';
import { mapping, validate } from './yaml/validate.js';

export interface Config {
  project?: string;
  concurrency: number;
  /** How long a landed task's branch, snapshots and logs are kept. */
  retentionMs: number;
  settings: Settings;
  /** The entries under `agents:`, which a task may name too. */
  customAgents: CustomAgents;
}

const TWO_WEEKS_MS = 14 * 24 * 60 * 60 * 1000;
const TASK_ONLY = "It belongs in a task's front matter";
const MISPLACED = new Map([
  ['verify', 'Did you mean "checks"? "verify" belongs in a task\'s front matter'],
  ['title', TASK_ONLY],
  ['repeat', TASK_ONLY],
  ['needs', TASK_ONLY],
  ['retries', 'Did you mean "attempts"?'],
]);

export async function loadConfig(root: string): Promise<Config> {
  const file = await findConfigFile(root);
  const yaml = parseYaml(file === undefined ? '' : await readTextFile(join(root, file), file), file ?? 'swarm.yaml');
  // Read ahead of validation, so that a faulty entry does not also make its name unknown.
  const declared = z.object({ agents: z.record(z.string(), z.unknown()) }).safeParse(yaml.data).data?.agents ?? {};
  const keys = { ...sharedKeys(root, agentNames(declared)), ...projectKeys(root) };
  const schema = mapping(keys, 'checks: [npm test]', MISPLACED).partial();
  const { project, concurrency = 4, retention: retentionMs = TWO_WEEKS_MS, ...rest } = validate(yaml, schema);
  const { agents: customAgents = {}, ...set } = rest;
  return { project, concurrency, retentionMs, customAgents, settings: override(defaultSettings(), set, customAgents) };
}

export function defaultSettings(): Settings {
  return {
    agents: [{ name: BUILT_IN_AGENTS[0] }],
    base: 'HEAD',
    timeoutMs: 30 * 60 * 1000,
    attempts: 3,
    priority: 0,
    network: false,
    setup: [],
    copy: [],
    env: [],
    checks: [],
    scope: [],
    allow: [],
    repeat: false,
    sandbox: { write: [] },
    needs: [],
    locks: [],
    teardown: [],
    lfs: 'content',
    minFreeDiskBytes: 1024 ** 3,
    prices: {},
    notify: 'each',
    land: false,
  };
}

/** The keys whose setting has another name. */
const RENAMED: Record<string, keyof Settings> = {
  timeout: 'timeoutMs',
  idle_timeout: 'idleTimeoutMs',
  min_free_disk: 'minFreeDiskBytes',
  setup_inputs: 'setupInputs',
  run_budget: 'runBudget',
  heartbeat_url: 'heartbeatUrl',
  issue_comments: 'issueComments',
};

type Keys = Partial<Omit<Settings, 'review' | 'agents'>> & { agent?: string[]; review?: ReviewKey };

/** `settings` with the keys that a file sets laid over it. */
export function override(settings: Settings, { agent, review, ...keys }: Keys, custom: CustomAgents): Settings {
  const set = Object.fromEntries(Object.entries(keys).map(([key, value]) => [RENAMED[key] ?? key, value]));
  const agents = agent ?? settings.agents.map(({ name }) => name);
  // The project's model is for the project's agent, not for another that a task picks.
  const inherited = agents[0] === settings.agents[0]?.name ? settings : { ...settings, model: undefined };
  const reviewer = review !== undefined && { review: reviewSetting(review, custom) };
  const agentState = Object.values(custom).flatMap(({ state = [] }) => state);
  const hidden = agentState.length > 0 && { agentState };
  return { ...inherited, ...set, ...reviewer, ...hidden, agents: chooseAgents(agents, custom) };
}

function reviewSetting(review: ReviewKey, custom: CustomAgents): Settings['review'] {
  if (typeof review === 'boolean') return review && undefined;
  const [agent] = chooseAgents(review.agent === undefined ? [] : [review.agent], custom);
  return { agent, model: review.model };
}
