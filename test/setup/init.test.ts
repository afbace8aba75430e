import { chmod, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.js';
import { init } from '../../src/setup/init.js';
import { type Files, problemsOf, scratch } from '../config/scratch.js';

async function repository(files: Files): Promise<string> {
  const root = await scratch(files);
  await execa('git', ['init', '--quiet'], { cwd: root });
  await execa('git', ['add', '.'], { cwd: root });
  return root;
}

const scripts = (all: Record<string, string>): Files => ({ 'package.json': JSON.stringify({ scripts: all }) });
const NODE = scripts({ test: 'node --test' });
const VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore";
const PYTEST = { 'tests/test_a.py': 'def test_a(): pass' };
const UNITTEST = { 'tests/test_a.py': 'import unittest' };

test.each<[string, Files, string[], string[]]>([
  ['nothing', {}, [], []],
  [
    'npm',
    { ...scripts({ test: 'jest', lint: 'eslint .' }), 'package-lock.json': '' },
    ['npm ci'],
    ['npm test', 'npm run lint'],
  ],
  [
    'an ignored lock',
    { ...NODE, 'package-lock.json': '', '.gitignore': '*-lock.json' },
    ['npm install --no-package-lock'],
    ['npm test'],
  ],
  [
    'a placeholder',
    scripts({ test: 'echo "Error: no test specified" && exit 1' }),
    ['npm install --no-package-lock'],
    [],
  ],
  [
    'a test script that installs first',
    scripts({ pretest: 'lerna bootstrap', test: 'tape' }),
    ['npm install --no-package-lock', 'npm run pretest'],
    ['npm test'],
  ],
  [
    'a watcher',
    scripts({ test: 'jest --watchAll', 'test:ci': 'jest' }),
    ['npm install --no-package-lock'],
    ['npm run test:ci'],
  ],
  [
    'pnpm',
    { ...NODE, 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': '', 'web/package.json': '{}' },
    ['pnpm install --frozen-lockfile'],
    ['pnpm test'],
  ],
  ['yarn classic', { ...NODE, 'yarn.lock': '' }, ['yarn install --frozen-lockfile'], ['yarn test']],
  ['yarn berry', { ...NODE, 'yarn.lock': '__metadata:' }, ['yarn install --immutable'], ['yarn test']],
  [
    'uv',
    { ...PYTEST, 'uv.lock': '', 'pyproject.toml': '[dependency-groups]\ntest = ["pytest"]' },
    ['uv sync --locked --group test'],
    ['.venv/bin/python -m pytest'],
  ],
  [
    'poetry',
    { ...PYTEST, 'pyproject.toml': '[tool.poetry]\npytest = "8"' },
    [VENV, 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction'],
    ['.venv/bin/python -m pytest'],
  ],
  [
    'pyproject',
    { ...PYTEST, 'pyproject.toml': '[project]\n[project.optional-dependencies]\ndev = []' },
    [VENV, ".venv/bin/python -m pip install -e '.[dev]' pytest"],
    ['.venv/bin/python -m pytest'],
  ],
  [
    'requirements',
    { ...UNITTEST, 'requirements.txt': '' },
    [VENV, '.venv/bin/python -m pip install -r requirements.txt'],
    ['.venv/bin/python -m unittest discover -s tests'],
  ],
  ['bare Python', UNITTEST, [], ['python3 -m unittest discover -s tests']],
  ['Go', { 'go.mod': '' }, ['go mod download'], ['go test ./...']],
  [
    'Cargo',
    { 'Cargo.toml': '[workspace]', 'Cargo.lock': '', 'core/Cargo.toml': '' },
    ['cargo fetch --locked'],
    ['cargo test --offline --workspace'],
  ],
  ['Make', { Makefile: 'CC := cc\r\nall check: a.c\r\n\ttrue\r\n' }, [], ['make check']],
  ['a Makefile without tests', { Makefile: 'test := 1\n.PHONY: test\nall:\n' }, [], []],
  ['a Makefile that wraps Go', { Makefile: 'test:', 'go.mod': '' }, ['go mod download'], ['go test ./...']],
  [
    'CMake',
    { 'CMakeLists.txt': 'option(A_BUILD_TESTS "" OFF)\nINCLUDE (CTest)', 'lib/CMakeLists.txt': '', Makefile: 'test:' },
    ["cmake -S . -B build -DA_BUILD_TESTS=ON && echo '*' > build/.gitignore"],
    ['cmake --build build --parallel 4 && ctest --test-dir build --output-on-failure'],
  ],
  [
    'Maven',
    { 'pom.xml': '<modules>', mvnw: '', 'core/pom.xml': '' },
    ['./mvnw -B test --fail-never'],
    ['./mvnw -B --offline test'],
  ],
  [
    'Gradle',
    { 'settings.gradle.kts': '', 'app/build.gradle.kts': '' },
    ['gradle help', 'gradle --continue test --tests OnlyToDownload || true'],
    ['gradle --offline --continue test'],
  ],
])('detects %s, and writes what it reports', async (_, files, setup, checks) => {
  const root = await repository(files);
  const expected = { setup, checks: checks.map((run) => ({ run })) };
  expect(await init({ cwd: root, trial: false })).toMatchObject(expected);
  expect((await loadConfig(root)).settings).toMatchObject(expected);
});

test('gives each folder of a polyglot repository its own checks', async () => {
  const root = await repository({
    'my api/go.mod': '',
    'web/package.json': '{"scripts":{"test":"vitest"}}',
    'examples/go.mod': '',
  });
  expect((await init({ cwd: root, trial: false })).notes).toEqual([
    expect.stringContaining('web/node_modules/ to .gitignore'),
  ]);
  expect((await loadConfig(root)).settings).toMatchObject({
    setup: ["cd 'my api' && go mod download", 'cd web && npm install --no-package-lock'],
    checks: [
      { run: 'go test ./...', cwd: 'my api', paths: ['my api/**'] },
      { run: 'CI=true npm test', cwd: 'web', paths: ['web/**'] },
    ],
  });
});

test.each([
  ['.git/hooks/pre-commit', '#!/bin/sh\nset -e\nexec make lint\n', 'make lint'],
  [
    '.git/hooks/pre-commit',
    '#!/usr/bin/env python3\nprint()\n',
    '"$(git rev-parse --git-common-dir)"/hooks/pre-commit',
  ],
  ['.githooks/pre-commit', '#!/bin/sh\nif true; then\n  make\nfi\n', './.githooks/pre-commit'],
  ['.husky/pre-commit', '. "$(dirname -- "$0")/_/husky.sh"\nnpm run lint\n', 'npm run lint'],
  ['.pre-commit-config.yaml', 'repos: []', 'pre-commit run --all-files'],
])('offers %s and an ignored .env as comments that work once uncommented', async (hook, script, run) => {
  const root = await repository({ [hook]: script, '.gitignore': '.env', '.env': 'A=1' });
  await chmod(join(root, hook), 0o755);
  if (hook.startsWith('.githooks')) await execa('git', ['config', 'core.hooksPath', '.githooks'], { cwd: root });
  const { file } = await init({ cwd: root, trial: false });
  expect((await loadConfig(root)).settings).toMatchObject({ checks: [], copy: [] });
  await writeFile(file, (await readFile(file, 'utf8')).replace(/# (?=- |[a-z]+: )/g, ''));
  expect((await loadConfig(root)).settings).toMatchObject({ checks: [{ run: 'make test' }, { run }], copy: ['.env'] });
});

test('replaces a settings file only with force, under its own name', async () => {
  const root = await repository({ 'swarm.yml': 'attempts: 1' });
  expect(await problemsOf(init({ cwd: root, trial: false }))).toMatchObject([
    { file: 'swarm.yml', hint: expect.stringContaining('--force') },
  ]);
  expect((await loadConfig(root)).settings.attempts).toBe(1);
  await init({ cwd: root, force: true });
  expect((await loadConfig(root)).settings.attempts).toBe(3);
});
