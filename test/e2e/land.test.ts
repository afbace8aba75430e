import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { read } from '../support/site.js';

const slow = { timeout: 240_000 };
const adds = (file) => `echo ${file} > ${file}; report ${file}`;
const names = (ids) => ids.map((id) => (id.id ?? id).slice(9, -5));
const landBranches = (site) => site.git('branch', '--list', '--format=%(refname:short)', 'swarm/land/*').split('\n');
const take = (site, { command }) => site.git(...command.split(' ').slice(1));

/** Runs every task file, and gives the records by name. */
async function runAll(site) {
  const { tasks } = await site.json('run', 'tasks');
  return Object.fromEntries(tasks.map((task) => [task.name, task]));
}

test(
  'a conflict is named and fixed, while the dirty checkout and both branches stay as they are',
  slow,
  async ({ site }) => {
    site.configure({ checks: ['test -e a.txt'] });
    site.task('a-first', 'echo first > a.txt; report a.txt');
    site.task('b-second', 'grep -q first a.txt && echo both > a.txt || echo second > a.txt; report a.txt');
    site.task('c-after', adds('c.txt'), { needs: ['b-second'] });
    const tasks = await runAll(site);
    site.commit({ 'later.txt': 'later\n' });
    site.write({ 'b.txt': 'dirty\n' });
    const state = () => [
      site.git('status', '--porcelain', '--branch'),
      site.git('rev-parse', 'main'),
      site.git('diff'),
    ];
    const before = state();

    const first = await site.json('land');
    expect(first).toMatchObject({
      schema: 1,
      exitCode: 1,
      landed: [tasks['a-first'].id],
      held: [
        {
          id: tasks['b-second'].id,
          reason: 'conflict',
          files: ['a.txt'],
          message: 'it conflicts with a-first in a.txt',
        },
        { id: tasks['c-after'].id, reason: 'needs', files: [] },
      ],
    });
    expect(site.git('rev-parse', first.branch, `${first.branch}^`)).toBe(`${first.commit}\n${before[1]}`);
    expect(await site.json('report')).toMatchObject({
      tasks: [
        { name: 'b-second', standing: 'held', note: { text: first.held[0].message }, next: 'swarm land --fix' },
        { name: 'c-after', standing: 'held' },
        { name: 'a-first', standing: 'ready' },
      ],
      landBranches: [{ branch: first.branch, command: first.command }],
    });
    expect((await site.json('clean')).removed).toEqual([]);
    for (const { branch, commit } of Object.values(tasks)) expect(site.git('rev-parse', branch)).toBe(commit);

    const fixings = await Promise.all(
      ['b-second', 'c-after'].map((name) => site.json('land', '--fix', '--no-start', name)),
    );
    const [[fix], again] = fixings.map(({ held }) => held.flatMap(({ fix }) => fix ?? []));
    expect([again, fixings[0].branch, fixings[0].rounds]).toEqual([[fix], null, 0]);
    await site.swarm(['worker', '--drain']);
    expect(await site.status(fix)).toMatchObject({ state: 'completed', base: first.commit });
    expect((await site.json('report')).landBranches).toMatchObject([{ command: first.command }]);
    expect(landBranches(site)).toEqual([first.branch]);
    const prompt = site.prompt({ id: fix }, 1);
    for (const part of ['conflicts with a-first', `refs/swarm/${tasks['b-second'].id}/1`, '+second'])
      expect(prompt).toContain(part);

    const fixes = [fix, tasks['c-after'].id];
    const named = await site.json('land', 'c-after');
    expect(named).toMatchObject({ exitCode: 0, landed: [tasks['a-first'].id, ...fixes] });
    expect(state()).toEqual(before);
    take(site, first);
    const second = await site.json('land');
    expect(second).toMatchObject({ branch: named.branch, landed: fixes, held: [] });
    take(site, second);
    expect(read(join(site.repo, 'a.txt'))).toBe('both\n');
    expect(await site.swarm(['land'])).toMatchObject({ exitCode: 0, stdout: 'Nothing to land.' });
    expect(await site.json('report')).toMatchObject({ totals: { tasks: 4, needDecision: 0 }, landBranches: [] });
    const { removed } = await site.json('clean');
    expect(removed.map(({ id }) => id)).toEqual(expect.arrayContaining([...fixes, `refs/heads/${second.branch}`]));
    expect(site.git('for-each-ref', `refs/swarm/${fix}`)).toBe('');
    expect(removed[0].what).toContain(tasks['a-first'].commit);
  },
);

test('only what is ready lands unasked, and a task is no readier than its needs', slow, async ({ site }) => {
  const verify = 'test -e a.txt';
  site.configure({ land: true });
  site.task('a-ready', adds('ready'), { verify });
  site.task('b-unchecked', adds('unchecked'));
  site.task('c-above', adds('above'), { verify, needs: ['b-unchecked'] });
  site.task('d-top', adds('top'), { verify, needs: ['c-above'] });
  site.task('e-warned', adds('AGENTS.md'), { verify });
  const { landing } = await site.json('run', 'tasks');
  expect(names(landing.landed)).toEqual(['a-ready']);
  expect(landing.skipped.map(({ why }) => why)).toEqual([
    'not ready, since no check passed on it',
    'it needs b-unchecked, which is not ready',
    'it needs b-unchecked, which is not ready',
    'not ready, since it has a warning (protected_changed)',
  ]);
  expect(await site.json('land')).toMatchObject({ exitCode: 0, branch: landing.branch, skipped: landing.skipped });
  const ready = async () =>
    (await site.json('report')).tasks.filter(({ standing }) => standing === 'ready').map(({ name }) => name);
  expect(await ready()).toEqual(['a-ready']);
  expect((await site.json('land', '--all')).landed).toHaveLength(5);
  expect((await site.json('land', 'c-above')).warnings).toEqual([expect.stringMatching(/^b-unchecked came along/)]);

  take(site, await site.json('land', 'b-unchecked'));
  expect(await ready()).toEqual(['a-ready', 'c-above', 'd-top']);
  expect(names((await site.json('land')).landed)).toEqual(['a-ready', 'c-above', 'd-top']);
});

test('the task that breaks the combination is held, also on a target that is already red', slow, async ({ site }) => {
  const suite = `#!/bin/sh
    echo 'TAP version 13'; echo 1..3; echo 'ok 1 - starts'
    [ -e broken ] && { echo 'not ok 2 - old'; red=1; } || echo 'ok 2 - old'
    [ -e left -a -e right ] && { echo 'not ok 3 - sides'; red=1; } || echo 'ok 3 - sides'
    exit \${red:-0}\n`;
  site.commit({ 'suite.sh': suite });
  site.task('a-left', adds('left'), { verify: './suite.sh' });
  site.task('b-guarded', adds('guarded'), { verify: 'test -e guarded -a ! -e intruder' });
  site.task('c-right', adds('right'));
  site.task('d-intruder', adds('intruder'));
  site.task('e-plain', adds('plain'));
  await runAll(site);
  site.commit({ broken: '' });
  site.configure({ checks: ['./suite.sh', { run: 'false', paths: ['docs/**'] }] });

  const landing = await site.json('land', '--all');
  expect(names(landing.landed)).toEqual(['a-left', 'b-guarded', 'e-plain']);
  expect(landing.held).toMatchObject([
    { reason: 'check_failed', message: expect.stringContaining('sides') },
    { reason: 'check_failed', message: expect.stringContaining('intruder') },
  ]);
  expect(read(join(landing.held[0].logs, '1/check-1.log'))).toContain('not ok 3');
  expect(landing.checks.map(({ standing }) => standing)).toEqual(['already_failing', 'not_run', 'passed']);
  expect(await site.json('land', '--all')).toMatchObject({ branch: landing.branch, rounds: 2 });
  expect(await site.json('land', 'a-left', 'b-guarded', 'e-plain')).toMatchObject({ rounds: 0, exitCode: 0 });

  const proven = await site.json('land', '--all', '--only', 'proven');
  expect([names(proven.landed), proven.skipped.length, proven.rounds, proven.exitCode]).toEqual([
    ['b-guarded'],
    4,
    1,
    0,
  ]);

  site.configure({ setup: 'exit 4', checks: ['./suite.sh'] });
  const broken = await site.swarm(['land', '--all']);
  expect(broken).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('Set-up fails on main itself') });
});

test('an accepted task lands with the failure that was overruled, and excuses no other', slow, async ({ site }) => {
  const suite = `#!/bin/sh
    echo 'TAP version 13'; echo 1..3; echo 'ok 1 - starts'
    [ -e one ] && { echo 'not ok 2 - obsolete'; red=1; } || echo 'ok 2 - obsolete'
    [ -e one -a -e two ] && echo 'not ok 3 - real' || echo 'ok 3 - real'
    exit \${red:-0}\n`;
  site.commit({ 'suite.sh': suite });
  site.configure({ checks: ['./suite.sh'], attempts: 1 });
  site.task('one', adds('one'), { verify: 'false' });
  site.task('two', adds('two'));
  await runAll(site);
  expect(await site.swarm(['land', 'one'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('accept') });
  await site.json('accept', 'one', '-m', 'That test is obsolete');

  const { landed, held, warnings } = await site.json('land', '--all');
  expect([names(landed), names(held)]).toEqual([['one'], ['two']]);
  expect(warnings).toEqual(['`./suite.sh` fails as it did when one was accepted']);
});

test(
  'each task lands on its own branch, brings its needs, and stays behind if one is dropped',
  slow,
  async ({ site }) => {
    site.git('branch', 'release');
    site.git('checkout', '-q', '--detach');
    site.task('base', adds('base'), { base: 'main' });
    site.task('hotfix', adds('hotfix'), { base: 'release' });
    site.task('loose', adds('loose'));
    site.task('top', adds('top'), { base: 'main', needs: ['base'] });
    const tasks = await runAll(site);
    site.git('checkout', '-q', 'main');

    const all = await site.json('land', '--all');
    expect([all.onto, names(all.landed), names(all.skipped)]).toEqual(['main', ['base', 'loose', 'top'], ['hotfix']]);
    expect(site.git('log', '--format=%s', `main..${all.branch}`)).toBe('Do top\nDo loose\nDo base');
    expect(names((await site.json('land', 'top')).landed)).toEqual(['base', 'top']);
    expect((await site.swarm(['land', 'top', 'hotfix'])).exitCode).toBe(2);
    expect((await site.swarm(['land', '--onto', 'nowhere'])).stderr).toContain('There is no "nowhere" to land on');
    take(site, await site.json('land', 'hotfix'));
    expect(site.changed('release')).toEqual(['hotfix']);

    site.git('checkout', '-q', tasks.loose.branch);
    expect((await site.swarm(['drop', 'base', 'loose'])).exitCode).toBe(2);
    site.git('checkout', '-q', 'main');
    expect(await site.json('drop', 'base')).toMatchObject({
      dropped: [{ id: tasks.base.id, commit: tasks.base.commit, landed: false, edited: false }],
      stranded: [tasks.top.id],
    });
    expect(site.git('for-each-ref')).not.toContain(tasks.base.id);
    site.configure({ checks: ['echo 1..0'] });
    const { stdout, exitCode } = await site.swarm(['land', '--all', '--fix']);
    expect(stdout).toContain('0 checks passed, and 1 tested nothing.');
    expect(stdout).toContain(`✗ ${tasks.top.id} held: it needs base, which was dropped`);
    expect(stdout).toMatch(/has 1 task on top of main.*\n↳ Take it: git merge --ff-only swarm\/land\/\w+$/);
    expect(exitCode).toBe(1);
  },
);

test('--pr pushes only the land branch, and keeps to one pull request', slow, async ({ site }) => {
  site.git('clone', '-q', '--bare', '.', '../origin.git');
  site.git('remote', 'add', 'origin', '../origin.git');
  site.configure({ base: 'origin/main', checks: ['test -e a.txt'] });
  site.task('one', adds('one'));
  await runAll(site);
  site.program(
    'gh',
    `cd $SCRATCH; [ -e logged-out ] && { echo 'run gh auth login' >&2; exit 4; }
    case $2 in
      list) [ "$(cat head 2>/dev/null)" = "$4" ] && echo '[{"url":"pull/1"}]' || echo '[]' ;;
      create) echo $2 >> calls; echo $4 > head; cat > body; echo pull/1 ;;
      edit) echo $2 >> calls; cat > body ;;
    esac`,
  );
  const remoteRefs = () => site.git('-C', '../origin.git', 'for-each-ref', '--format=%(refname)').split('\n');

  site.tell('logged-out');
  const refused = await site.swarm(['land', '--pr']);
  expect(refused).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('gh auth login') });
  rmSync(join(site.root, 'logged-out'));
  const first = await site.json('land', '--pr');
  expect(first).toMatchObject({ pullRequest: 'pull/1', command: `git push origin ${first.branch}:main` });
  expect(read(join(site.root, 'body'))).toMatch(/`test -e a.txt`: passed.*\*\*checked\*\*.*Little was tried/s);
  expect(await site.json('land', '--pr')).toMatchObject({ pullRequest: 'pull/1', rounds: 0 });

  const tip = site.commit({ 'later.txt': 'later\n' });
  site.git('push', '-q', '../origin.git', 'main');
  const moved = await site.json('land', '--pr');
  expect(moved).toMatchObject({ pullRequest: 'pull/1', base: tip });
  expect(read(join(site.root, 'calls'))).toBe('create\nedit\n');
  expect(remoteRefs()).toEqual(['refs/heads/main', `refs/heads/${first.branch}`]);
  expect(site.git('-C', '../origin.git', 'rev-parse', first.branch)).toBe(moved.commit);
});

test('--pr pushes where git would, and asks upstream for the fork’s branch', slow, async ({ site }) => {
  for (const [remote, owner] of Object.entries({ origin: 'me', upstream: 'acme', spare: 'team' })) {
    site.git('clone', '-q', '--bare', '.', `../${owner}/shop.git`);
    site.git('remote', 'add', remote, `https://github.com/${owner}/shop.git`);
  }
  site.git('config', `url.${site.home}/.insteadOf`, 'https://github.com/');
  await site.run(adds('one'), { verify: 'test -e one' });
  const strangers = '[{"url":"pull/9","headRepositoryOwner":{"login":"stranger"}}]';
  site.program('gh', `[ $2 = list ] && echo '${strangers}' || { echo "$4 \${*: -2}" > $SCRATCH/asked; echo pull/1; }`);
  const has = (owner) => site.git('-C', `../${owner}/shop.git`, 'branch', '--list', 'swarm/*') !== '';

  for (const [owner, config] of [
    ['me', { 'branch.main.remote': 'origin' }],
    ['team', { 'branch.main.remote': 'upstream', 'remote.pushDefault': 'spare' }],
    ['me', { 'branch.main.pushRemote': 'origin' }],
  ]) {
    for (const entry of Object.entries(config)) site.git('config', ...entry);
    const { stdout } = await site.swarm(['land', '--pr']);
    expect(stdout).toContain(`Pushed to ${owner}/shop, for a pull request in acme/shop.\n↳ Review it: pull/1`);
    expect(read(join(site.root, 'asked'))).toBe(`${owner}:${landBranches(site)[0]} --repo acme/shop\n`);
    expect([has(owner), has('acme')]).toEqual([true, false]);
  }
});
