import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { answer, outcomes } from '../support/site.js';

const edit = { sh: 'echo x >> a.txt' };
const done = answer(['a.txt']);
const isRetry = (prompt) => prompt.includes('# Earlier attempts');

function usageLimit(resetsAt) {
  const seconds = Math.ceil(resetsAt / 1000);
  const window = { 'used-percent': 100, 'window-minutes': 300, 'reset-at': seconds };
  const headers = Object.fromEntries(Object.entries(window).map(([name, value]) => [`x-codex-primary-${name}`, value]));
  return { status: 429, headers, error: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: seconds } };
}

describe.concurrent('limits', () => {
  test('a usage limit pauses the agent until its reset, spends nothing and keeps the work', async ({ site }) => {
    const starts = [];
    let reset;
    await site.model('codex', (prompt) => {
      starts.push(Date.now());
      if (reset) return isRetry(prompt) ? [done] : [edit, done];
      reset = Date.now() + 12_000;
      return [edit, usageLimit(reset)];
    });
    for (const name of ['one', 'two']) site.task(name, '', { attempts: 1 });
    await site.swarm(['submit', 'tasks', '-j', '1']);

    const { waiting } = await site.until('two', (task) => task.waiting);
    expect(waiting).toMatchObject({ on: 'usage', until: new Date(Math.ceil(reset / 1000) * 1000).toISOString() });
    const { tasks } = await site.json('wait');
    expect(tasks.map(outcomes)).toEqual([['limited', 'verified'], ['verified']]);
    expect(starts[1]).toBeGreaterThanOrEqual(reset);
  });

  test('at a usage limit the next agent gets the snapshot and a relay', async ({ site }) => {
    const claude = await site.model('claude', [done]);
    await site.model('codex', [edit, usageLimit(Date.now() + 3_600_000)], { agent: ['codex', 'claude'], attempts: 1 });
    const task = await site.run('', { model: 'gpt-5.5' });
    expect(task.attempts).toMatchObject([
      { agent: 'codex', outcome: 'limited' },
      { agent: 'claude', outcome: 'verified' },
    ]);
    expect(claude.prompts[0]).toMatch(/# Relay.*echo x >> a\.txt/s);
    expect(claude.requests[0].model).not.toBe('gpt-5.5');
  });

  test('after a second failed attempt the next agent takes over', async ({ site }) => {
    await site.model('claude', [edit, done]);
    await site.model('codex', [done], { agent: ['codex', 'claude'] });
    const { attempts, state } = await site.run('');
    expect([state, ...attempts.map(({ agent }) => agent)]).toEqual(['completed', 'codex', 'codex', 'claude']);
  });

  test('a limit on being asked for the report again spends nothing and keeps the work', async ({ site }) => {
    const model = await site.model('codex', (prompt, { resumed }) => {
      if (resumed) return [usageLimit(Date.now() + 2000)];
      return isRetry(prompt) ? [done] : [edit, { say: 'Fertig.' }];
    });
    const task = await site.run('', { attempts: 1 });
    expect([outcomes(task), task.attempts[0].findings]).toEqual([['limited', 'verified'], []]);
    expect(model.prompts[2]).toContain('Only the report is needed');
  });

  test('an agent that only writes about rate limits is not held', async ({ site }) => {
    await site.model('codex', [edit, { say: `${done.say}\n- 429: You’ve hit your usage limit. Rate limit exceeded.` }]);
    expect(outcomes(await site.run(''))).toEqual(['verified']);
    expect((await site.json('status')).holds).toEqual([]);
  });

  test.for([
    ['login', { status: 401, error: { message: 'Bad key' } }],
    ['quota', { status: 429, error: { type: 'insufficient_quota', code: 'insufficient_quota' } }],
  ])(
    'a lapsed %s holds the queue with one alert; run exits 3, and resume goes on',
    async ([cause, refusal], { site, slack }) => {
      let steps = [refusal];
      await site.model('codex', () => steps, { attempts: 1 });
      const quick = 'model_providers.scripted.stream_max_retries = 0\n';
      appendFileSync(join(site.env.CODEX_HOME, 'config.toml'), quick);
      for (const name of ['one', 'three', 'two']) site.task(name, '');

      const { exitCode, tasks } = await site.json('run', 'tasks', '-j', '2');
      expect([exitCode, ...tasks.map(({ waiting }) => waiting.on)]).toEqual([3, cause, cause, cause]);
      expect(tasks[2].attempts).toEqual([]);
      await eventually(() => slack.messages.length > 0);
      expect(slack.messages).toMatchObject([{ text: expect.stringContaining('swarm resume') }]);

      steps = [edit, done];
      await site.swarm(['resume']);
      expect((await site.json('wait')).exitCode).toBe(0);
    },
  );

  test('a task’s budget stops it in mid-run, and usage counts once, failed attempts too', async ({ site }) => {
    const prices = { codex: { input: 10, output: 0 } };
    const script = (prompt) => (isRetry(prompt) ? [edit, { sh: 'true', tokens: 49_900 }, { hang: true }] : [done]);
    await site.model('codex', script, { prices });
    const task = await site.run('', { budget: '$0.40' });
    expect([task.reason, site.changed(task.attempts[1].ref)]).toEqual(['budget', ['a.txt']]);
    expect(task.attempts.map(({ usage }) => usage.inputTokens)).toEqual([100, 50_000]);
    expect(task.usage).toMatchObject({ inputTokens: 50_100, outputTokens: 60, costUsd: expect.closeTo(0.501) });
  });

  test('a run’s budget ends the tasks that have not started, and no money shows without prices', async ({ site }) => {
    await site.model('codex', [edit, { ...done, tokens: 6000 }]);
    for (const name of ['one', 'two']) site.task(name, '');
    expect((await site.swarm(['submit', 'tasks', '--budget', '$5'])).exitCode).toBe(2);
    const [one, two] = (await site.json('run', 'tasks', '-j', '1', '--budget', '5k')).tasks;
    expect([one.state, one.usage.costUsd, two.reason, two.attempts]).toEqual(['completed', undefined, 'budget', []]);
  });
});
