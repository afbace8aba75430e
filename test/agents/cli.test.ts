import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { project } from '../support/site.js';

/** Calls the built agent in the site's environment. */
async function call(site, name, method, ...args) {
  const script = `import { agentFor } from ${JSON.stringify(join(project, 'dist/src/agents/agents.js'))};
    const result = await agentFor({ name: '${name}' }).${method}(...${JSON.stringify(args)}).catch((error) => error.message);
    console.log(JSON.stringify(result ?? 'accepted'));`;
  const options = { cwd: site.repo, env: site.env, extendEnv: false, input: script };
  return JSON.parse((await execa(process.execPath, ['--input-type=module'], options)).stdout);
}

const faults = (health) => health.filter(({ ok }) => !ok);

for (const [agent, flag, key] of [
  ['codex', '--color', 'SCRIPTED_API_KEY'],
  ['claude', '--restricted', 'ANTHROPIC_API_KEY'],
]) {
  test(`the health of ${agent} costs no request, and names a missing login`, async ({ site }) => {
    const model = await site.model(agent, []);
    const health = await call(site, agent, 'health');
    expect([health.length, faults(health)]).toEqual([4, []]);
    expect(health[0].detail).toMatch(/\d+\.\d+/);

    site.env[key] = undefined;
    expect(faults(await call(site, agent, 'health'))).toMatchObject([
      { name: `${agent} login`, fix: expect.any(String) },
    ]);
    expect(model.requests).toEqual([]);
  });

  test(`a ${agent} whose help lacks a flag is refused, although an earlier version passed`, async ({ site }) => {
    site.program(agent, `PATH=\${PATH#*:} exec ${agent} "$@"`);
    expect(await call(site, agent, 'require', site.repo)).toBe('accepted');
    site.program(agent, `PATH=\${PATH#*:} ${agent} "$@" | grep -v -e '^ *${flag} '`);
    expect(await call(site, agent, 'require', site.repo)).toMatch(`does not know ${flag}. Update it: npm install`);
  });
}

test('on macOS, a login that is not a token gets a warning for scheduled jobs', async ({ site }) => {
  await site.model('claude', []);
  const oauth = { accessToken: 'dummy', expiresAt: Date.now() + 864e5, scopes: ['user:inference', 'user:profile'] };
  writeFileSync(join(site.env.CLAUDE_CONFIG_DIR, '.credentials.json'), JSON.stringify({ claudeAiOauth: oauth }));
  // macOS only for the call itself: its processes are then supervised as this system's are.
  const script = `import { claude } from ${JSON.stringify(join(project, 'dist/src/agents/claude/claude.js'))};
    const { platform } = process;
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    const warning = claude.scheduleWarning();
    Object.defineProperty(process, 'platform', { value: platform });
    console.log((await warning)?.fix);`;
  const fix = async (more) => {
    const env = { ...site.env, ANTHROPIC_API_KEY: undefined, ...more };
    return (await execa(process.execPath, ['--input-type=module'], { env, extendEnv: false, input: script })).stdout;
  };
  expect(await fix({})).toContain('claude setup-token');
  expect(await fix({ CLAUDE_CODE_OAUTH_TOKEN: 'dummy' })).toBe('undefined');
});

test('a script that takes any call for a run is accepted, and asking it leaves no trace', async ({ site }) => {
  const count = join(site.root, 'count');
  site.program('codex', `cat; echo x >> ${count}; echo x > made.txt; sleep 300 & echo 'Usage: codex --json'`);
  expect(await call(site, 'codex', 'require', site.repo)).toBe('accepted');
  expect([existsSync(count), site.git('status', '--porcelain')]).toEqual([false, '']);
  expect(readdirSync(site.env.SWARM_HOME)).toEqual(['agents']);
});
