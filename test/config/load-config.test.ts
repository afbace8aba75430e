import { symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Config, loadConfig } from '../../src/config/load-config.js';
import { repositoryPath } from '../../src/config/repository-path.js';
import { describeProblem } from '../../src/error/swarm-error.js';
import { problemsOf, scratch } from './scratch.js';

const load = async (text: string): Promise<Config> => loadConfig(await scratch({ 'swarm.yaml': text }));

const FULL = `agent: [Aider, codex]
base: 0123456
concurrency: 2
timeout: 90
setup: npm ci
copy: [.env]
checks:
  - npm test
  - { run: pytest, cwd: ./api/, paths: [api/**], timeout: 10m }
env: [DATABASE_URL]
network: yes
project: shop
sandbox: { write: [~/.cache/tool] }
agents:
  Aider: { command: [aider, --retries, 2, "{prompt_file}"] }
`;

test('has defaults for a missing, empty or commented-out file', async () => {
  const config = await loadConfig(await scratch());
  expect(config).toMatchObject({
    concurrency: 4,
    settings: { agents: [{ name: 'codex' }], base: 'HEAD', timeoutMs: 1_800_000, attempts: 3, sandbox: { write: [] } },
  });
  for (const text of ['', '---\n', '# nothing\nchecks:\n  # - make test\nmodel: null\n'])
    expect(await load(text)).toEqual(config);
});

test('reads every key', async () => {
  expect(await load(FULL)).toMatchObject({
    project: 'shop',
    concurrency: 2,
    settings: {
      agents: [{ name: 'Aider', command: ['aider', '--retries', '2', '{prompt_file}'] }, { name: 'codex' }],
      base: '0123456',
      timeoutMs: 90_000,
      setup: ['npm ci'],
      copy: ['.env'],
      checks: [
        { run: 'npm test', source: 'project' },
        { run: 'pytest', source: 'project', cwd: 'api', paths: ['api/**'], timeoutMs: 600_000 },
      ],
      env: ['DATABASE_URL'],
      network: true,
      sandbox: { write: [join(homedir(), '.cache/tool')] },
    },
  });
  expect((await load('sandbox: false')).settings.sandbox).toBe(false);
});

test.each([
  ['CRLF and a BOM', `\ufeff${FULL.replaceAll('\n', '\r\n')}`],
  ['lone CR', FULL.replaceAll('\n', '\r')],
  ['full-width colons', FULL.replaceAll(': ', '：').replaceAll(':\n', '：\n')],
  ['upper-case keys', FULL.replace(/^\w+/gm, (key) => key.toUpperCase())],
  ['no-break spaces', FULL.replace('npm ci', 'npm\u00a0ci')],
  ['tabs', FULL.replaceAll('\n  ', '\n\t')],
  ['trailing spaces', FULL.replaceAll('\n', '  \n')],
])('reads a file with %s like the clean one', async (_, text) => {
  expect(await load(text)).toEqual(await load(FULL));
});

test('reads the forms of network, and refuses what is no host', async () => {
  const networkOf = async (text) => (await load(`network: ${text}`)).settings.network;
  expect(await networkOf('off')).toBe(false);
  expect(await networkOf('Registries')).toEqual({ hosts: [] });
  expect(await networkOf('[registries, API.example.com, "*.bücher.example", localhost:5432]')).toEqual({
    hosts: ['api.example.com', '*.xn--bcher-kva.example', 'localhost:5432'],
  });
  for (const text of ['registry', '"*"', 'https://example.com/a', '[true, example.com]', 'example.com:99999'])
    expect(JSON.stringify(await problemsOf(load(`network: ${text}`))), text).toContain('network: registries');
});

test('finds another spelling of the name, and refuses two', async () => {
  expect((await loadConfig(await scratch({ 'Swarm.YML': 'concurrency: 9' }))).concurrency).toBe(9);
  const [problem] = await problemsOf(loadConfig(await scratch({ 'swarm.yaml': '', 'swarm.yml': '' })));
  expect(problem?.message).toContain('swarm.yaml and swarm.yml');
});

test.each([
  ['concurency: 2', /:1: unknown key "concurency". Did you mean "concurrency"/],
  ['verify: npm test', /Did you mean "checks"/],
  ['tear_it_down: x', /unknown key "tear_it_down"/],
  ['\nattempts: many', /:2: "attempts" must be a whole number.*"many"/],
  ['timeout: 0', /above zero/],
  ['timeout: 8d', /7 days/],
  ['priority: 1001', /-1000 to 1000/],
  ['agent: codx', /Did you mean "codex"/],
  ['agent: []', /at least one/],
  ['base: --all', /git revision/],
  ['copy: [../secrets]', /outside the repository/],
  ['copy: [.git/config]', /\.git/],
  ['checks:\n  - a\n  - run: b\n    cwd: /elsewhere', /:4: "checks.cwd" leads outside/],
  ['checks:\n  - run: b\n    path: x', /:3: unknown key "path" in "checks". Did you mean "paths"/],
  ['checks:\n  - cwd: api', /"checks.run" must be a shell command, but is missing/],
  ['checks: [! grep a b]', /as a tag/],
  ['agents:\n  a: { command: aider --yes }', /:2: .*list of the program/],
  ['env: [A=1]', /without its value/],
  ['setup: a\nSetup: b', /:2: "setup" is set twice/],
  ['checks: [a', /:1: invalid YAML/],
  ['```yaml\nsetup: a\n```', /code fence/],
  ['just text', /"key: value" pairs/],
])('refuses %j', async (text, message) => {
  const problems = await problemsOf(load(text));
  expect(problems.map(describeProblem)).toEqual([expect.stringMatching(message)]);
  expect(problems[0]).toMatchObject({ file: 'swarm.yaml', line: expect.any(Number), hint: expect.any(String) });
});

test('reports every problem at once, in order', async () => {
  expect((await problemsOf(load('nope: 1\ntimeout: x\nattempts: 0\nnada: 1'))).map(({ line }) => line)).toEqual([
    1, 2, 3, 4,
  ]);
});

test('makes paths into the checkout relative, also through a link', async () => {
  const folder = await scratch({ 'shop/a': '' });
  await symlink(join(folder, 'shop'), join(folder, 'link'));
  expect(repositoryPath(`${folder}/link/src/**`, join(folder, 'shop'))).toBe('src/**');
  expect(repositoryPath(`${folder}/shop-old/src`, join(folder, 'shop'))).toBeUndefined();
  expect(repositoryPath('~/shop/src', join(homedir(), 'shop'))).toBe('src');
});
