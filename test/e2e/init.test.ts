import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { test } from '../support/fixtures.js';
import { read } from '../support/site.js';

const workflow = (...runs) => ({
  '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: { ci: { steps: runs.map((run) => ({ run })) } } }),
});
const makefile = (recipes) => ({
  Makefile: Object.entries(recipes)
    .map(([target, recipe]) => `${target}:\n\t@${recipe}\n`)
    .join(''),
});
const written = (site) => parse(read(join(site.repo, 'swarm.yaml')));

test("init tries the workflow's commands, says how each fared, and writes those that work", async ({ site }) => {
  site.commit({
    ...makefile({
      deps: 'touch installed',
      test: 'test -e installed && touch report.out && printf "1..1\\nok 1 - adds\\n"',
      'test-old': 'printf "1..2\\nok 1 - adds\\nnot ok 2 - rounds\\n"; false',
      'test-none': 'echo "No tests were found!!!"',
      lint: 'false',
      'test-colour': 'test -z "$$NO_COLOR"',
    }),
    ...workflow(
      'make deps',
      'make test',
      'make test-old',
      'make test-none',
      'make lint',
      'make test-colour',
      'make release',
    ),
  });
  const { trial, notes, exitCode, stderr } = await site.json('init', '--force');
  expect([exitCode, trial.checks.map(({ status }) => status)]).toEqual([
    0,
    ['passed', 'red', 'no_tests', 'red', 'passed'],
  ]);
  expect(trial.checks[1].detail).toContain('rounds');
  expect(stderr).toMatch(/set-up: make deps.*check: make test\n +passed 1 test /s);
  expect(notes.join('\n')).toMatch(/create report\.out\..*publishes: make release/s);
  expect(written(site)).toEqual({
    setup: ['make deps'],
    checks: ['make test', 'make test-old', 'unset NO_COLOR && make test-colour'],
  });
  expect(site.git('status', '--porcelain')).toBe('');
});

test("init falls back on the manifests when the workflow's set-up fails, and --no-trial runs nothing", async ({
  site,
}) => {
  site.commit({ ...makefile({ deps: 'false', test: 'true' }), ...workflow('make deps', 'make test') });
  const untried = await site.json('init', '--force', '--no-trial');
  expect([untried.trial, untried.stderr]).toEqual([undefined, '']);
  const { stdout } = await site.swarm(['init', '--force']);
  expect(stdout).toMatch(/✓ make test passed.*did no better: make deps exited with 2/s);
  expect(written(site)).toEqual({ checks: ['make test'] });
});

test.for([
  [
    { test: 'npm run lint && npm run test:unit', 'test:unit': 'node --test' },
    'npm run test:unit',
    workflow('npm test', 'npm run test:unit'),
  ],
  [{ pretest: 'npm run lint', test: 'node --test' }, 'export PATH="$PWD/node_modules/.bin:$PATH" && node --test'],
])('init keeps the tests of a script whose linter is red, once: %j', async ([scripts, check, files], { site }) => {
  site.commit({
    ...files,
    'package.json': JSON.stringify({ scripts: { ...scripts, lint: 'sh eslint' } }),
    eslint: 'exit 1',
    'a.test.js': "require('node:test')('adds', () => {});",
  });
  await site.swarm(['init', '--force']);
  expect(written(site).checks).toEqual([check]);
  expect(read(join(site.repo, 'swarm.yaml'))).toContain('before its tests ran.\n  # - npm test');
});

test.for([{ write: [] }, false])(
  "set-up installs hooks in a worktree with the checkout's name, and the checkout's stay (sandbox: %j)",
  async (sandbox, { site }) => {
    const state = () => [read(join(site.repo, '.git/config')), readdirSync(join(site.repo, '.git/hooks'))];
    const before = state();
    site.configure({
      sandbox,
      setup: [
        'echo "exit 1" > "$(git rev-parse --git-path hooks)/pre-commit"',
        'echo 1 > "$(git rev-parse --git-path info)/lefthook.checksum"',
        'git config core.hooksPath .husky/_ && git log -1',
      ],
      checks: ['git status'],
    });
    const task = await site.run('basename "$PWD" > a.txt; report a.txt');
    expect(site.git('show', `${task.commit}:a.txt`)).toBe(site.repo.split('/').at(-1));
    expect([state(), existsSync(join(site.repo, '.git/info/lefthook.checksum'))]).toEqual([before, false]);
  },
);
