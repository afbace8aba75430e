import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { outcomes, read } from '../support/site.js';
import { said } from './review-suite.js';

const adds = (file) => `echo ${file} > ${file}; report ${file}`;
const lines = (site, file) => read(join(site.root, file)).trim().split('\n');
const states = ({ tasks }) => tasks.map(({ state }) => state);
const waitFor = (site, sign) => `until [ -e ${site.root}/${sign} ]; do sleep 0.05; done`;
/** Each task's own, and slow enough to be begun early. */
const slowSetUp = (site) => `sleep 0.6; echo $SWARM_TASK_ID > mine; echo $SWARM_TASK_ID >> ${site.root}/set-ups`;

describe.concurrent('lanes', () => {
  test('the next agent starts while the last task is checked, and never beside its agent or a reviewer', async ({
    site,
  }) => {
    const alone = 'mkdir $SCRATCH/inside || touch $SCRATCH/overlap; sleep 0.3; rmdir $SCRATCH/inside';
    site.program('judge', `cat > /dev/null; ${alone}\ncat <<'JSON'\n${JSON.stringify(said())}\nJSON`);
    const agents = { judge: { command: ['judge'], env: ['SCRATCH'] } };
    site.configure({ sandbox: false, checks: [waitFor(site, 'second')], review: 'judge', agents, attempts: 1 });
    for (const name of ['a', 'b', 'c']) site.task(name, `[ ${name} = a ] || tell second; ${alone}; ${adds(name)}`);
    const run = await site.json('run', 'tasks', '-j', '1');
    expect(run.tasks.map(({ review }) => review?.verdict)).toEqual(Array(3).fill('approved'));
    expect(existsSync(join(site.root, 'overlap'))).toBe(false);
    const { spentMs } = (await site.json('report')).totals;
    expect(Math.min(spentMs.agent, spentMs.review)).toBeGreaterThanOrEqual(900);
  });

  test('the next task is set up beside the agent, stays queued, and heeds a pause or a cancel', async ({ site }) => {
    site.commit({ '.gitignore': 'tasks/\nswarm.yaml\nmine\n' });
    site.configure({ sandbox: false, setup: slowSetUp(site), attempts: 1 });
    const own = 'grep -qx $SWARM_TASK_ID mine || exit 1';
    site.task('a', `tell a; await go; ${own}; ${adds('a')}`);
    for (const name of ['b', 'c']) site.task(name, `tell ${name}; await ${name}-go; ${own}; ${adds(name)}`);
    site.task('d', adds('d'));
    const { tasks } = await site.json('submit', '--no-start', 'tasks');
    const isSetUp = (count) => eventually(() => lines(site, 'set-ups').length === count, `${count} set-ups`);
    site.worker('-j', '1');
    await site.told('a');
    await isSetUp(2);
    expect(await site.status('b')).toMatchObject({ state: 'queued', attempts: [] });

    site.tell('go');
    await site.told('b');
    await isSetUp(3);
    await site.swarm(['pause']);
    site.tell('b-go');
    expect((await site.until('c', ({ waiting }) => waiting)).attempts).toEqual([]);
    await site.swarm(['resume']);
    await site.told('c');
    await isSetUp(5);
    await site.swarm(['cancel', 'd']);
    site.tell('c-go');
    const ended = await site.json('wait');
    expect(ended.tasks.map(outcomes)).toEqual([['verified'], ['verified'], ['verified'], []]);
    expect(lines(site, 'set-ups').sort()).toEqual([0, 1, 2, 2, 3].map((index) => tasks[index].id));
  });

  test('a submit does not wait for a check that runs alone', async ({ site }) => {
    const rerun = `touch ${site.root}/alone; ${waitFor(site, 'submitted')}`;
    site.configure({ sandbox: false, checks: [`if mkdir ${site.root}/once; then exit 1; fi; ${rerun}`] });
    await site.swarm(['submit', site.task('a', adds('a'))]);
    await eventually(() => existsSync(join(site.root, 'alone')), 'the rerun');
    // Only with a sandbox does a submit run a command of its own.
    site.configure({ checks: ['true'] });
    await site.swarm(['submit', site.task('b', adds('b'))]);
    site.tell('submitted');
    expect(states(await site.json('wait', 'a', 'b'))).toEqual(['completed', 'completed']);
  });

  test('a worker takes no task ahead that another could start', async ({ site }) => {
    site.commit({ '.gitignore': 'tasks/\nswarm.yaml\nmine\n' });
    site.configure({ sandbox: false, setup: slowSetUp(site) });
    site.worker('-j', '1');
    site.worker('-j', '1');
    await eventually(async () => (await site.json('status')).workers.length === 2, 'both workers');
    await site.swarm(['submit', site.task('a', `tell a; await b; ${adds('a')}`)]);
    await site.told('a');
    await site.swarm(['submit', site.task('b', `tell b; ${adds('b')}`)]);
    expect(states(await site.json('wait', 'a', 'b'))).toEqual(['completed', 'completed']);
  });

  test('one install serves every task, as its own copy and with its own path', async ({ site }) => {
    const install = `mkdir -p deps/bin; echo clean > deps/lib; printf 'cat "%s/a.txt"' "$PWD" > deps/bin/show
      ln -s "$PWD/a.txt" deps/link; echo run >> ${site.root}/installs`;
    site.commit({ '.gitignore': 'tasks/\nswarm.yaml\ndeps/\n', lock: '1' });
    const checks = ['grep -qx clean deps/lib', 'sh deps/bin/show | cmp - a.txt', 'cmp deps/link a.txt'];
    site.configure({ sandbox: false, setup: install, setup_inputs: ['lock'], checks, attempts: 1 });
    for (const name of ['b', 'c', 'd', 'e']) {
      const script = `grep -qx clean deps/lib || exit 1; echo dirty > deps/lib; echo ${name} >> a.txt; report a.txt`;
      site.task(name, script, { verify: `sh deps/bin/show | grep -qx ${name}` });
    }
    const run = await site.json('run', 'tasks', '-j', '3');
    expect(run.tasks.map(({ proof }) => proof)).toEqual(Array(4).fill('proven'));
    expect(lines(site, 'installs')).toHaveLength(1);
  });

  test('a tree is measured once with a check, for any task and for landing, until swarm verify asks', async ({
    site,
  }) => {
    const measured = () => lines(site, 'measured').sort();
    site.configure({ sandbox: false, checks: [`echo $(cat a.txt) >> ${site.root}/measured`] });
    for (const name of ['one', 'two']) site.task(name, 'echo b >> a.txt; report a.txt');
    expect(states(await site.json('run', 'tasks'))).toEqual(['completed', 'completed']);
    const { branch } = await site.json('land', 'one');
    site.git('merge', '--ff-only', branch);
    await site.run('echo c >> a.txt; report a.txt');
    expect(measured()).toEqual(['a', 'a b', 'a b c']);
    await site.swarm(['verify', 'job']);
    expect(measured()).toEqual(['a', 'a b', 'a b c', 'a b c']);
  });

  test('a pass stands for no task that the check can tell apart, and a failure for none', async ({ site }) => {
    const work = 'echo b >> a.txt; report a.txt';
    site.commit({ 'check.sh': 'case $SWARM_TASK_ID in *good*) ;; *) exit 1 ;; esac' });
    site.configure({ attempts: 1 });
    const run = async (name, verify) => (await site.json('run', site.task(name, work, { verify }))).tasks[0].state;
    expect([await run('good', 'sh check.sh'), await run('bad', 'sh check.sh')]).toEqual(['completed', 'failed']);

    site.commit({ 'check.sh': `test -e ${site.home}/mended` });
    expect(await run('early', 'sh check.sh')).toBe('failed');
    site.tell('home/mended');
    expect(await run('late', 'sh check.sh')).toBe('completed');
  });
});
