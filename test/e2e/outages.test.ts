import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { answer, outcomes, project } from '../support/site.js';

const edit = { sh: 'echo x >> a.txt' };
const done = answer(['a.txt']);
const approval = {
  json: { requirements: [{ quote: 'job', met: true, evidence: 'a.txt' }], defects: [], flags: [], notes: [] },
};
const overload = {
  claude: { status: 529, error: { type: 'overloaded_error', message: 'Overloaded' } },
  codex: { status: 503, error: { code: 'server_is_overloaded' } },
};

/** The CLI gives up at the first error, which only saves time. */
async function impatientModel(site, agent, script, settings) {
  const model = await site.model(agent, script, settings);
  const retries = ['request', 'stream'].map((kind) => `model_providers.scripted.${kind}_max_retries = 0\n`);
  if (agent === 'codex') appendFileSync(join(site.env.CODEX_HOME, 'config.toml'), retries.join(''));
  else site.env.CLAUDE_CODE_MAX_RETRIES = '0';
  return model;
}

describe.concurrent('outages', () => {
  test.for(['claude', 'codex'])(
    '%s is held when the author, the second ask and the reviewer meet one, and nothing is spent or redone',
    { timeout: 240_000 },
    async (agent, { site }) => {
      const calls = [
        [edit, overload[agent]],
        [{ say: 'Fertig.' }],
        [{ drop: true }],
        [done],
        [{ status: 502 }],
        [approval],
      ];
      const model = await impatientModel(site, agent, () => calls.shift(), { review: 'auto' });
      await site.swarm(['submit', site.task('job', '', { attempts: 1 })]);
      // The first pause runs out by itself.
      for (const refused of [2, 3]) {
        const { waiting } = await site.until('job', (task) => task.waiting && task.attempts.length === refused);
        expect(waiting).toMatchObject({ on: 'outage', until: expect.any(String) });
        await site.swarm(['resume']);
      }
      const [task] = (await site.json('wait')).tasks;
      expect(outcomes(task)).toEqual(['limited', 'limited', 'limited', 'verified']);
      expect(Date.parse(task.attempts[1].startedAt) - Date.parse(task.attempts[0].startedAt)).toBeGreaterThan(10_000);
      expect([site.git('show', `${task.commit}:a.txt`), task.review.verdict]).toEqual(['a\nx', 'approved']);
      expect(model.calls.map(({ role }) => role)).toEqual([...Array(4).fill('author'), 'reviewer', 'reviewer']);
    },
  );

  test.for([
    ['claude', 'codex'],
    ['codex', 'claude'],
  ])('with %s out of reach, %s takes over', async (agent, { site }) => {
    (await impatientModel(site, agent[0], [])).close();
    await site.model(agent[1], [edit, done], { agent, attempts: 1 });
    expect((await site.run('')).attempts).toMatchObject([
      { agent: agent[0], outcome: 'limited' },
      { agent: agent[1], outcome: 'verified' },
    ]);
  });

  test.for(['claude', 'codex'])('time that runs out while %s tries again spends nothing', async (agent, { site }) => {
    await site.model(agent, [{ drop: true }, { drop: true }, { hang: true }]);
    if (agent === 'codex')
      appendFileSync(join(site.env.CODEX_HOME, 'config.toml'), 'model_providers.scripted.request_max_retries = 0\n');
    await site.swarm(['submit', site.task('job', '', { attempts: 1, idle_timeout: '10s' })]);
    const task = await site.until('job', ({ attempts }) => attempts[0]?.endedAt);
    expect(task.attempts[0].outcome).toBe('limited');
  });

  test.for(['claude', 'codex'])('a provider that never answers %s spends nothing', async (agent, { site }) => {
    await site.model(agent, [{ hang: true }]);
    await site.swarm(['submit', site.task('job', '', { attempts: 1, idle_timeout: '10s' })]);
    const task = await site.until('job', ({ attempts }) => attempts[0]?.endedAt);
    expect(task.attempts[0].outcome).toBe('limited');
  });

  test('a login that another Claude Code is refreshing holds it only for a while', async ({ site }) => {
    await impatientModel(site, 'claude', [
      { status: 401, error: { type: 'authentication_error', message: 'OAuth token has expired' } },
    ]);
    const { CLAUDE_CONFIG_DIR: home, ANTHROPIC_BASE_URL: model } = site.env;
    // A request for any other host ends at the scripted model.
    Object.assign(site.env, { ANTHROPIC_API_KEY: undefined, HTTPS_PROXY: model, NO_PROXY: '127.0.0.1' });
    const claudeAiOauth = { accessToken: 'dummy', refreshToken: 'dummy', expiresAt: 1, scopes: ['user:inference'] };
    writeFileSync(join(home, '.credentials.json'), JSON.stringify({ claudeAiOauth }));
    const lock = join(home, '.oauth_refresh.lock');
    mkdirSync(lock);
    const holding = setInterval(() => utimesSync(lock, new Date(), new Date()), 500);
    site.closers.push(() => clearInterval(holding));

    await site.swarm(['submit', site.task('job', '', { attempts: 1 })]);
    const task = await site.until('job', ({ waiting, reason }) => waiting || reason);
    expect(task.waiting).toMatchObject({ on: 'refresh', until: expect.any(String) });
  });

  test.for(['claude', 'codex'])('%s’s result is judged although it stays alive', async (agent, { site }) => {
    await site.model(agent, [edit, done]);
    const real = join(project, 'scripts/agents/node_modules/.bin', agent);
    site.program(agent, `case "$*" in *json*) "${real}" "$@"; exec sleep 600;; *) exec "${real}" "$@";; esac`);
    expect(outcomes(await site.run('', { attempts: 1 }))).toEqual(['verified']);
  });
});
