import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openContext } from '../../src/attempt/context.js';
import { defaultSettings } from '../../src/config/load-config.js';
import { newMark } from '../../src/process/mark.js';
import { originOf } from '../../src/task/origin.js';
import { keepSlots, leaseSlot } from '../../src/worktree/pool.js';
import { runShell } from '../../src/worktree/run-command.js';
import { setUp } from '../../src/worktree/set-up.js';
import { test } from './yard.js';

/** Gives a function that sets up a new worktree at a commit. It says whether set-up ran, and runs a command there. */
async function worktrees({ site, yard }, settings) {
  const ends = [await keepSlots(yard.repo)];
  site.closers.push(() => Promise.all(ends.map((end) => end())));
  const base = site.git('rev-parse', 'HEAD');
  return async (commit = base) => {
    const logs = join(site.root, `logs-${ends.length}-${Math.random()}`);
    mkdirSync(logs);
    const task = { id: 'job', base, origin: originOf(yard.repo), settings: { ...defaultSettings(), ...settings } };
    const context = await openContext(yard.repo, task, { mark: newMark(), logs, signal: new AbortController().signal });
    const { slot, release } = await leaseSlot(yard.repo);
    ends.push(release);
    const { failure } = await setUp(context, slot, commit, 'setup');
    const sh = async (run) => (await runShell(context, { run, worktree: slot.path, log: 'sh' })).output;
    return { ran: existsSync(join(logs, 'setup-1.log')), failure, path: slot.path, sh };
  };
}

test('a virtual environment is made once, and each copy runs and installs in its own worktree', async ({
  site,
  yard,
}) => {
  site.commit({ '.gitignore': '.venv\n' });
  const open = await worktrees({ site, yard }, { setup: ['python3 -m venv .venv'] });
  const both = await Promise.all([open(), open()]);
  expect(both.map(({ ran }) => ran).sort()).toEqual([false, true]);
  for (const { sh, path } of both) {
    expect(await sh('.venv/bin/pip --version')).toContain(`${path}/.venv/lib/`);
    expect(await sh('. .venv/bin/activate; command -v python')).toBe(`${path}/.venv/bin/python`);
  }
});

test('each state of the lock file is installed once, also one that an agent wrote', async ({ site, yard }) => {
  site.commit({ '.gitignore': 'node_modules\n', 'package-lock.json': '1' });
  site.program('npm', 'mkdir node_modules; cp package-lock.json node_modules/made; echo kept > ~/download');
  const open = await worktrees({ site, yard }, { setup: ['npm ci'] });
  const steps = [{ 'a.txt': 'x' }, { 'b.txt': 'x' }, { 'package-lock.json': '2' }, { 'a.txt': 'y' }, { '.npmrc': '' }];
  const seen = [];
  for (const files of steps) {
    const { ran, sh } = await open(site.commit(files));
    seen.push([ran, await sh('cat node_modules/made')]);
  }
  expect(seen).toEqual([
    [true, '1'],
    [false, '1'],
    [true, '2'],
    [false, '2'],
    [true, '2'],
  ]);
  expect((await open()).ran).toBe(false);
});

test.for([
  ['a binary file', 'printf "\\0%s" "$PWD" > out', 'tail -c +2 out', {}],
  ['a hash', 'echo "$PWD" > out-$(pwd | cksum | tr -d " ")', 'cat out-$(pwd | cksum | tr -d " ")', { Pipfile: '' }],
])('an install with its path in %s runs in each worktree', async ([, setup, read, files], { site, yard }) => {
  site.commit({ '.gitignore': 'out*\n', ...files });
  const open = await worktrees({ site, yard }, { setup: [setup], setupInputs: ['lock'] });
  for (const { sh, path } of await Promise.all([open(), open()])) expect(await sh(read)).toBe(path);
});

test('a path that cannot be found in an install leads to no worktree', async ({ site, yard }) => {
  site.commit({ '.gitignore': 'out\n' });
  const open = await worktrees({ site, yard }, { setup: ['pwd | gzip > out'], setupInputs: ['lock'], sandbox: false });
  for (const { sh } of [await open(), await open()]) expect(existsSync(await sh('gzip -d < out'))).toBe(false);
});

test('what was built of a file is older than another version of it', async ({ site, yard }) => {
  site.commit({ '.gitignore': 'out\n' });
  const open = await worktrees({ site, yard }, { setup: ['cp a.txt out'], setupInputs: ['lock'] });
  await open();
  const { ran, sh } = await open(site.commit({ 'a.txt': 'new\n' }));
  expect([ran, await sh('find a.txt -newer out')]).toEqual([false, 'a.txt']);
});

test('a failed install is reported, and tried again by the next task', async ({ site, yard }) => {
  site.commit({ '.gitignore': 'out\n' });
  const open = await worktrees({ site, yard }, { setup: [`cp ${site.home}/mended out`], setupInputs: ['lock'] });
  expect((await open()).failure.output).toContain('mended');
  site.tell('home/mended');
  expect([await open(), await open()]).toMatchObject([{ ran: true, failure: undefined }, { ran: false }]);
});

test.for([
  ['npm ci', 'mkdir node_modules; cp -r lib node_modules', 'node_modules/lib'],
  [
    '.venv/bin/pip install lib',
    'mkdir -p out/a.dist-info; cp lib/* out; echo \'{"dir_info": {}}\' > out/a.dist-info/direct_url.json',
    'out',
  ],
])(
  '`%s` that copies the project’s own package runs again for its code',
  async ([setup, script, copy], { site, yard }) => {
    site.program('npm', script);
    const manifest = '{"name": "lib"}';
    site.commit({
      '.gitignore': 'node_modules\nout\n',
      'lib/package.json': manifest,
      '.venv/bin/pip': '#!/bin/sh\nnpm',
    });
    const open = await worktrees({ site, yard }, { setup: [setup] });
    await open();
    const { sh } = await open(site.commit({ 'lib/index.js': 'new' }));
    expect(await sh(`cat ${copy}/index.js`)).toBe('new');
  },
);

test('an edit to a file that set-up has linked to a store stays in its worktree', async ({ site, yard }) => {
  const store = join(site.home, 'store');
  writeFileSync(store, 'clean', { mode: 0o755 });
  const { sh } = await (await worktrees({ site, yard }, { setup: [`ln ${store} out`], sandbox: false }))();
  expect([await sh('echo dirty >> out; test -x out; cat out'), readFileSync(store, 'utf8')]).toEqual([
    'cleandirty',
    'clean',
  ]);
});
