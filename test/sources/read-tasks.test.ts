import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load-config.js';
import { describeProblem } from '../../src/error/swarm-error.js';
import { readTasks } from '../../src/sources/files/read-tasks.js';
import type { TaskSpec } from '../../src/task/spec.js';
import { problemsOf, scratch } from '../config/scratch.js';

async function read(root: string, ...args: string[]): Promise<TaskSpec[]> {
  return readTasks(args, { cwd: root, root, config: await loadConfig(root) });
}

const FILES = [
  '10-c.md',
  '2-b.TXT',
  '1-a.markdown',
  'README.md',
  'readme-fix.md',
  '.hidden.md',
  '10-c.md~',
  'a.png',
  'done/old.md',
]
  .map((name) => `t/${name}`)
  .concat('[x]/a[1].md', '[x]/a1.md', 'none/README.md');

test.each([
  [['t'], ['1-a', '2-b', '10-c', 'readme-fix']],
  [['t/*'], ['1-a', '2-b', '10-c', 'readme-fix']],
  [['t/**/*.md'], ['10-c', 'old', 'readme-fix']],
  [['t/10-c.md', 't/README.md', './t/../t/10-c.md'], ['10-c']],
  [['t/README.md'], ['README']],
  [['[x]/a[1].md'], ['a[1]']],
  [['[x]/a?.md'], ['a1']],
  [['none', 'none/*.md'], []],
])('%j stands for %j', async (args, names) => {
  const root = await scratch(Object.fromEntries(FILES.map((name) => [name, 'Fix it'])));
  expect((await read(root, ...args)).map(({ name }) => name)).toEqual(names);
});

test('reads ~/ paths outside the repository, and a linked file once', async () => {
  const home = await scratch({ 'night/a.md': 'Fix it' });
  await symlink('a.md', join(home, 'night/b.md'));
  vi.stubEnv('HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await read(await scratch(), '~/night/*.md')).toMatchObject([{ name: 'a', file: join(home, 'night/a.md') }]);
});

test('line ends, a BOM and blank lines around the text change nothing', async () => {
  const clean = '---\nverify: make\n---\n# Fix\nit\n';
  const root = await scratch({
    'a.md': clean,
    'b.md': `\ufeff\r\n${clean.replaceAll('\n', '\r\n')}\r\n`,
    'c.md': clean.replaceAll('\n', '\r'),
  });
  const [first, ...others] = (await read(root, '.')).map(({ name, file, ...rest }) => rest);
  expect(others).toEqual([first, first]);
});

test('reports every problem of every file at once', async () => {
  const root = await scratch({
    'tasks/big.md': 'x'.repeat(901 * 1024),
    'tasks/binary.md': 'a\0b',
    'tasks/fine.md': 'Fix it',
    'tasks/fine.txt': 'Fix it',
    'tasks/two.md': '---\nattempts: x\n---\nVerify:',
    'tasks/utf16.md': Buffer.from('\ufeffFix it', 'utf16le'),
  });
  await symlink('gone', join(root, 'tasks/link.md'));
  const problems = await problemsOf(read(root, 'tasks/fnie.md', 'task/*.md', 'tasks'));
  expect(problems.map(describeProblem)).toEqual(
    [
      /no such file or folder. Did you mean "tasks\/fine.md"/,
      /no such folder: task. Did you mean "tasks\/\*.md"/,
      /big.md: .*900 KB/,
      /binary.md: .*binary/,
      /link.md: .*cannot be read/,
      /two.md:2: /,
      /two.md:4: /,
      /utf16.md: .*not UTF-8/,
      /fine.txt: two tasks have the name "fine"/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test('the examples are valid', async () => {
  const tasks = await read(await scratch(), fileURLToPath(new URL('../../tasks', import.meta.url)));
  expect(
    Object.fromEntries(tasks.map(({ name, settings }) => [name, settings.checks.map(({ run }) => run)])),
  ).toMatchObject({
    'document-environment': [],
    'fix-lint-warnings': ['npm run lint'],
    'reject-negative-quantity': ['npm test -- cart'],
    'rethrow-in-fetch-user': ['npm test -- client'],
    'zenkaku-postal-code': ['npm test -- postal-code'],
  });
});
