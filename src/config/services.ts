import { z } from 'zod';
import { jsonForm, writtenAs } from './json-form.js';
import type { Service } from './settings.js';
import * as value from './values.js';
import { complaint, expected, mapping } from './yaml/validate.js';

const EXAMPLE = 'services: { redis: { run: redis-server, ready: redis-cli ping } }';
const DEFAULT_TIMEOUT_MS = 2 * 60_000;

/** By name, as in Compose and GitHub Actions, or as a list. */
export function services(): z.ZodType<Service[]> {
  const one = service();
  const byName = z.record(z.string(), one);
  const list = z.array(one, { error: expected('names with their commands', EXAMPLE) });
  return value.scalarOrMapping<Service[]>(
    writtenAs(
      list.transform((all) => all.map((each, index) => ({ ...each, name: each.name ?? `${index + 1}` }))),
      () => ({ type: 'array', items: jsonForm(one) }),
    ),
    byName.transform((all) => Object.entries(all).map(([name, each]) => ({ ...each, name }))),
  );
}

function service(): z.ZodType<Omit<Service, 'name'> & { name?: string }> {
  const variables = 'env: { REDIS_URL: "redis://localhost:6379" }';
  const text = writtenAs(z.string({ error: expected('a value', variables) }), () => ({
    type: ['string', 'number', 'boolean'],
  }));
  const keys = {
    name: value.matching(/^.+$/, 'a name', 'name: db').optional(),
    run: value.command('run: redis-server').optional(),
    // The word that Compose and `agents` use.
    command: value.command('run: redis-server').optional(),
    ready: value.command('ready: redis-cli ping').optional(),
    port: value.integer(1, 65_535, 'port: 6379').optional(),
    setup: value.list(value.command('setup: npm run migrate')).optional(),
    env: z
      .record(z.string(), text, { error: expected('names with their values', variables) })
      .refine(
        (env) => Object.keys(env).every((name) => /^[A-Za-z_]\w*$/.test(name)),
        complaint('has a key that is no variable’s name', `Write ${variables}`),
      )
      .optional(),
    timeout: value.duration('timeout: 2m').optional(),
  };
  return mapping(keys, EXAMPLE)
    .refine(
      ({ run, command }) => (run === undefined) !== (command === undefined),
      complaint('needs one command, under "run"', `Write ${EXAMPLE}`),
    )
    .refine(
      ({ ready, port }) => (ready ?? port) !== undefined,
      complaint('does not say when it is ready', 'Add a command, as in ready: redis-cli ping, or port: 6379'),
    )
    .transform(({ run, command = '', setup = [], env = {}, timeout = DEFAULT_TIMEOUT_MS, ...rest }) => ({
      ...rest,
      run: run ?? command,
      setup,
      env,
      timeoutMs: timeout,
    }));
}
