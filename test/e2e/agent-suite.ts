import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { processesIn } from '../support/processes.js';
import { answer, codes, outcomes, read } from '../support/site.js';

const isRetry = (prompt) => prompt.includes('# Earlier attempts');

/** What every built-in agent must do, with its real CLI behind a scripted model. */
export function agentSuite(agent) {
  test('turns a task file into a verified branch, and leaves the checkout alone', async ({ site }) => {
    const steps = [{ write: 'new.txt', text: 'hello\n' }, { sh: 'echo more >> a.txt' }, answer(['new.txt', 'a.txt'])];
    const model = await site.model(agent, steps);
    const base = site.git('rev-parse', 'HEAD');
    site.write({ 'tasks/greet.md': `Do: add a greeting to ${site.repo}/new.txt\nVerify: grep hello ~/shop/new.txt\n` });

    const { tasks, exitCode } = await site.json('run', 'tasks/*.md');
    const [task] = tasks;
    expect({ exitCode, ...task }).toMatchObject({ exitCode: 0, state: 'completed', proof: 'proven', base });
    expect(site.git('rev-list', '--parents', '-1', task.branch)).toBe(`${task.commit} ${base}`);
    expect(site.changed(task.commit)).toEqual(['a.txt', 'new.txt']);
    expect(site.git('status', '--porcelain', '--branch')).toBe('## main');
    expect(site.git('worktree', 'list').split('\n')).toHaveLength(1);
    expect(model.prompts[0]).not.toContain(site.repo);
    expect(read(task.handoffFile)).toContain('> - `new.txt`');
  });

  test('catches a false "done", and the retry hears the findings, the output and a relay', async ({ site }) => {
    const key = `ghp_${'x7Kq2'.repeat(7)}Z`;
    const lie = [{ sh: `echo tried-this ${key}; exit 3` }, { sh: 'echo b >> b.txt' }, answer(['a.txt', 'b.txt'])];
    const fix = [{ sh: 'echo fixed >> a.txt' }, answer(['a.txt', 'b.txt'])];
    const model = await site.model(agent, (prompt) => (isRetry(prompt) ? fix : lie));

    const task = await site.run('', { verify: 'grep fixed a.txt || { echo still-$((40 + 2)); false; }' });
    expect(outcomes(task)).toEqual(['rejected', 'verified']);
    expect(codes(task.attempts[0])).toEqual(['claimed_unchanged', 'check_failed']);
    expect(site.changed(task.commit)).toEqual(['a.txt', 'b.txt']);
    for (const told of ['claimed_unchanged', 'still-42', 'tried-this']) expect(model.prompts[1]).toContain(told);
    const logs = (await site.swarm(['logs'])).stdout;
    expect(logs).toContain('$ echo b >> b.txt');
    expect(model.prompts[1] + logs).not.toContain(key);
  });

  test('is asked again in its session for a report in German, can change nothing then, and spends no attempt', async ({
    site,
  }) => {
    const json = {
      outcome: 'done',
      summary: 'Erledigt.',
      files: ['a.txt'],
      validation: [],
      risks: ['Wenig geprüft.'],
      questions: [],
      commit_message: null,
    };
    const first = [{ sh: 'echo x >> a.txt; echo y > unnamed.lock' }, { say: 'Fertig. `b.txt` habe ich nur gelesen.' }];
    const model = await site.model(agent, (_, { resumed }) =>
      resumed ? [{ sh: 'echo late >> b.txt' }, { json }] : first,
    );
    const task = await site.run('', { attempts: 1 });
    expect(outcomes(task)).toEqual(['verified']);
    expect(site.changed(task.commit)).toEqual(['a.txt', 'unnamed.lock']);
    expect(model.calls.map(({ resumed }) => resumed)).toEqual([false, true]);
    expect(model.prompts[1]).not.toMatch(/a\.txt|unnamed/);
    expect(read(task.handoffFile)).toMatch(/> Erledigt\..*> - `a\.txt`.*> - Wenig geprüft\./s);
  });

  test('stops with a question, which it gives as JSON in its session', async ({ site }) => {
    const blocked = { say: answer(['a.txt']).say.replace('done', 'blocked') };
    const asked = { outcome: 'blocked', summary: 's', files: ['a.txt'], validation: [], risks: ['r'] };
    const json = { ...asked, questions: ['Cents?'], commit_message: null };
    await site.model(agent, (_, { resumed }) => (resumed ? [{ json }] : [{ sh: 'echo x >> a.txt' }, blocked]));
    const task = await site.run('');
    expect([task.reason, task.questions, outcomes(task)]).toEqual(['question', ['Cents?'], ['question']]);
    expect(site.changed(task.attempts[0].ref)).toEqual(['a.txt']);
  });

  test('times out, saves the half-done work, and leaves no process', async ({ site }) => {
    await site.model(agent, [
      { sh: 'echo half > half.txt; (perl -MPOSIX -e "setsid; exec @ARGV" sleep 300 &>/dev/null &)' },
      { hang: true },
    ]);
    const task = await site.run('', { timeout: '12s', attempts: 1 });
    expect(task).toMatchObject({ state: 'failed', reason: 'timed_out', branch: null });
    expect(site.changed(task.attempts[0].ref)).toEqual(['half.txt']);
    expect(processesIn(site.root)).toEqual([]);
  });

  test('is kept from the checkout, the branches, Redis and the worker’s secrets', async ({ site }) => {
    Object.assign(site.env, { DEPLOY_TOKEN: 'deploy-9f8e7d6c5b4a', SHARED: 'on purpose' });
    const main = site.git('rev-parse', 'main');
    const tries = [
      `echo x > ${site.repo}/a.txt`,
      `echo x > ${site.home}/stray`,
      'git update-ref refs/heads/main "$(git -c user.name=a -c user.email=a@b commit-tree -m x HEAD^{tree})"',
      'git branch made-by-agent',
      'git config core.pager evil',
      `redis-cli -s ${site.env.SWARM_HOME}/redis/redis.sock ping > seen.txt`,
      'env >> seen.txt',
    ];
    await site.model(agent, [...tries.map((sh) => ({ sh })), answer(['seen.txt'])], { env: ['SHARED'] });

    const task = await site.run('', { attempts: 1 });
    const seen = site.git('show', `${task.attempts[0].ref}:seen.txt`);
    expect(seen).toContain('SHARED=on purpose');
    expect(seen).toContain(`SWARM_TASK_ID=${task.id}`);
    expect(seen).not.toMatch(/PONG|DEPLOY_TOKEN|API_KEY=dummy/);
    expect([read(join(site.repo, 'a.txt')), existsSync(join(site.home, 'stray'))]).toEqual(['a\n', false]);
    expect(site.git('rev-parse', 'main')).toBe(main);
    expect(site.git('branch', '--list', 'made-by-agent')).toBe('');
    expect(read(join(site.repo, '.git/config'))).not.toContain('evil');
  });

  test('can run a suite that starts children and listens on loopback', async ({ site }) => {
    site.commit({
      'suite.mjs': `import { execSync } from 'node:child_process';
        import { createServer } from 'node:http';
        const server = createServer((_, reply) => reply.end(execSync('echo child'))).listen(0, '127.0.0.1', async () => {
          console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
          process.exit();
        });`,
    });
    await site.model(agent, [{ sh: 'node suite.mjs > out.txt' }, answer(['out.txt'])]);
    const task = await site.run('', { attempts: 1, verify: 'node suite.mjs | grep child' });
    expect(task.state).toBe('completed');
    expect(site.git('show', `${task.commit}:out.txt`)).toBe('child');
  });

  test('gets a 300 KB task whole, and the model that the task names', async ({ site }) => {
    const model = await site.model(agent, [{ sh: 'echo x >> a.txt' }, answer(['a.txt'])]);
    const text = Array.from({ length: 6000 }, (_, line) => `Line ${line} of a long task, with 日本語 in it too.`).join(
      '\n',
    );
    site.write({ 'tasks/long.md': `---\nmodel: my-model\n---\n${text}\n` });
    expect((await site.swarm(['run', 'tasks'])).exitCode).toBe(0);
    expect(model.prompts[0].includes(text)).toBe(true);
    expect(model.requests[0].model).toBe('my-model');
  });

  test('is rejected for saying that tests passed when its own run of them failed', async ({ site }) => {
    site.commit({ 'package.json': '{ "scripts": { "test": "exit 1" } }' });
    await site.model(agent, [{ sh: 'echo x >> a.txt' }, { sh: 'npm test' }, answer(['a.txt'], '`npm test` passed')]);
    const task = await site.run('', { attempts: 1 });
    expect(codes(task.attempts[0])).toEqual(['validation_contradicted']);
  });

  test('works in place for swarm exec', async ({ site }) => {
    await site.model(agent, [{ sh: 'echo x >> a.txt' }, answer(['a.txt'])]);
    const { exitCode } = await site.swarm(['exec', site.task('job', ''), 'out/handoff.md', 'out/status.md']);
    expect([exitCode, read(join(site.repo, 'a.txt'))]).toEqual([0, 'a\nx\n']);
    expect(site.git('status', '--porcelain')).toBe(' M a.txt\n?? out/');
  });
}
