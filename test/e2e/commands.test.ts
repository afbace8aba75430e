import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { isAlive, processesIn } from '../support/processes.js';
import { cli, outcomes, read } from '../support/site.js';

const edit = 'echo x >> a.txt; report a.txt';

test('racing submits share one Redis and queue a file once; all stops by itself afterwards', async ({ site }) => {
  site.task('job', `await go; ${edit}`);
  const results = await Promise.all([1, 2, 3, 4].map(() => site.json('submit', 'tasks')));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0]);
  expect(results.flatMap(({ tasks }) => tasks)).toHaveLength(1);
  expect(processesIn(site.root).filter(({ command }) => /redis-server|valkey/.test(command))).toHaveLength(1);
  site.tell('go');
  expect(await site.json('wait')).toMatchObject({ exitCode: 0, tasks: [{ state: 'completed' }] });
  await eventually(() => processesIn(site.root).length === 0);
});

test('a settled file is skipped until it is edited, forced or a chore', async ({ site }) => {
  site.task('chore', 'report', { repeat: true, attempts: 1 });
  site.task('good', edit);
  site.task('lie', 'report a.txt', { attempts: 1 });
  await site.swarm(['run', 'tasks']);
  const names = async (...flags) => (await site.json('run', 'tasks', ...flags)).tasks.map(({ name }) => name);
  site.write({ 'tasks/good.md': `\uFEFF${read(join(site.repo, 'tasks/good.md')).replaceAll('\n', '\r\n')}` });
  expect(await names()).toEqual(['chore']);
  site.task('lie', edit);
  expect(await names()).toEqual(['chore', 'lie']);
  expect(await names('--force')).toEqual(['chore', 'good', 'lie']);
});

test('a cancelled task keeps its work, and a new submit starts from the new base', async ({ site }) => {
  const file = site.task('job', 'echo x > half.txt; tell started; await go; report half.txt');
  await site.swarm(['submit', file]);
  const agent = await site.told('started');
  const [cancelled] = (await site.json('cancel', 'jo')).tasks;
  expect([cancelled.reason, isAlive(agent)]).toEqual(['cancelled', false]);
  expect(site.changed(cancelled.attempts[0].ref)).toEqual(['half.txt']);

  const base = site.commit({ 'b.txt': 'newer\n' });
  site.tell('go');
  const [again] = (await site.json('run', file)).tasks;
  expect(again.id).not.toBe(cancelled.id);
  expect([again.base, site.git('rev-parse', `${again.branch}^`)]).toEqual([base, base]);
});

test('retry goes on from the snapshot, with the note', async ({ site }) => {
  const script = 'echo $SWARM_ATTEMPT >> a.txt; report a.txt';
  const failed = await site.run(script, { verify: 'grep 2 a.txt', attempts: 1 });
  await site.swarm(['retry', 'job', '-m', 'Count to two']);
  const [task] = (await site.json('wait')).tasks;
  expect([task.id, ...outcomes(task)]).toEqual([failed.id, 'rejected', 'verified']);
  expect(site.prompt(task, 2)).toContain('Count to two');
  expect((await site.swarm(['diff', 'job'])).stdout).toContain('+1\n+2');
  expect((await site.swarm(['diff', 'job', '--attempt', '1'])).stdout).not.toContain('+2');
  expect((await site.swarm(['retry', 'job'])).exitCode).toBe(2);
});

test('logs -f follows a task to its end, and Ctrl-C on wait only detaches', async ({ site }) => {
  await site.swarm(['submit', site.task('job', `echo early >&2; await go; echo late >&2; ${edit}`)]);
  const [logs, wait] = [site.swarm(['logs', '-f']), site.swarm(['wait'])];
  const heard = { logs: '', wait: '' };
  logs.stdout.on('data', (chunk) => (heard.logs += chunk));
  wait.stderr.on('data', (chunk) => (heard.wait += chunk));
  await eventually(() => heard.logs.includes('early') && heard.wait.includes('attempt 1'));
  wait.kill('SIGINT');
  expect((await wait).exitCode).toBe(130);
  site.tell('go');
  expect((await logs).stdout).toMatch(/early.*late.*verified/s);
});

test('stop hands the task back, and worker --drain finishes it without spending an attempt', async ({ site }) => {
  const script = 'echo $SWARM_ATTEMPT >> a.txt; tell started; await go; report a.txt';
  await site.swarm(['submit', site.task('job', script, { attempts: 1 })]);
  await site.told('started');
  expect(await site.json('stop')).toMatchObject({ workers: 1, redis: 'stopped', unsettled: 1 });
  await eventually(() => processesIn(site.root).length === 0);
  site.tell('go');
  expect((await site.swarm(['worker', '--drain'])).exitCode).toBe(0);
  const task = await site.status('job');
  expect(outcomes(task)).toEqual(['interrupted', 'verified']);
  expect(site.git('show', `${task.commit}:a.txt`)).toBe('a\n1\n2');
});

test('clean removes a squash-merged result and keeps the rest, unless forced', async ({ site }) => {
  site.task('landed', edit);
  site.task('open', 'echo y >> b.txt; report b.txt');
  const [landed, open] = (await site.json('run', 'tasks')).tasks;
  site.git('merge', '--squash', landed.branch);
  site.commit({});
  const refs = () => site.git('for-each-ref', '--format=%(refname)', 'refs/swarm', 'refs/heads/swarm');
  await site.swarm(['clean', '--dry-run', '--force']);
  expect(refs().split('\n')).toHaveLength(4);
  expect((await site.json('clean')).kept).toMatchObject([{ id: open.id }]);
  expect(refs()).toBe(`refs/heads/${open.branch}\nrefs/swarm/${open.id}/1`);
  await site.swarm(['clean', '--force']);
  expect(refs()).toBe('');
});

test('clean removes a land branch only once it is merged', async ({ site }) => {
  await site.run(edit);
  const { branch } = await site.json('land', '--all');
  expect((await site.json('clean')).removed).toEqual([]);
  site.git('merge', '--ff-only', branch);
  await site.swarm(['clean']);
  expect(site.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
});

test('deleted status and handoff files come back', async ({ site }) => {
  const task = await site.run(edit);
  const files = () => [read(task.statusFile), read(task.handoffFile)];
  const before = files();
  rmSync(join(site.repo, '.swarm'), { recursive: true });
  await site.swarm(['status']);
  expect(files()).toEqual(before);
  expect(site.git('status', '--porcelain')).toBe('');
});

test.skipIf(process.platform !== 'linux')('progress is live on a terminal, and plain in a pipe', async ({ site }) => {
  const command = `stty cols 100 rows 30; ${process.execPath} ${cli} run ${site.task('job', `sleep 0.5; ${edit}`)}`;
  const env = { ...site.env, TERM: 'xterm' };
  const terminal = await execa('script', ['-qec', command, '/dev/null'], { cwd: site.repo, env, extendEnv: false });
  expect(terminal.stdout).toContain('running (agent)');
  expect(terminal.stdout).toContain('\u001b[2K');
  const { stdout, stderr } = await site.swarm(['run', 'tasks', '--force']);
  expect(stderr).toContain('job: attempt 1, agent');
  expect(stdout).toMatch(/^✓ job +completed \(unchecked\)/);
  expect(stdout + stderr).not.toContain('\u001b');
});

test('exec takes relative paths with spaces, makes folders, and needs no Redis', async ({ site }) => {
  site.write({ 'b.txt': 'the user’s own edit\n', 'sub dir/.keep': '' });
  const args = ['exec', `../${site.task('my job', edit)}`, 'out put/hand off.md', 'out put/deep/status.md'];
  const head = site.git('for-each-ref');
  const env = { SWARM_REDIS_URL: 'not even a URL' };
  expect((await site.swarm(args, { cwd: join(site.repo, 'sub dir'), env })).exitCode).toBe(0);
  expect(read(join(site.repo, 'sub dir/out put/deep/status.md'))).toContain('- State: completed');
  expect(read(join(site.repo, 'sub dir/out put/hand off.md'))).toMatch(/## Git Status\n+```\n M a.txt\n```/);
  expect([site.git('for-each-ref'), site.git('diff', '--cached')]).toEqual([head, '']);
  expect(existsSync(join(site.env.SWARM_HOME, 'redis'))).toBe(false);
});

test('exec writes both files as failed for a missing task file, and exits 1', async ({ site }) => {
  expect((await site.swarm(['exec', 'nope.md', 'h.md', 's.md'])).exitCode).toBe(1);
  expect(read(join(site.repo, 's.md'))).toContain('- State: failed');
  expect(read(join(site.repo, 'h.md'))).toMatch(/- Failed: .*nope\.md/s);
});

test('exec writes into a pipe and through a link, and refuses a folder before any agent starts', async ({ site }) => {
  const file = site.task('job', `tell started; ${edit}`);
  expect([
    (await site.swarm(['exec', file, 'tasks', 's.md'])).exitCode,
    existsSync(join(site.root, 'started')),
  ]).toEqual([2, false]);
  await execa({ cwd: site.root, shell: true })`mkfifo pipe && ln -s target.md link`;
  const [{ stdout }] = await Promise.all([
    execa({ cwd: site.root })`cat pipe`,
    site.swarm(['exec', file, '../../pipe', '../../link']),
  ]);
  expect([stdout, read(join(site.root, 'target.md'))]).toEqual([
    expect.stringContaining('# Handoff'),
    expect.stringContaining('completed'),
  ]);
});

test('Slack hears each task’s name, its outcome and why', async ({ site, slack }) => {
  site.task('good', edit, { verify: 'grep x a.txt' });
  site.task('lie', 'echo x >> b.txt; report a.txt b.txt', { attempts: 1 });
  await site.swarm(['run', 'tasks']);
  const heard = (pattern) => slack.messages.some(({ text }) => pattern.test(text));
  await eventually(() => heard(/good completed/) && heard(/lie failed.*claimed_unchanged/s));
  expect(heard(/good failed|lie completed/)).toBe(false);
});
