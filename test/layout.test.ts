import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { project, read } from './support/site.js';

const floors = [
  ['task', 'config', 'git', 'process', 'sandbox', 'shell', 'redact', 'error'],
  ['agents', 'store', 'worktree'],
  ['judge', 'claim', 'report'],
  ['sources', 'worker', 'attempt', 'land', 'relay', 'publish'],
  ['commands', 'setup'],
  ['cli', 'web', 'mcp', 'index.ts', 'workers'],
];

const floorOf = (file) => floors.findIndex((folders) => folders.includes(file.replace(/^src\//, '').split('/')[0]));
const sources = globSync(['src/**/*.{ts,tsx}', 'workers/*.ts'], { cwd: project });
const importsOf = (file) =>
  [...read(join(project, file)).matchAll(/(?:from |import\(|^import )'([^']+)'/gm)].map(([, name]) => name);

test('every source file is on a floor, and imports nothing from a higher one', () => {
  expect(sources.filter((file) => floorOf(file) < 0)).toEqual([]);
  const upward = sources.flatMap((file) =>
    importsOf(file)
      .filter((name) => name.startsWith('.'))
      .map((name) => relative(project, join(project, dirname(file), name)).replace(/\.js$/, '.ts'))
      .filter((imported) => floorOf(imported) > floorOf(file))
      .map((imported) => `${file} imports ${imported}`),
  );
  expect(upward).toEqual([]);
});

test('every dependency is used', () => {
  const used = new Set(sources.flatMap(importsOf).map((name) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]));
  const { dependencies } = JSON.parse(read(join(project, 'package.json')));
  expect(Object.keys(dependencies).filter((name) => !used.has(name))).toEqual([]);
});

test('only the store talks to Redis', () => {
  const outside = sources.filter((file) => !file.startsWith('src/store/'));
  const talks = (file) => /'ioredis'|\bredis\.\w+\(|\bstore\.(redis|keyOf)\b/.test(read(join(project, file)));
  expect(outside.filter(talks)).toEqual([]);
});

test('every source file that the architecture page names exists', () => {
  const named = read(join(project, 'docs/architecture.md')).match(/(?<=`)[\w/-]+\.ts(?=`)/g);
  const isThere = (path) => existsSync(join(project, path)) || sources.some((file) => file.endsWith(`/${path}`));
  expect(named.filter((path) => !isThere(path))).toEqual([]);
});
