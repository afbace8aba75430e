import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { processesIn } from '../support/processes.js';

const faults = ({ results }) => results.filter(({ status }) => status !== 'ok');

test('a sound machine passes, with no model call, no Slack message and no URL shown', async ({ site, slack }) => {
  const asked = [];
  await site.model('codex', (request) => [asked.push(request)]);
  slack.replies.push({ status: 400, text: 'no_text' });
  const { exitCode, stdout } = await site.swarm(['doctor']);
  expect(exitCode, stdout).toBe(0);
  for (const name of ['git', 'swarm.yaml', 'Redis', 'disk', 'sandbox', 'codex', 'Slack'])
    expect(stdout).toContain(`✓ ${name} `);
  expect(stdout).not.toContain(slack.secret);
  expect([asked, slack.requests.map(({ body }) => body)]).toEqual([[], [{}]]);
});

test('a reviewer whose help is complete, but that refuses a real argument, is named', async ({ site }) => {
  const model = await site.model('codex', [], { agent: 'stand-in', review: { agent: 'codex' } });
  // The real CLI, as if one of the features that swarm turns off were newer than it.
  site.program('codex', `PATH=\${PATH#*:} exec codex "\${@/#shell_snapshot/not_yet_invented}"`);
  expect(faults(await site.json('doctor'))).toMatchObject([
    { detail: expect.stringContaining('Unknown feature flag'), fix: expect.stringContaining('npm install -g') },
  ]);
  expect(model.requests).toEqual([]);
});

test('a sandbox that may not start names the AppArmor profile', async ({ site }) => {
  site.program('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  expect(faults(await site.json('doctor'))).toMatchObject([
    { name: 'sandbox', fix: expect.stringContaining('apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict') },
  ]);
});

test('everything that is missing is named at once, each with its fix', async ({ site }) => {
  site.configure({ agent: 'mine', agents: { mine: { command: ['no-such-agent'] } }, min_free_disk: '900PB' });
  site.program('git', `[ "\${!#}" = version ] && echo "git version 2.9.5" || PATH=\${PATH#*:} exec git "$@"`);
  site.program('redis-server', 'exit 1');
  const diagnosis = await site.json('doctor');
  expect(diagnosis).toMatchObject({ ok: false, exitCode: 3 });
  expect(faults(diagnosis)).toMatchObject(
    ['git', 'Redis', 'disk', 'mine'].map((name) => ({ name, status: 'missing', fix: expect.any(String) })),
  );
});

test('bad settings and a revoked webhook exit 2', async ({ site, slack }) => {
  site.write({ 'swarm.yaml': 'attemps: 3' });
  slack.replies.push({ status: 404, text: 'no_service' });
  const diagnosis = await site.json('doctor', '--rehearse');
  expect(diagnosis.exitCode).toBe(2);
  expect(faults(diagnosis)).toMatchObject([
    { fix: 'Did you mean "attempts"?' },
    { name: 'Slack', detail: expect.stringContaining('no_service') },
  ]);
  expect(JSON.stringify(diagnosis)).not.toContain(slack.secret);
});

test('a rehearsal sees what cron would: the env file, and not this shell', async ({ site }) => {
  site.configure({
    env: ['SHOP_DB'],
    setup: 'touch built',
    checks: ['test -f built && test -n "$SHOP_DB"', `test ! -e ${site.env.SWARM_HOME}/identities`],
  });
  site.task('later', '', { verify: 'grep x a.txt' });
  site.env.SHOP_DB = 'shop';
  const without = await site.json('doctor', '--rehearse');
  expect(without.exitCode).toBe(1);
  expect(faults(without)).toMatchObject([
    { status: 'warning', detail: expect.stringContaining('SHOP_DB') },
    { name: 'check', status: 'failing' },
  ]);

  mkdirSync(join(site.home, '.config/swarm'), { recursive: true });
  writeFileSync(join(site.home, '.config/swarm/env'), `SHOP_DB=shop\nSCRATCH=${site.root}\n`, { mode: 0o600 });
  const withFile = await site.json('doctor', '--rehearse', 'tasks/*.md');
  expect([withFile.exitCode, faults(withFile)]).toEqual([0, []]);
  expect(withFile.results.at(-1).detail).toContain('`grep x a.txt` fails on the base');
  expect(site.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test.for([{ setup: 'no-such-tool install' }, { checks: ['no-such-tool test'] }])(
  'a rehearsal of %j exits 3, with the output',
  async (settings, { site }) => {
    site.configure(settings);
    const { exitCode, stdout } = await site.swarm(['doctor', '--rehearse']);
    expect([exitCode, stdout]).toEqual([3, expect.stringContaining('no-such-tool: command not found')]);
  },
);

test('Ctrl-C ends a rehearsal, and leaves no worktree', async ({ site }) => {
  site.configure({ checks: ['sleep 987'] });
  const doctor = site.swarm(['doctor', '--rehearse']);
  await eventually(() => JSON.stringify(processesIn(site.root)).includes('sleep 987'), 'the check to start');
  doctor.kill('SIGINT');
  expect(await doctor).toMatchObject({ exitCode: 130, stdout: '' });
  expect(site.git('worktree', 'list').split('\n')).toHaveLength(1);
});
