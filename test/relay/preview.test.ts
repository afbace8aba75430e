import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { projectFolder } from '../../src/agents/claude/session.js';
import { test } from '../support/fixtures.js';
import { answer } from '../support/site.js';
import { addWorktree, recordedTask, save, saveSession } from './sessions.js';

const preview = async (site, ...args) =>
  (await site.swarm(['relay', 'preview', ...args], { stripFinalNewline: false })).stdout;

test('tells the repository, branch and status, and on request the diff with untracked files', async ({ site }) => {
  saveSession(site, 'codex', { id: 'one' });
  site.write({ 'a.txt': 'changed\n', 'new/-日本.txt': 'fresh\n', 'huge.txt': 'x\n'.repeat(200_000) });

  const relay = await preview(site, 'claude');
  expect(relay).toContain(`- Root: ${site.repo}\n- Branch: main`);
  expect(relay).toContain('\n M a.txt\n');
  expect(relay).not.toMatch(/\+changed|Warning/);
  expect(await preview(site, 'claude', '--with-diff')).toMatch(/^\+changed$.*not shown: huge\.txt.*^\+fresh$/ms);
  expect((await site.swarm(['relay', 'claude', '--dry-run'])).stdout).toBe(relay.trimEnd());
});

test('the diff works before the first commit', async ({ site }) => {
  saveSession(site, 'codex', { id: 'one' });
  site.git('checkout', '-q', '--orphan', 'fresh');
  expect(await preview(site, 'claude', '--with-diff')).toMatch(/^\+a$/m);
});

test('what is printed is within --max-chars', async ({ site }) => {
  saveSession(site, 'claude', { id: 'one', task: 'word '.repeat(9000) });
  expect((await preview(site, 'codex')).length).toBe(12_000);
  expect((await preview(site, 'codex', '--max-chars', '500')).length).toBeLessThanOrEqual(500);
});

test('warns of an old session, also when its file was touched since', async ({ site }) => {
  utimesSync(saveSession(site, 'codex', { id: 'one', hoursAgo: 25 }), new Date(), new Date());
  expect(await preview(site, 'claude')).toContain('over 24 hours old');
});

test('Claude’s memory is found from a worktree, and goes only with Claude’s sessions', async ({ site }) => {
  const cwd = addWorktree(site);
  for (const agent of ['claude', 'codex']) saveSession(site, agent, { id: 'one', cwd });
  const memory = join(projectFolder(join(site.home, '.claude'), site.repo), 'memory');
  save(join(memory, 'MEMORY.md'), 'Prices are in cents.');
  save(join(memory, 'DEPLOY.md'), 'Never on Fridays.');

  expect(await preview(site, 'codex', '-C', cwd)).toMatch(/Prices are in cents.*Never on Fridays/s);
  expect(await preview(site, 'codex', '-C', site.root, '--pick', 'one')).toContain('Prices are in cents');
  expect(await preview(site, 'claude', '-C', cwd)).not.toContain('Prices');
  expect(await preview(site, 'codex')).toContain(`the session ran in ${cwd}`);
});

test('secrets are hidden in relay and list, unless --no-redact is given', async ({ site }) => {
  const secret = ['ghp', 'Zq8Rk2LmN4vXw7KpT1sYb6HdC9eFgJ3uAoPi'].join('_');
  site.env.SHOP_TOKEN = 'plum-orchard-4471';
  saveSession(site, 'claude', { id: 'one', task: `Use ${secret} or plum-orchard-4471` });
  save(join(projectFolder(join(site.home, '.claude'), site.repo), 'memory/MEMORY.md'), secret);
  site.commit({}, `Add ${secret}`);
  site.write({ 'notes.txt': secret });

  for (const command of ['preview', 'list']) {
    const args = ['relay', command, 'codex', '--with-diff'];
    expect((await site.swarm(args)).stdout).toContain('Use [REDACTED] or [REDACTED]');
    expect((await site.swarm([...args, '--json'])).stdout).not.toContain(secret);
    expect((await site.swarm([...args, '--no-redact'])).stdout).toContain(secret);
  }
});

test('--debug counts the lines that were skipped', async ({ site }) => {
  saveSession(site, 'codex', { id: 'one', edit: (text) => `${text}{"type":"event_m` });
  expect((await site.swarm(['relay', 'preview', 'claude', '--debug'])).stderr).toMatch(/\d+ skipped, 1 malformed/);
});

test('the person’s task survives a relay there and back', async ({ site }) => {
  saveSession(site, 'codex', { id: 'first', task: 'Round the prices.' });
  saveSession(site, 'claude', { id: 'second', task: await preview(site, 'claude') });
  const relay = await preview(site, 'codex');
  expect(relay).toContain('## Original task\n\n```\nRound the prices.\n```');
  expect(relay).not.toContain('Relay from Codex');
});

test('nothing is written anywhere', async ({ site }) => {
  for (const agent of ['claude', 'codex']) saveSession(site, agent, { id: 'one' });
  site.write({ 'a.txt': 'a\n', 'new.txt': 'new\n' });
  const files = () =>
    readdirSync(site.root, { recursive: true }).map((path) => [path, statSync(join(site.root, path)).mtimeMs]);
  const before = files();
  for (const args of [['preview', 'codex', '--with-diff'], ['list', 'claude'], ['inspect']]) {
    expect((await site.swarm(['relay', ...args])).exitCode).toBe(0);
  }
  expect(files()).toEqual(before);
});

for (const [agent, target, args] of [
  ['codex', 'claude', ['exec', '-s', 'workspace-write']],
  ['claude', 'codex', ['--allowedTools=Bash', '-p']],
]) {
  test(`relays what the real ${agent} has just done`, async ({ site }) => {
    await site.model(agent, [{ sh: 'cat a.txt' }, { sh: 'echo broken; exit 3' }, answer([])]);
    await execa(agent, [...args, recordedTask], { cwd: site.repo, env: site.env, extendEnv: false, stdin: 'ignore' });
    const relay = await preview(site, target);
    expect(relay).toContain(`## Original task\n\n\`\`\`\n${recordedTask}`);
    expect(relay).toContain('## Files only read\n\n- a.txt');
    expect(relay).toContain('- [FAILED, exit 3] echo broken; exit 3\n  broken');
  });
}
