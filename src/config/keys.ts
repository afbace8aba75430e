import { z } from 'zod';
import type { CustomAgents } from './agents.js';
import { budget, prices, size } from './amounts.js';
import type { Allowance, Check, Service, Settings } from './settings.js';
import * as value from './values.js';
import { complaint, expected, mapping } from './yaml/validate.js';

export type ReviewKey = boolean | { agent?: string; model?: string };

const ALLOWANCES: Allowance[] = ['test-edits', 'no-change', 'secrets'];
const PROJECT = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u;
const VARIABLE = /^[A-Za-z_]\w*$/;
const REVIEW_EXAMPLE = 'review: false, review: claude, or review: { agent: claude, model: my-model }';

/** Keys of both swarm.yaml and front matter. One that is named as in `Settings` needs no further code. */
export function sharedKeys(root: string, agents: string[]) {
  const agent = value.oneOf(agents, 'agent: codex', ' (other agents go under "agents" in swarm.yaml)');
  // An editor cannot know the names under `agents`.
  value.writtenAs(agent, () => ({ anyOf: [{ enum: agents }, { type: 'string' }] }));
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

export function projectKeys(root: string) {
  return {
    project: value.matching(PROJECT, 'up to 64 letters, digits, ".", "_" or "-"', 'project: shop'),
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
    heartbeat_url: value.matching(/^https?:\/\/\S+$/i, 'an http or https URL', 'heartbeat_url: https://example.com/up'),
    land: value.flag('land: fix', { fix: 'fix' as const }),
    issue_comments: value.flag('issue_comments: true'),
  };
}

export function taskKeys(root: string) {
  return {
    title: value.matching(/\S/, 'text', 'title: Fix the login form'),
    verify: value.list(check(root, 'task')),
    needs: value.commaList(value.matching(/\S/, "a task's name", 'needs: [add-logger]')),
    repeat: value.flag('repeat: true'),
  };
}

function mutants(): z.ZodType<Settings['mutants']> {
  const example = 'mutants: auto, or mutants: 0 for none';
  const count = value.integer(0, 100, example);
  const either = value.scalar<'auto' | number>('auto or a whole number from 0 to 100', example, (text) =>
    /^auto$/i.test(text) ? 'auto' : count.safeParse(text).data,
  );
  return value.writtenAs(either, () => ({ anyOf: [{ enum: ['auto'] }, value.jsonForm(count)] }));
}

/** `auto` is read as `true`. */
function review(agents: string[], choice: z.ZodType<ReviewKey>): z.ZodType<ReviewKey> {
  const flag = value.flag(REVIEW_EXAMPLE, { auto: true, none: false });
  const word = value.oneOf(['auto', ...agents, 'true', 'yes', 'on', 'false', 'no', 'off', 'none'], REVIEW_EXAMPLE);
  const named = word.transform((agent): ReviewKey => flag.safeParse(agent).data ?? { agent });
  value.writtenAs(named, () => ({ type: ['string', 'boolean'] }));
  return value.scalarOrMapping(named, choice);
}

function variables(): z.ZodType<string[]> {
  return value.commaList(value.matching(VARIABLE, "a variable's name, without its value", 'env: [DATABASE_URL]'));
}

function globs(root: string, example: string): z.ZodType<string[]> {
  return value.commaList(value.insidePath(root, example).transform((path) => (path === '.' ? '**' : path)));
}

function copiedPath(root: string): z.ZodType<string> {
  const error = complaint('cannot bring along the whole checkout or .git', 'Name ignored files, as in copy: [.env]');
  return value.insidePath(root, 'copy: [.env]').refine((path) => !/^(?:\.$|\.git(?:\/|$))/i.test(path), error);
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
  value.writtenAs(entry, () => ({ anyOf: [value.jsonForm(flag), { type: 'string', pattern: 'registries|[.:]' }] }));
  const mixed = complaint('mixes true or false with hosts', `Write ${example}`);
  return value
    .commaList(entry)
    .refine((all) => all.length === 1 || all.every((item) => typeof item === 'string'), mixed)
    .transform((all) =>
      typeof all[0] === 'boolean' ? all[0] : { hosts: all.map(String).filter((host) => host !== 'registries') },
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
  const word = value.anyScalar('a list of words, with {placeholders} in quotes', example);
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
  const needsOne = complaint('needs either `command` or `acp`', `For example: ${example}`);
  const onlyAcp = complaint('takes `hosts` and `state` only with `acp`', `For example: ${acpExample}`);
  const entry = mapping(keys, example)
    .refine((agent) => !agent.command !== !agent.acp, needsOne)
    .refine(({ acp, hosts, state }) => acp || !(hosts || state), onlyAcp);
  return z.record(z.string(), entry, { error: expected('names with their commands', example) });
}

/** By name, as in Compose and GitHub Actions, or as a list. */
function services(): z.ZodType<Service[]> {
  const example = 'services: { redis: { run: redis-server, ready: redis-cli ping } }';
  const envExample = 'env: { REDIS_URL: "redis://localhost:6379" }';
  const badName = complaint('has a key that is no variable’s name', `Write ${envExample}`);
  const env = z
    .record(z.string(), value.anyScalar('a value', envExample), { error: expected('names with values', envExample) })
    .refine((all) => Object.keys(all).every((name) => VARIABLE.test(name)), badName);
  const keys = {
    name: value.matching(/^.+$/, 'a name', 'name: db'),
    run: value.command('run: redis-server'),
    // The word that Compose and `agents` use.
    command: value.command('run: redis-server'),
    ready: value.command('ready: redis-cli ping'),
    port: value.integer(1, 65_535, 'port: 6379'),
    setup: value.list(value.command('setup: npm run migrate')),
    env,
    timeout: value.duration('timeout: 2m'),
  };
  const neverReady = complaint(
    'does not say when it is ready',
    'Add a command, as in ready: redis-cli ping, or port: 6379',
  );
  const one = mapping(keys, example)
    .partial()
    .refine(({ run, command }) => !run !== !command, complaint('needs one command, under "run"', `Write ${example}`))
    .refine(({ ready, port }) => ready || port, neverReady)
    .transform(({ command = '', run = command, setup = [], env = {}, timeout = 2 * 60_000, ...rest }) => {
      return { ...rest, run, setup, env, timeoutMs: timeout };
    });
  const list = z.array(one, { error: expected('names with their commands', example) });
  return value.scalarOrMapping<Service[]>(
    list.transform((all) => all.map((each, index) => ({ ...each, name: each.name ?? `${index + 1}` }))),
    z.record(z.string(), one).transform((all) => Object.entries(all).map(([name, each]) => ({ ...each, name }))),
  );
}
