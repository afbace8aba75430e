import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { openRepository } from '../../src/git/repository.js';
import { test } from '../support/fixtures.js';
import { codes, outcomes, read } from '../support/site.js';

test('work that no commit can hold is kept outside git and named, and the litter of tools is not', async ({ site }) => {
  site.commit({ '.gitignore': 'tasks/\nswarm.yaml\nconfig/\n.venv/\nnode_modules/\nout/\n' });
  site.write({ 'config/local.json': 'mine\n', 'local.ini': '', '.venv/pyvenv.cfg': '', 'node_modules/a/i.js': '' });
  site.configure({ copy: ['config', 'local.ini', '.venv', 'node_modules'], attempts: 2 });
  const edit = 'echo x >> a.txt';
  site.task('added', `${edit}; echo new > config/flags.json; report a.txt config/flags.json`);
  site.task('edited', `${edit}; echo more >> config/local.json; report a.txt`);
  site.task('ignored', `${edit}; mkdir out; echo page > out/page.html; report a.txt out/page.html`);
  site.task(
    'litter',
    `${edit}; mkdir out config/__pycache__; touch {out,.venv,node_modules/a,config/__pycache__}/z; report a.txt`,
  );
  site.task(
    'only',
    `if [ $SWARM_ATTEMPT = 1 ]; then echo on > local.ini; report local.ini; else ${edit}; report a.txt; fi`,
  );
  const [added, edited, ignored, litter, only] = (await site.json('run', 'tasks')).tasks;
  const kept = (task, path) => {
    const { findings } = task.attempts.at(-1);
    expect([task.state, findings.map(({ code }) => code), site.changed(task.commit)]).toEqual([
      'completed',
      ['uncommitted_work'],
      ['a.txt'],
    ]);
    return join(/Kept in (.+)/.exec(findings[0].message)[1], path);
  };
  const files = [
    kept(added, 'config/flags.json'),
    kept(edited, 'config/local.json'),
    kept(ignored, 'out/page.html'),
    kept(only, 'local.ini'),
  ];
  expect(files.map(read)).toEqual(['new\n', 'mine\nmore\n', 'page\n', 'on\n']);
  expect([litter.state, litter.attempts[0].findings]).toEqual(['completed', []]);
  expect(site.prompt(only, 2)).toContain('what comes from `copy` is never committed: local.ini');
  expect(site.git('log', '--all', '--format=', '--name-only')).not.toMatch(/config|local|page/);

  await site.json('verify', 'edited');
  expect(codes((await site.status('edited')).attempts[0], 'warning')).toEqual(['uncommitted_work']);
  site.git('merge', '-q', added.commit);
  await site.json('clean', 'added');
  await site.json('drop', 'edited');
  expect(files.slice(0, 2).map(existsSync)).toEqual([true, false]);
});

test('a move under a running worker loses no task and no work, and leaves the old place alone', async ({ site }) => {
  site.task('first', 'if [ $SWARM_ATTEMPT = 1 ]; then echo half > a.txt; tell working; await never; fi; report a.txt');
  site.task('second', 'echo x >> b.txt; report b.txt');
  await site.json('submit', 'tasks', '--no-start');
  const worker = site.worker('--concurrency', '1');
  await site.told('working');
  const old = site.repo;
  site.repo = join(site.home, 'moved');
  renameSync(old, site.repo);
  expect((await worker).stderr).toContain('The repository has left');
  expect(existsSync(old)).toBe(false);

  site.git('clone', '-q', '.', old);
  await site.swarm(['resume']);
  const [first, second] = (await site.json('wait')).tasks;
  expect([outcomes(first), outcomes(second)]).toEqual([['lost', 'verified'], ['verified']]);
  expect(site.git('show', `${first.commit}:a.txt`)).toBe('half');
  expect([first.handoffFile.startsWith(site.repo), existsSync(join(old, '.swarm'))]).toEqual([true, false]);
});

test.for([
  ['a rename', 'mv a b', 'b'],
  ['a move to another file system', 'cp -a a b; rm -rf a', 'b'],
  ['a restored backup', 'cp -a a b; rm -rf a; mv b a', 'a'],
  ['a copy', 'cp -a a b', 'a', 'b'],
  ['a copy by hard links', 'cp -al a b', 'a', 'b'],
  ['a copy and then a rename', 'cp -a a c; mv a b', 'b', 'c'],
  ['a copy in the old place', 'mv a b; cp -a b a', 'b', 'a'],
  ['a new clone in the old place', 'cp -a a b; rm -rf a; git init -q a', 'b', 'a'],
])('the name stays with the clone after %s, whichever is used first', async ([, script, same, other], { site }) => {
  const folder = join(site.root, 'clones');
  vi.stubEnv('SWARM_HOME', site.env.SWARM_HOME);
  site.closers.push(vi.unstubAllEnvs);
  const nameOf = async (name) => (await openRepository(join(folder, name))).clone;
  for (const first of [same, other ?? same]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    site.git('init', '-q', join(folder, 'a'));
    const name = await nameOf('a');
    execFileSync('sh', ['-ec', script], { cwd: folder, env: site.env });
    expect((await nameOf(first)) === name).toBe(first === same);
    expect(await nameOf(same)).toBe(name);
    if (other) expect(await nameOf(other)).not.toBe(name);
  }
});
