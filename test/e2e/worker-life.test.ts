import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { isAlive, kill, processesIn } from '../support/processes.js';
import { outcomes, project, read } from '../support/site.js';

const firstWaits =
  'echo $SWARM_ATTEMPT >> a.txt; [ $SWARM_ATTEMPT = 1 ] && { tell started; await never; }; report a.txt';

describe.concurrent('a worker', () => {
  test('in the background is started again when it is killed, and goes on from the work', async ({ site }) => {
    await site.swarm(['submit', site.task('job', firstWaits, { attempts: 1 })]);
    await site.told('started');
    kill((await site.json('status')).workers[0].pid);
    const [task] = (await site.json('wait')).tasks;
    expect([outcomes(task), site.git('show', `${task.commit}:a.txt`)]).toEqual([['lost', 'verified'], 'a\n1\n2']);
  });

  test('that keeps dying has its run settled, with an alert and a digest', { timeout: 240_000 }, async ({
    site,
    slack,
  }) => {
    for (const name of ['a', 'b']) site.task(name, 'echo x >> a.txt; kill -9 $PPID; sleep 300');
    site.task('c', 'report', { needs: ['b'] });
    site.configure({ notify: 'digest' });
    await site.swarm(['submit', 'tasks', '-j', '1']);
    const { tasks, exitCode } = await site.json('wait');
    expect([exitCode, ...tasks.map(({ reason }) => reason)]).toEqual([1, 'lost', 'lost', 'lost']);
    expect(tasks[2].cause).toBe('the background worker died 8 times, and last was killed by SIGKILL');
    const begun = tasks.slice(0, 2).map(({ attempts }) => attempts);
    expect(begun.flat()).toHaveLength(8);
    for (const attempts of begun) expect(attempts.at(-1).diffstat.insertions).toBe(attempts.length);
    await eventually(() => slack.messages.length === 2);
    expect(slack.messages[0].text).toContain('No more tasks are run');
  });

  test('that is killed as swarm stop runs stays stopped', async ({ site }) => {
    await site.swarm(['submit', site.task('job', 'tell started; await never')]);
    await site.told('started');
    kill((await site.json('status')).workers[0].pid);
    await site.swarm(['stop']);
    await eventually(() => processesIn(site.root).every(({ command }) => command.includes('redis')));
    expect((await site.json('status')).workers).toEqual([]);
  });

  test.for(['run', 'submit'])('of %s outlasts the removal of swarm’s own files', async (command, { site }) => {
    const installed = join(site.root, 'installed');
    for (const path of ['dist/bin', 'dist/grammars', 'package.json'])
      cpSync(join(project, path), join(installed, path), { recursive: true });
    site.commit({ 'sum.js': 'exports.sum = (a, b) => a - b;\n' });
    const script = 'tell started; await go; echo "exports.sum = (a, b) => a + b;" > sum.js; report sum.js';
    const verify = `node -e 'process.exit(require("./sum.js").sum(1, 2) - 3)'`;
    const args = [join(installed, 'dist/bin/swarm.js'), command, site.task('job', script, { verify, mutants: 1 })];
    const started = execa(process.execPath, args, { cwd: site.repo, env: site.env, extendEnv: false, reject: false });
    await site.told('started');
    rmSync(installed, { recursive: true });
    site.tell('go');

    expect(await started).toMatchObject({ exitCode: 0 });
    const [task] = (await site.json('wait')).tasks;
    // A mutant takes the parsers.
    expect(task).toMatchObject({ proof: 'proven', mutants: { caught: 1 } });
    await eventually(() => read(task.handoffFile).includes('sum.js'));
  });

  test('whose SWARM_HOME is deleted says so, and does the attempt again for free', async ({ site }) => {
    const script = `[ $SWARM_ATTEMPT = 1 ] || sleep 5; ${firstWaits}`;
    const run = site.swarm(['run', '--json', site.task('job', script, { attempts: 1 })]);
    await site.told('started');
    const redis = Number(read(join(site.env.SWARM_HOME, 'redis/redis.pid')));
    rmSync(site.env.SWARM_HOME, { recursive: true, maxRetries: 3 });
    const { stdout, stderr } = await run;
    expect(outcomes(JSON.parse(stdout).tasks[0])).toEqual(['interrupted', 'verified']);
    expect(stderr).toContain('SWARM_HOME was deleted');
    await eventually(() => !isAlive(redis));
  });
});
