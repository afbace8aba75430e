import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { globSync } from 'tinyglobby';
import { describe, expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { isAlive, kill } from '../support/processes.js';
import { sharedRedis } from '../support/shared-redis.js';
import { outcomes, read } from '../support/site.js';

/** Attempt 1 does half of the work and hangs, with a child. Any later one adds its number. */
const halfThenRest = `
  echo $SWARM_ATTEMPT >> a.txt; pwd > $SCRATCH/where-$SWARM_ATTEMPT
  [ $SWARM_ATTEMPT = 1 ] && { perl -MPOSIX -e 'setsid; exec @ARGV' bash -c 'echo $$ > $SCRATCH/child; exec sleep 300' & await child; tell started; await never; }
  report a.txt`;

async function startHalf(site, front = {}) {
  await site.swarm(['submit', '--no-start', site.task('job', halfThenRest, { attempts: 1, ...front })]);
  const worker = site.worker();
  return { worker, agent: [await site.told('started'), await site.told('child')] };
}

async function expectBothHalves(site, expected) {
  const [task] = (await site.json('wait')).tasks;
  expect(outcomes(task)).toEqual(expected);
  expect(site.git('show', `${task.branch}:a.txt`)).toBe('a\n1\n2');
  return task;
}

// Most of their time is spent waiting for a lock to run out.
describe.concurrent('faults', () => {
  test('a killed worker’s agent dies with it, and the next worker goes on from its work for free', async ({ site }) => {
    const { worker, agent } = await startHalf(site);
    worker.kill('SIGKILL');
    await eventually(() => !agent.some(isAlive));
    await site.worker('--drain');
    await expectBothHalves(site, ['lost', 'verified']);
    expect(site.git('worktree', 'list').split('\n')).toHaveLength(1);
  });

  test.for(['set-up', 'checks'])('a worker killed during %s loses nothing', async (step, { site }) => {
    const hang = 'test $SWARM_ATTEMPT != 1 || { echo hanging; sleep 300; }';
    site.configure(step === 'checks' ? { checks: [hang] } : { setup: hang });
    await site.swarm(['submit', '--no-start', site.task('job', 'echo x >> a.txt; report a.txt', { attempts: 1 })]);
    const worker = site.worker();
    await eventually(async () => (await site.swarm(['logs'])).stdout.includes('hanging'));
    worker.kill('SIGKILL');
    await site.worker('--drain');
    const task = await site.status('job');
    expect(outcomes(task)).toEqual(['lost', 'verified']);
    expect(site.git('show', `${task.commit}:a.txt`)).toBe(step === 'checks' ? 'a\nx\nx' : 'a\nx');
  });

  test('a frozen worker’s task moves to another worktree, and on waking it publishes nothing', async ({ site }) => {
    const { worker, agent } = await startHalf(site);
    worker.kill('SIGSTOP');
    site.worker();
    const task = await expectBothHalves(site, ['lost', 'verified']);
    expect(agent.filter(isAlive)).toEqual([]);
    expect(read(join(site.root, 'where-1'))).not.toBe(read(join(site.root, 'where-2')));
    const refs = site.git('for-each-ref');

    worker.kill('SIGCONT');
    worker.kill('SIGTERM');
    await worker;
    expect([await site.status('job'), site.git('for-each-ref')]).toEqual([task, refs]);
  });

  test('a lone worker that slept goes on, and the sleep counts toward no timeout', async ({ site }) => {
    const { worker, agent } = await startHalf(site, { timeout: '9s' });
    worker.kill('SIGSTOP');
    await eventually(() => !agent.some(isAlive));
    worker.kill('SIGCONT');
    await expectBothHalves(site, [expect.stringMatching(/interrupted|lost/), 'verified']);
  });

  test('the first signal hands tasks back with their snapshots, and the same command goes on', async ({ site }) => {
    const run = site.swarm(['run', site.task('job', halfThenRest, { attempts: 1 })]);
    await site.told('started');
    run.kill('SIGINT');
    expect((await run).exitCode).toBe(130);
    expect(await site.status('job')).toMatchObject({ state: 'queued', attempts: [{ diffstat: { insertions: 1 } }] });
    expect((await site.swarm(['run', 'tasks'])).exitCode).toBe(0);
    await expectBothHalves(site, ['interrupted', 'verified']);
  });

  test('a second signal exits at once, and cancel still saves the work', async ({ site }) => {
    const run = site.swarm(['run', site.task('job', 'trap "" TERM; echo x >> a.txt; tell started; await never')]);
    const agent = await site.told('started');
    const stopping = new Promise((heard) => run.stderr.on('data', (text) => `${text}`.includes('Stopping') && heard()));
    run.kill('SIGTERM');
    await stopping;
    run.kill('SIGTERM');
    expect((await run).exitCode).toBe(143);
    const [task] = (await site.json('cancel', 'job')).tasks;
    expect([task.reason, site.changed(task.attempts[0].ref), isAlive(agent)]).toEqual(['cancelled', ['a.txt'], false]);
  });

  test('the fifth lost worker ends the task', async ({ site }) => {
    await site.swarm(['submit', '--no-start', site.task('job', 'echo x >> a.txt; kill -9 $PPID; sleep 300')]);
    for (let worker = 1; worker <= 6; worker++) await site.worker('--drain');
    const task = await site.status('job');
    expect([task.reason, ...outcomes(task)]).toEqual(Array(6).fill('lost'));
    expect(task.attempts[4].diffstat.insertions).toBe(5);
  });

  test('a killed embedded Redis comes back with nothing missing', async ({ site }) => {
    const killRedis = () => kill(Number(read(join(site.env.SWARM_HOME, 'redis/redis.pid'))));
    for (const name of ['one', 'two']) site.task(name, `tell ${name}; await go; echo x > ${name}; report ${name}`);
    await site.swarm(['submit', '--no-start', 'tasks']);
    killRedis();
    const worker = site.worker('--drain', '-j', '1');
    await site.told('one');
    killRedis();
    site.tell('go');
    expect((await worker).exitCode).toBe(0);
    expect((await site.json('status')).tasks.map(({ state }) => state)).toEqual(['completed', 'completed']);
  });

  test('with a shared Redis that is down or hung, submit exits 3 and nothing lands later', async ({ site }) => {
    const redis = await sharedRedis(site);
    const submit = async () => {
      const { exitCode, all } = await site.swarm(['submit', site.task('job', 'report')], { all: true });
      expect([exitCode, all.includes(redis.password)]).toEqual([3, false]);
    };
    redis.signal('SIGSTOP');
    await submit();
    redis.signal('SIGCONT');
    expect((await site.json('status')).tasks).toEqual([]);
    await redis.kill();
    await submit();
    await redis.start();
    expect((await site.json('status')).tasks).toEqual([]);
  });

  test('a worker that is stopped while Redis is down exits, and its work is not lost', async ({ site }) => {
    const redis = await sharedRedis(site);
    const { worker } = await startHalf(site);
    await redis.kill();
    process.kill(worker.pid, 'SIGTERM');
    expect(await worker).toMatchObject({ exitCode: 143, stderr: expect.stringContaining('Redis is down') });
    await redis.start();
    await site.worker('--drain');
    await expectBothHalves(site, ['lost', 'verified']);
  });

  test('a silent agent is ended, but not during a long, quiet command', async ({ site }) => {
    const steps = [{ sh: 'sleep 9; echo x > quiet.txt' }, { hang: true }];
    await site.model('codex', steps, { idle_timeout: '7s', attempts: 1 });
    const task = await site.run('');
    expect(task).toMatchObject({ reason: 'timed_out', cause: 'the agent was silent for 7s' });
    expect(site.changed(task.attempts[0].ref)).toEqual(['quiet.txt']);
  });
});

test('600 MB of output with one enormous line: the logs are capped, and siblings are unaffected', async ({ site }) => {
  const flood = 'head -c 300000000 /dev/zero | tr "\\0" x; echo; yes "a line of output" | head -c 300000000; echo';
  site.task('flood', `${flood}; echo x >> a.txt; report a.txt`);
  site.task('sibling', 'echo x >> b.txt; report b.txt');
  const { stdout } = await site.swarm(['run', 'tasks', '--json'], {
    env: { NODE_OPTIONS: '--max-old-space-size=160' },
  });
  expect(JSON.parse(stdout).tasks.map(({ state }) => state)).toEqual(['completed', 'completed']);
  const logs = globSync('**/*.log', { cwd: site.env.SWARM_HOME, absolute: true });
  expect(Math.max(...logs.map((file) => statSync(file).size))).toBeLessThan(20e6);
});

test('below the free-space floor new tasks wait, with one alert', async ({ site, slack }) => {
  site.configure({ min_free_disk: '900PB' });
  for (const name of ['one', 'two']) site.task(name, 'tell started');
  await site.swarm(['submit', 'tasks']);
  for (const name of ['one', 'two']) await site.until(name, ({ waiting }) => waiting?.on === 'disk');
  await eventually(() => slack.messages.length > 0);
  await sleep(2500);
  expect(slack.messages).toMatchObject([{ text: expect.stringContaining('disk') }]);
  expect(readdirSync(site.root)).not.toContain('started');
  site.configure({});
  await site.told('started');
});

test('clean saves a dead worker’s worktree first, however old, and deletes nothing if it cannot', async ({ site }) => {
  const script =
    'echo 1 > committed; git add -A; git commit -qm mine; echo 2 > dirty; pwd > $SCRATCH/where; tell started';
  await site.swarm(['submit', '--no-start', site.task('job', `${script}; await never`)]);
  const worker = site.worker();
  await site.told('started');
  worker.kill('SIGKILL');
  await worker;
  const [{ id }, worktree] = [await site.status('job'), read(join(site.root, 'where')).trim()];
  utimesSync(worktree, 0, 0);

  site.git('update-ref', `refs/swarm/${id}`, 'HEAD');
  expect(await site.json('clean')).toMatchObject({ removed: [], kept: [{ id: worktree }] });
  site.git('update-ref', '-d', `refs/swarm/${id}`);
  expect(await site.json('clean')).toMatchObject({ removed: [{ id: worktree }], kept: [] });
  expect(site.changed(`refs/swarm/${id}/1`)).toEqual(['committed', 'dirty']);
});

test('retention removes what has landed, and nothing else', async ({ site }) => {
  site.task('landed', 'echo x >> a.txt; report a.txt');
  site.task('open', 'echo x >> b.txt; report b.txt');
  site.task('rejected', 'echo x >> b.txt; report', { attempts: 1 });
  const [landed, open, rejected] = (await site.json('run', 'tasks')).tasks;
  site.git('merge', '-q', landed.branch);
  site.configure({ retention: '1ms' });
  await site.worker('--drain');
  const refs = site.git('for-each-ref', '--format=%(refname)', 'refs/swarm', 'refs/heads/swarm').split('\n');
  expect(refs).toEqual([`refs/heads/${open.branch}`, open.attempts[0].ref, rejected.attempts[0].ref]);
});
