import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { configSchema } from '../../src/config/json-schema.js';
import { loadConfig } from '../../src/config/load-config.js';
import { scratch } from './scratch.js';

const editor = z.fromJSONSchema(configSchema());

test('every key is described', () => {
  const keys = Object.entries(configSchema().properties);
  expect(keys.length).toBeGreaterThan(20);
  expect(keys.filter(([, { description }]) => !description).map(([key]) => key)).toEqual([]);
});

test.each([
  ['', true],
  ['checks:', true],
  ['attempts: 3\nnetwork: true\ntimeout: 90\nbudget: $5', true],
  ['setup: npm ci\nchecks: [npm test, { run: pytest, cwd: api, paths: [api/**], timeout: 10m }]', true],
  ['agent: [mine, codex]\nagents: { mine: { command: [mine, -n, 3], env: KEY } }', true],
  ['sandbox: false\nallow: [test-edits]\nnotify: digest', true],
  ['sandbox: { write: [~/x] }\nprices: { codex: { input: 1.25, output: 10 } }', true],
  ['attempts: 0', false],
  ['concurrency: many', false],
  ['network: maybe', false],
  ['network: registries\nsandbox: { read: [~/x] }', true],
  ['network: [api.example.com, "localhost:5432"]', true],
  ['notify: loud', false],
  ['allow: [everything]', false],
  ['checks: [{ cwd: api }]', false],
  ['agents: { mine: { command: mine } }', false],
  ['services: { db: { run: serve, ready: ping, setup: [migrate], env: { PORT: 1 }, timeout: 5m } }', true],
  ['services: [{ name: db, command: serve, port: 5432 }]', true],
  ['services: [postgres]', false],
  ['services: { db: { image: postgres, port: 5432 } }', false],
  ['services: { db: { run: serve, port: 70000 } }', false],
  ['chekcs: make', false],
])('an editor and swarm agree on %j', async (text, valid) => {
  const read = await loadConfig(await scratch({ 'swarm.yaml': text })).catch(() => undefined);
  expect([editor.safeParse(parse(text)).success, read !== undefined]).toEqual([valid, valid]);
});
