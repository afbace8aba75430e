import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { openContext } from '../../src/attempt/context.js';
import { defaultSettings } from '../../src/config/load-config.js';
import { newMark } from '../../src/process/mark.js';
import { originOf } from '../../src/task/origin.js';
import { setUp } from '../../src/worktree/set-up.js';
import { changesSetup, setupInputs } from '../../src/worktree/setup-inputs.js';
import { read } from '../support/site.js';
import { test } from './yard.js';

/** Gives a function that prepares one slot for another task at HEAD, and says whether set-up ran. */
function preparer({ site, yard }, settings) {
  const slot = yard.slot();
  let number = 0;
  const ran = async (changes) => {
    const base = site.git('rev-parse', 'HEAD');
    const logs = join(site.root, `logs-${yard.made}-${++number}`);
    mkdirSync(logs);
    const task = {
      id: `task-${number}`,
      base,
      origin: originOf(yard.repo),
      settings: { ...defaultSettings(), ...settings, ...changes },
    };
    const context = await openContext(yard.repo, task, { mark: newMark(), logs, signal: new AbortController().signal });
    ran.failure = (await setUp(context, slot, base, 'setup')).failure;
    return existsSync(join(logs, 'setup-1.log'));
  };
  return Object.assign(ran, { path: slot.path });
}

test('a real npm ci runs again for its inputs and for a touched package, but not for source', async ({
  site,
  yard,
}) => {
  const release = (version) =>
    yard.sh(
      site.repo,
      `mkdir -p ../package; echo '{"name":"dep","version":"${version}"}' > ../package/package.json
      echo ${version} > ../package/index.js; tar -C .. -czf ../dep-${version}.tgz package`,
    );
  const manifests = (version) => {
    const root = { name: 'shop', dependencies: { dep: version } };
    const dep = { version, resolved: `file:${site.home}/dep-${version}.tgz` };
    const lock = { lockfileVersion: 3, packages: { '': root, 'node_modules/dep': dep } };
    release(version);
    return { 'package.json': JSON.stringify(root), 'package-lock.json': JSON.stringify(lock) };
  };
  site.commit({ ...manifests('1.0.0'), '.gitignore': 'node_modules\n' });
  const ran = preparer({ site, yard }, { setup: ['npm ci --offline --no-audit --no-fund --no-update-notifier'] });
  const installed = () => read(join(ran.path, 'node_modules/dep/index.js'));
  expect([await ran(), ran.failure, installed()]).toEqual([true, undefined, '1.0.0\n']);
  site.commit({ 'src/bundle.js': '' });
  expect(await ran()).toBe(false);
  yard.sh(ran.path, 'cd node_modules/dep; echo 6.6.6 > index.js; touch -r package.json index.js');
  expect([await ran(), installed()]).toEqual([true, '1.0.0\n']);
  site.commit(manifests('2.0.0'));
  expect([await ran(), installed()]).toEqual([true, '2.0.0\n']);
});

test('set-up runs again when its commands, a copied file or a variable changes', async ({ site, yard }) => {
  site.commit({ '.gitignore': 'out\n', 'local.txt': 'tracked\n' });
  site.write({ '.env': 'MODE=one\n' });
  const ran = preparer(
    { site, yard },
    { setup: ['cat .env > out'], setupInputs: ['lock'], copy: ['.env', 'local.txt'], env: ['MODE'] },
  );
  expect([await ran(), await ran()]).toEqual([true, false]);
  site.write({ '.env': 'MODE=two\n' });
  expect([await ran(), read(join(ran.path, 'out'))]).toEqual([true, 'MODE=two\n']);
  vi.stubEnv('MODE', 'three');
  expect(await ran()).toBe(true);
  yard.sh(site.repo, 'git rm -q --cached local.txt; git commit -qm Untrack');
  expect([await ran(), existsSync(join(ran.path, 'local.txt'))]).toEqual([true, true]);
  expect([await ran({ setup: ['true'] }), existsSync(join(ran.path, 'out'))]).toEqual([true, false]);
});

test.for(['echo more >> a.txt', 'rm a.txt', 'chmod 600 a.txt', 'exit 1'])(
  '`%s` is never kept',
  async (command, { site, yard }) => {
    const ran = preparer({ site, yard }, { setup: [command] });
    expect([await ran(), await ran()]).toEqual([true, true]);
    await ran({ setup: [] });
    expect([read(join(ran.path, 'a.txt')), statSync(join(ran.path, 'a.txt')).mode]).toEqual([
      'a\n',
      statSync(join(site.repo, 'a.txt')).mode,
    ]);
  },
);

const npm = { setup: ['npm ci'] };
const pip = { setup: ['python3 -m venv .venv && .venv/bin/pip install -q -r requirements.txt\n'] };
const make = { setup: ['make deps'] };
const script = { 'prepare.sh': 'createdb $SWARM_TASK_ID' };

test.for([
  ['npm ci', npm, {}, 'its inputs'],
  ['npm ci in a folder', { setup: ['cd web && npm ci --no-audit'] }, {}, 'its inputs'],
  ['a lifecycle script', npm, { 'package.json': '{"scripts": {"postinstall": "tsc"}}' }, 'any change'],
  ['husky', npm, { 'package.json': '{"scripts": {\r\n\t"prepare": "husky"\r\n}}' }, 'its inputs'],
  ['husky and a build', npm, { 'package.json': '{"scripts": {\n"prepare": "husky && tsc"\n}}' }, 'any change'],
  ['a linked folder', npm, { 'package.json': '{"dependencies": {"a": "file:./a"}}' }, 'any change'],
  ['a workspace’s program', npm, { 'cli/package.json': '{"bin": "main.js"}' }, 'any change'],
  ['a global install', { setup: ['npm install -g'], sandbox: false }, {}, 'every use'],
  ['pip in a venv', pip, { 'requirements.txt': 'flask==3.0\n' }, 'its inputs'],
  ['pip with the project itself', pip, { 'requirements.txt': 'flask\r\n.\r\n' }, 'any change'],
  ['pip outside the worktree', { setup: ['pip install -r requirements.txt'], sandbox: false }, {}, 'every use'],
  ['an unknown command', make, {}, 'any change'],
  ['an unknown command after a known one', { setup: ['npm ci; make'] }, {}, 'any change'],
  ['an unknown command with the network', { ...make, network: true }, {}, 'every use'],
  ['an unknown command with more to write to', { ...make, sandbox: { write: ['~/data'] } }, {}, 'every use'],
  ['setup_inputs', { ...make, network: true, setupInputs: ['*.json', '*.txt'] }, script, 'its inputs'],
  ['a teardown', { ...npm, teardown: ['true'] }, {}, 'every use'],
  ['the task’s id in the command', { setup: ['echo $SWARM_TASK_ID'], setupInputs: ['lock'] }, {}, 'every use'],
  ['the task’s id in a script', make, script, 'every use'],
  ['the task’s id in a declared input', { ...make, setupInputs: ['*.sh'] }, script, 'every use'],
])('with %s, set-up runs again as often as it must', async ([, settings, files, expected], { site, yard }) => {
  const task = { settings: { ...defaultSettings(), ...settings } };
  const isInput = await setupInputs({ repo: yard.repo, task }, site.commit(files));
  const forInputs = ['package-lock.json', 'requirements.txt'].some((path) => isInput?.(path)) && 'its inputs';
  expect(isInput === undefined ? 'every use' : isInput('src/main.js') ? 'any change' : forInputs).toBe(expected);
});

test('a result changes set-up unless all that set-up can run is known and untouched', async ({ site, yard }) => {
  const npm = { setup: ['npm ci'] };
  const venv = { setup: ['python3 -m venv .venv && .venv/bin/pip install -r requirements.txt'] };
  const start = site.git('rev-parse', 'HEAD');
  const hook = { 'package.json': '{"scripts":{"postinstall":"node src/a.js"}}' };
  const cases = [
    [false, npm, 'src/a.js'],
    [false, { setup: [] }, 'package.json'],
    [false, venv, 'src/b.py'],
    [true, npm, 'package.json'],
    [true, npm, 'web/Package.json'],
    [true, npm, 'node_modules/dep/install.js'],
    [true, npm, 'src/a.js', hook],
    [true, npm, 'src/a.js', { '.yarnrc.yml': 'yarnPath: src/a.js' }],
    [true, npm, 'src/a.js', { '.npmrc': 'node-options=--require ./src/a.js' }],
    [true, { ...npm, setupInputs: ['package-lock.json'] }, 'src/a.js', hook],
    [true, { ...npm, teardown: ['node src/a.js'] }, 'src/a.js'],
    [true, { setup: ['npm ci && npm run build'] }, 'src/a.js'],
    [true, venv, 'venv.py'],
  ];
  for (const [expected, settings, path, files] of cases) {
    site.git('reset', '--hard', start);
    site.commit({ 'package.json': '{}', 'src/a.js': '', ...files });
    const pinned = site.git('rev-parse', 'HEAD');
    site.commit({ [path]: '{ }' });
    // As for a task that starts from the result of one that it needs.
    const base = site.git('rev-parse', 'HEAD');
    const context = { repo: yard.repo, task: { base, pinned, settings: { ...defaultSettings(), ...settings } } };
    const answers = [await changesSetup(context, pinned), await changesSetup(context, base)];
    expect(answers, JSON.stringify([settings, path, files])).toEqual([false, expected]);
  }
});
