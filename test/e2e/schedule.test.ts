import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { fire } from '../support/cron.js';
import { test } from '../support/fixtures.js';
import { serveJson } from '../support/model-server.mjs';
import { answer, read, Site } from '../support/site.js';

const nightly = ['schedule', '0 2 * * *', 'tasks/*.md'];
const inTwelveHours = new Date(Date.now() + 12 * 3600_000).toTimeString().slice(0, 5);
const password = ['q8Zr2L', 'mN4vXw7K'].join('');

/** Puts a stand-in `crontab` on PATH, and gives the file that it keeps. */
function standInCrontab(site, list = 'cat "$table" 2>/dev/null || { echo "no crontab for test" >&2; exit 1; }') {
  site.program('crontab', `table=$SCRATCH/table\nif [ "$1" = -l ]; then ${list}; else cat > "$table"; fi`);
  mkdirSync(join(site.repo, 'tasks'), { recursive: true });
  return join(site.root, 'table');
}

test('the line runs a later task with the real agent, from odd paths and cron’s environment', async ({ site }) => {
  const odd = new Site(site.root, `my "shop" it's 100% 店`).init();
  odd.closers = site.closers;
  site.env.SWARM_HOME = odd.env.SWARM_HOME = join(site.root, "50% 状態's");
  odd.env.DATABASE_URL = `postgres://app:${password}@localhost/shop`;
  await odd.model('codex', [{ sh: 'echo x >> a.txt' }, answer(['a.txt'])], { env: ['DATABASE_URL'] });
  standInCrontab(odd);
  const { line, log } = await odd.json(...nightly, '-j', '2', '--until', inTwelveHours, '--install');

  expect((await fire(line)).exitCode, 'an empty folder is a quiet night').toBe(0);
  odd.task('late', '', { verify: 'grep x a.txt && test -n "$DATABASE_URL" && test -n "$USER"' });
  expect(await fire(line), read(log)).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
  expect(read(log)).toMatch(/late.*completed/);
});

test('a scheduled job gives its token to Claude Code alone, and sends notices through the proxy', async ({ site }) => {
  const proxied = [];
  const proxy = await serveJson((request, _body, response) => response.end(String(proxied.push(request.url))));
  site.closers.push(proxy.close);
  const count = (file) => `env | grep -c OAUTH_TOKEN > ${file}; cat ~/.config/swarm/env >> ${file}; true`;
  const model = await site.model('claude', [{ sh: count('a.txt') }, answer(['a.txt'])]);
  const token = `sk-ant-oat01-${password}`;
  Object.assign(site.env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: token });
  Object.assign(site.env, {
    HTTP_PROXY: proxy.url,
    NO_PROXY: '127.0.0.1',
    SWARM_WEBHOOK_URL: 'http://hooks.invalid/a',
  });
  standInCrontab(site);
  site.task('late', '', { verify: 'test "$(cat a.txt)" = 0 && test -z "$CLAUDE_CODE_OAUTH_TOKEN"' });
  const { line, log } = await site.json(...nightly, '--install');
  expect(line).not.toContain(token);
  expect((await fire(line)).exitCode, read(log)).toBe(0);
  expect([new Set(model.keys), proxied]).toEqual([new Set([`Bearer ${token}`]), ['http://hooks.invalid/a']]);

  site.configure({});
  await site.json('submit', site.task('background', 'echo x >> b.txt; report b.txt'));
  await expect.poll(() => proxied.length, { timeout: 60_000 }).toBe(2);
});

test('a PATH too long for cron still works, and a missing agent is logged before any task starts', async ({ site }) => {
  const folders = Array.from({ length: 30 }, (_, index) => join(site.root, `${'tool'.repeat(10)}-${index}`));
  for (const folder of folders) mkdirSync(folder);
  site.env.PATH += `:${folders.join(':')}`;
  const agent = join(folders[29], 'my-agent');
  writeFileSync(
    agent,
    '#!/bin/sh\necho x >> a.txt\nprintf "## Summary\\nOutcome: done\\n## Files Changed\\n- a.txt\\n## Validation\\nNot run.\\n## Remaining Risks\\n- Few.\\n"',
    {
      mode: 0o755,
    },
  );
  site.configure({ agent: 'mine', agents: { mine: { command: ['my-agent'] } } });
  site.task('first', '');
  const { line, log } = await site.json(...nightly);
  expect(Buffer.byteLength(line)).toBeLessThan(1000);
  expect((await fire(line)).exitCode, read(log)).toBe(0);

  rmSync(agent);
  site.task('second', '');
  expect((await fire(line)).exitCode).toBe(3);
  expect(read(log)).toContain('needs my-agent');
  expect((await site.json(...nightly)).warnings).toEqual([expect.stringContaining('needs my-agent')]);
});

test('secrets stay out of the line, and --install saves them privately without overwriting any', async ({ site }) => {
  standInCrontab(site);
  site.configure({ agent: 'codex', env: ['SHOP_LOGIN'] });
  const secrets = {
    HTTPS_PROXY: `http://me:${password}@localhost:3128`,
    OPENAI_API_KEY: password,
    SHOP_LOGIN: `it's ${password}`,
    SLACK_WEBHOOK_URL: `http://localhost/services/${password}`,
    SWARM_REDIS_URL: `redis://:${password}@localhost`,
  };
  const names = Object.keys(secrets);
  const env = { ...secrets, NO_PROXY: 'localhost', CODEX_HOME: 'codex', UNRELATED_TOKEN: password };
  const schedule = async (flags, more) => {
    const { stdout, stderr } = await site.swarm([...nightly, '--json', ...flags], { env: { ...env, ...more } });
    const result = JSON.parse(stdout);
    const command = result.script ? read(result.script) : result.line;
    expect(stdout + stderr + command).not.toContain(password);
    return { ...result, command };
  };

  const { command, envFile } = await schedule(['--until', '07:00']);
  for (const part of ['NO_PROXY=localhost', `CODEX_HOME=${site.repo}/codex`, "--until 07:00 'tasks/*.md'"])
    expect(command).toContain(part);
  expect(envFile).toMatchObject({ path: join(site.home, '.config/swarm/env'), lacking: names, saved: [] });
  expect(existsSync(envFile.path)).toBe(false);

  expect((await schedule(['--install'])).envFile).toMatchObject({ lacking: [], saved: names });
  expect(statSync(envFile.path).mode & 0o777).toBe(0o600);
  const saved = read(envFile.path);
  expect((await schedule(['--install'], { SHOP_LOGIN: 'other' })).envFile).toMatchObject({
    saved: [],
    differing: ['SHOP_LOGIN'],
  });
  expect(read(envFile.path)).toBe(saved);
});

test('--install, --list and --remove touch only swarm’s own lines, and can be repeated', async ({ site }) => {
  const table = standInCrontab(site);
  const other = '0 1 * * * elsewhere # swarm:aaaaaa-bbbbbb';
  const theirs = Buffer.from(`MAILTO=me\n\n# caf\xe9\n5 4 * * * swarm run mine\n#${other}\n`, 'latin1');
  const first = await site.json(...nightly, '--install');
  expect([first.crontab, read(table)]).toEqual(['added', `${first.line}\n`]);

  writeFileSync(table, Buffer.concat([Buffer.from(`${first.line}\n`), theirs, Buffer.from(other)]));
  expect((await site.json(...nightly, '--install')).crontab).toBe('unchanged');
  const moved = await site.json('schedule', '0 3 * * *', './tasks/*.md', '--install');
  expect(moved.crontab).toBe('replaced');
  expect((await site.swarm(['schedule', '--list'])).stdout).toBe(`${moved.line}\n${other}`);

  expect((await site.json('schedule', '--remove')).removed).toEqual([{ id: moved.id, line: moved.line }]);
  expect(await site.json('schedule', '--remove')).toMatchObject({ removed: [], exitCode: 0 });
  await site.json('schedule', '--remove', 'aaaaaa-bbbbbb');
  expect(readFileSync(table)).toEqual(theirs);
});

test.for(['exit 1', 'echo "crontab: Permission denied" >&2; exit 1', 'head -c 5 "$table"; kill -9 $$'])(
  'the crontab is left alone if listing it does: %s',
  async (list, { site }) => {
    const table = standInCrontab(site, list);
    writeFileSync(table, '5 4 * * * backup\n');
    const { exitCode, stderr } = await site.swarm([...nightly, '--install']);
    expect([exitCode, read(table)]).toEqual([3, '5 4 * * * backup\n']);
    expect(stderr).toContain('Cannot read your crontab');
  },
);

test('bad usage exits 2 and prints no line', async ({ site }) => {
  standInCrontab(site);
  for (const args of [['schedule'], nightly.slice(0, 2), [...nightly, '--until', '25:00'], [...nightly, '--remove']]) {
    expect(await site.swarm(args)).toMatchObject({ exitCode: 2, stdout: '' });
  }
});
