import { z } from 'zod';
import type { CustomAgents } from './agents.js';
import { budget, prices, size } from './amounts.js';
import { jsonForm, writtenAs } from './json-form.js';
import { services } from './services.js';
import type { Allowance, Budget, Check, Settings } from './settings.js';
import * as value from './values.js';
import { complaint, expected, mapping } from './yaml/validate.js';

type Schemas<Values> = { [Key in keyof Values]-?: z.ZodType<Values[Key]> };

export interface SharedKeys
  extends Pick<
    Settings,
    | 'model'
    | 'base'
    | 'attempts'
    | 'candidates'
    | 'priority'
    | 'network'
    | 'scope'
    | 'allow'
    | 'locks'
    | 'budget'
    | 'mutants'
    | 'protect'
  > {
  agent: string[];
  timeout: number;
  idle_timeout: number;
  review: ReviewKey;
}

export type ReviewKey = boolean | { agent?: string; model?: string };

export interface ProjectKeys
  extends Pick<
    Settings,
    | 'setup'
    | 'copy'
    | 'env'
    | 'mcp'
    | 'checks'
    | 'sandbox'
    | 'teardown'
    | 'services'
    | 'lfs'
    | 'prices'
    | 'notify'
    | 'land'
  > {
  project: string;
  concurrency: number;
  agents: CustomAgents;
  run_budget: Budget;
  setup_inputs: string[];
  min_free_disk: number;
  heartbeat_url: string;
  issue_comments: boolean;
  retention: number;
}

export interface TaskKeys extends Pick<Settings, 'repeat' | 'needs'> {
  title: string;
  verify: Check[];
}

const ALLOWANCES: Allowance[] = ['test-edits', 'no-change', 'secrets'];
const REVIEW_EXAMPLE = 'review: false, review: claude, or review: { agent: claude, model: my-model }';

/** Keys of both swarm.yaml and front matter. One that is named as in `Settings` needs no further code. */
export function sharedKeys(root: string, agents: string[]): Schemas<SharedKeys> {
  const agent = value.oneOf(agents, 'agent: codex', ' (other agents go under "agents" in swarm.yaml)');
  // An editor cannot know the names under `agents`.
  writtenAs(agent, () => ({ anyOf: [{ enum: agents }, { type: 'string' }] }));
  const model = value.matching(/^[^\s-].*$/, "a model's name", 'model: my-model');
  return {
    agent: value.commaList(agent).refine((names) => names.length > 0, expected('at least one name', 'agent: codex')),
    model,
    // A leading dash would reach git as an option.
    base: value.matching(/^[^\s-].*$/, 'a git revision', 'base: origin/main'),
    timeout: value.duration(),
    idle_timeout: value.duration('idle_timeout: 10m'),
    budget: budget('budget'),
    locks: value.commaList(
      value.matching(/\S/, 'a name', 'locks: [db]').transform((name) => name.normalize('NFKC').toLowerCase()),
    ),
    attempts: value.integer(1, 100, 'attempts: 3'),
    candidates: value.integer(1, 10, 'candidates: 3'),
    priority: value.integer(-1000, 1000, 'priority: 10'),
    network: network(),
    scope: globs(root, 'scope: [src/api/**, test/**]'),
    allow: value.commaList(value.oneOf(ALLOWANCES, 'allow: [test-edits]')),
    mutants: mutants(),
    review: review(agents, mapping({ agent: agent.optional(), model: model.optional() }, REVIEW_EXAMPLE)),
    protect: globs(root, 'protect: [swarm.yaml, migrations/**]'),
  };
}

export function projectKeys(root: string): Schemas<ProjectKeys> {
  return {
    project: value.matching(
      /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u,
      'up to 64 letters, digits, ".", "_" or "-"',
      'project: shop',
    ),
    concurrency: value.integer(1, 256, 'concurrency: 4'),
    setup: value.list(value.command('setup: npm ci')),
    setup_inputs: globs(root, 'setup_inputs: [package-lock.json]'),
    teardown: value.list(value.command('teardown: ./scripts/drop-test-database')),
    services: services(),
    copy: value.commaList(copiedPath(root)),
    env: variables(),
    mcp: value.commaList(value.matching(/^[\w-]+$/, "an MCP server's name", 'mcp: [docs]')),
    checks: value.list(check(root, 'project')),
    sandbox: sandbox(),
    agents: customAgents(),
    lfs: value.oneOf(['content', 'pointers'], 'lfs: pointers'),
    min_free_disk: size('min_free_disk: 2GB'),
    retention: value.duration('retention: 14d', 3650),
    run_budget: budget('run_budget'),
    prices: prices(),
    notify: value.oneOf(['each', 'failures', 'digest'], 'notify: failures'),
    heartbeat_url: value.matching(
      /^https?:\/\/\S+$/i,
      'an http or https URL',
      'heartbeat_url: https://example.com/ping',
    ),
    land: land(),
    issue_comments: value.flag('issue_comments: true'),
  };
}

export function taskKeys(root: string): Schemas<TaskKeys> {
  return {
    title: value.matching(/\S/, 'text', 'title: Fix the login form'),
    verify: value.list(check(root, 'task')),
    needs: value.commaList(value.matching(/\S/, "a task's name", 'needs: [add-logger]')),
    repeat: value.flag('repeat: true'),
  };
}

function land(): z.ZodType<Settings['land']> {
  const flag = value.flag('land: true');
  const either = value.scalar<Settings['land']>('true, false or fix', 'land: fix', (text) =>
    /^fix$/i.test(text) ? 'fix' : flag.safeParse(text).data,
  );
  return writtenAs(either, () => ({ anyOf: [{ enum: ['fix'] }, jsonForm(flag)] }));
}

function mutants(): z.ZodType<Settings['mutants']> {
  const example = 'mutants: auto, or mutants: 0 for none';
  const count = value.integer(0, 100, example);
  const either = value.scalar<'auto' | number>('auto or a whole number from 0 to 100', example, (text) =>
    /^auto$/i.test(text) ? 'auto' : count.safeParse(text).data,
  );
  return writtenAs(either, () => ({ anyOf: [{ enum: ['auto'] }, jsonForm(count)] }));
}

/** `auto` is read as `true`. */
function review(agents: string[], choice: z.ZodType<ReviewKey>): z.ZodType<ReviewKey> {
  const flag = value.flag(REVIEW_EXAMPLE);
  const word = value.oneOf(['auto', ...agents, 'true', 'yes', 'on', 'false', 'no', 'off', 'none'], REVIEW_EXAMPLE);
  const named = word.transform(
    (agent) => agent !== 'none' && (agent === 'auto' || (flag.safeParse(agent).data ?? { agent })),
  );
  return value.scalarOrMapping<ReviewKey>(
    writtenAs(named, () => ({ type: ['string', 'boolean'] })),
    choice,
  );
}

function variables(): z.ZodType<string[]> {
  return value.commaList(
    value.matching(/^[A-Za-z_]\w*$/, "a variable's name, without its value", 'env: [DATABASE_URL]'),
  );
}

function globs(root: string, example: string): z.ZodType<string[]> {
  return value.commaList(value.insidePath(root, example).transform((path) => (path === '.' ? '**' : path)));
}

function copiedPath(root: string): z.ZodType<string> {
  const message = complaint(
    'cannot bring along the whole checkout or .git',
    'Name the ignored files, as in copy: [.env]',
  );
  return value.insidePath(root, 'copy: [.env]').refine((path) => !/^(?:\.$|\.git(?:\/|$))/i.test(path), message);
}

function check(root: string, source: Check['source']): z.ZodType<Check> {
  const command = value.command(`${source === 'task' ? 'verify' : 'checks'}: npm test`);
  const options = {
    run: command,
    cwd: value.insidePath(root, 'cwd: api').optional(),
    paths: globs(root, 'paths: [api/**]').optional(),
    timeout: value.duration().optional(),
  };
  return value.scalarOrMapping<Check>(
    command.transform((run) => ({ run, source })),
    mapping(options, '{ run: pytest, cwd: api }').transform(({ run, cwd, paths, timeout }) => ({
      run,
      source,
      ...(cwd !== undefined && cwd !== '.' && { cwd: cwd.replace(/\/$/, '') }),
      // An empty list would switch the check off for good.
      ...(paths !== undefined && paths.length > 0 && { paths }),
      ...(timeout !== undefined && { timeoutMs: timeout }),
    })),
  );
}

function network(): z.ZodType<Settings['network']> {
  const example = 'network: registries, or network: [api.example.com, localhost:5432]';
  const flag = value.flag(example);
  const entry = value.scalar<boolean | string>("true, false, registries or a host's name", example, (text) =>
    /^registries$/i.test(text) ? 'registries' : (flag.safeParse(text).data ?? hostPattern(text)),
  );
  writtenAs(entry, () => ({ anyOf: [jsonForm(flag), { type: 'string', pattern: 'registries|[.:]' }] }));
  return value
    .commaList(entry)
    .refine(
      (entries) => entries.length === 1 || entries.every((item) => typeof item === 'string'),
      complaint('mixes true or false with hosts', `Write ${example}`),
    )
    .transform((entries) =>
      typeof entries[0] === 'boolean'
        ? entries[0]
        : { hosts: entries.filter((item) => item !== 'registries').map(String) },
    );
}

/** A dot or a port is required, so that a misspelt `registries` is not taken for a host. */
function hostPattern(text: string): string | undefined {
  const [, wildcard = '', name = '', port = ''] = /^(\*\.)?([^\s/:@*?#\\]+|\[[\da-f:]+\])(:\d+)?$/i.exec(text) ?? [];
  const url = `http://${name}${port}`;
  return /[.:]/.test(name + port) && URL.canParse(url) ? wildcard + new URL(url).hostname + port : undefined;
}

function sandbox(): z.ZodType<Settings['sandbox']> {
  const example = 'sandbox: { write: [~/.cache/my-tool] }';
  const paths = value.commaList(value.absolutePath(example));
  return value.scalarOrMapping<Settings['sandbox']>(
    value.flag(`sandbox: false, or ${example}`).transform((on) => on && { write: [] }),
    mapping({ write: paths.default([]), read: paths.optional() }, example),
  );
}

function customAgents(): z.ZodType<CustomAgents> {
  const example = 'agents: { aider: { command: [aider, --message-file, "{prompt_file}"] } }';
  const error = expected('a list of the program and its arguments', example);
  const word = z.string({ error: expected('a list of words, with {placeholders} in quotes', example) });
  writtenAs(word, () => ({ type: ['string', 'number', 'boolean'] }));
  const command = z.array(word, { error }).refine(([program]) => Boolean(program), error);
  const acpExample = 'agents: { goose: { acp: [goose, acp], hosts: [api.example.com], state: [~/.config/goose] } }';
  const host = value.scalar('a host’s name', acpExample, hostPattern);
  const keys = {
    command: command.optional(),
    acp: command.optional(),
    env: variables().optional(),
    hosts: value.commaList(host).optional(),
    state: value.commaList(value.absolutePath(acpExample)).optional(),
  };
  const entry = mapping(keys, example)
    .refine(
      (agent) => !agent.command !== !agent.acp,
      complaint('needs either `command` or `acp`', `For example: ${example}`),
    )
    .refine(
      ({ acp, hosts, state }) => acp || !(hosts || state),
      complaint('takes `hosts` and `state` only with `acp`', `For example: ${acpExample}`),
    );
  return z.record(z.string(), entry, {
    error: expected('names with their commands', example),
  });
}
