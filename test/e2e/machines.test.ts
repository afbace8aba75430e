import { describe, expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { otherMachine, sharedRedis } from '../support/shared-redis.js';
import { outcomes, read } from '../support/site.js';

const project = { project: 'shop' };

describe.concurrent('clones that share only Redis', () => {
  test('an unpushed base travels out, results travel back, and a retry moves on to a third', async ({ site }) => {
    await sharedRedis(site, { tls: true });
    site.configure(project);
    const [first, second] = ['first', 'second'].map((name) => otherMachine(site, name, project));
    site.commit({ 'unpushed.txt': 'only here\n' });
    const script = 'echo "log-$SWARM_ATTEMPT" >&2; cat unpushed.txt >> a.txt; report a.txt';
    site.task('job', script, { attempts: 1, verify: 'test $(wc -l < a.txt) = 3' });
    site.task('next', 'cp a.txt copy.txt; report copy.txt', { needs: ['job'] });
    expect((await site.swarm(['submit', 'tasks'])).stderr).toContain('No worker serves this project');

    await first.worker('--drain');
    expect((await site.swarm(['diff', 'job'])).stdout).toContain('+only here');
    expect((await site.swarm(['logs', 'job'])).stdout).toContain('log-1');
    expect(read((await second.status('job')).handoffFile)).toContain('check_failed');
    await second.swarm(['retry', 'job']);
    await second.worker('--drain');

    for (const clone of [site, first]) {
      const [job, next] = (await clone.json('status')).tasks;
      expect([outcomes(job), outcomes(next)]).toEqual([['rejected', 'verified'], ['verified']]);
      expect(clone.git('show', `${next.branch}:copy.txt`)).toBe('a\nonly here\nonly here');
      expect(clone.changed(job.attempts[0].ref)).toEqual(['a.txt']);
      expect(job.statusFile).toContain(clone.repo);
      clone.git('fsck');
    }
  });

  test('a secret stays in its clone, judged or not, and the retry from the base needs no such clone', async ({
    site,
  }) => {
    await sharedRedis(site);
    site.configure({ ...project, env: ['API_TOKEN'], attempts: 1 });
    site.env.API_TOKEN = 'hunter2-hunter2-hunter2';
    const other = otherMachine(site, 'other', project);
    site.task('crashed', 'echo $API_TOKEN > leak; exit 1');
    site.task('rejected', '[ $SWARM_ATTEMPT = 1 ] && echo $API_TOKEN >> a.txt; echo x >> a.txt; report a.txt');
    await site.swarm(['run', 'tasks']);

    expect((await other.swarm(['diff', 'crashed'])).stderr).toContain('it holds a secret');
    await other.swarm(['retry', 'rejected']);
    await other.worker('--drain');
    expect(outcomes(await other.status('rejected'))).toEqual(['rejected', 'verified']);
  });

  test('commits on a result’s branch outlast a clean, though another clone has dropped the task', async ({ site }) => {
    await sharedRedis(site);
    site.configure(project);
    const { branch } = await site.run('echo x >> a.txt; report a.txt');
    site.git('switch', '-q', branch);
    const mine = site.commit({ 'mine.txt': 'mine\n' });
    site.git('switch', '-q', 'main');
    expect((await otherMachine(site, 'other', project).swarm(['drop', 'job'])).exitCode).toBe(0);
    await site.swarm(['clean']);
    expect(site.git('rev-parse', branch)).toBe(mine);
  });

  test('a worker takes only tasks whose agent it has, and status lists the workers', async ({ site }) => {
    await sharedRedis(site);
    const settings = { ...project, agents: { special: { command: ['./special'] } } };
    site.configure(settings);
    const [without, capable] = ['without', 'capable'].map((name) => otherMachine(site, name, settings));
    capable.write({
      special:
        '#!/bin/sh\necho x >> a.txt; printf "## Summary\\nOutcome: done\\n## Files Changed\\n- a.txt\\n## Validation\\nNot run.\\n## Remaining Risks\\n- Few.\\n"\n',
    });
    await site.swarm(['submit', site.task('job', '', { agent: 'special' })]);

    const workers = [without.worker()];
    expect((await site.until('job', ({ waiting }) => waiting)).waiting.why).toContain('./special');
    workers.push(capable.worker());
    expect(outcomes((await site.json('wait')).tasks[0])).toEqual(['verified']);
    const listed = (await site.json('status')).workers.map(({ pid }) => pid);
    expect(listed.sort()).toEqual(workers.map(({ pid }) => pid).sort());
  });

  test('a lost machine’s task moves on, and its half-done work is saved when it is back', async ({ site }) => {
    await sharedRedis(site);
    site.configure(project);
    const lost = otherMachine(site, 'lost', project);
    const script = 'echo $SWARM_ATTEMPT | tee -a a.txt >&2; [ $SWARM_ATTEMPT = 1 ] && await never; report a.txt';
    await site.swarm(['submit', site.task('job', script, { attempts: 1 })]);
    const worker = lost.worker();
    await eventually(async () => /^1$/m.test((await site.swarm(['logs'])).stdout));
    worker.kill('SIGKILL');

    await site.worker('--drain');
    const task = await site.status('job');
    expect(outcomes(task)).toEqual(['lost', 'verified']);
    await lost.worker('--drain');
    expect(lost.git('show', `refs/swarm/${task.id}/1:a.txt`)).toBe('a\n1');
  });

  test('a Redis that may evict keys gets a warning', async ({ site }) => {
    await sharedRedis(site, { settings: ['--maxmemory-policy', 'allkeys-lru'] });
    expect((await site.swarm(['submit', site.task('job', '')])).stderr).toContain('may evict keys');
  });
});
