import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { openRepository } from '../../src/git/repository.js';
import { unattendedOpening } from '../../src/relay/openings.js';
import { test } from '../support/fixtures.js';
import { addWorktree, saveSession } from './sessions.js';

describe.each([
  ['codex', 'claude'],
  ['claude', 'codex'],
])('from %s to %s', (agent, target) => {
  const listed = async (site, ...flags) =>
    (await site.json('relay', 'list', target, ...flags)).sessions.map(({ id }) => id);
  const chosen = async (site, ...flags) => (await site.json('relay', 'preview', target, ...flags)).session.id;

  test('a session belongs here if it ran in any worktree, and the newest comes first', async ({ site }) => {
    symlinkSync(site.repo, join(site.home, 'link'));
    saveSession(site, agent, { id: 'neighbour', cwd: `${site.repo}-2`, hoursAgo: 0 });
    saveSession(site, agent, { id: 'worktree', cwd: addWorktree(site), hoursAgo: 1 });
    saveSession(site, agent, { id: 'linked', cwd: join(site.home, 'link/deleted'), hoursAgo: 2 });
    saveSession(site, agent, { id: 'old', hoursAgo: 3 });

    expect(await listed(site)).toEqual(['worktree', 'linked', 'old']);
    expect(await listed(site, '--all')).toEqual(['neighbour', 'worktree', 'linked', 'old']);
    expect(await chosen(site)).toBe('worktree');
    expect((await site.swarm(['relay', 'list', target])).stdout).toMatch(
      /^1h ago +worktree +Make the cart total 2\.$/m,
    );
  });

  test('attempts, subagents and empty sessions do not displace the person’s', async ({ site }) => {
    const attemptFolder = addWorktree(site, join(site.env.SWARM_HOME, 'worktrees/job'));
    const asSubagent = (text) =>
      text
        .replace('"source":"exec"', '"source":{"subagent":"review"}')
        .replaceAll('"isSidechain":false', '"isSidechain":true');
    saveSession(site, agent, { id: 'mine', hoursAgo: 5 });
    saveSession(site, agent, { id: 'attempt', cwd: attemptFolder });
    saveSession(site, agent, { id: 'in-place', task: `${unattendedOpening}. Do it.` });
    saveSession(site, agent, { id: 'subagent', edit: asSubagent });
    saveSession(site, agent, { id: 'empty', edit: (text) => text.split('\n')[0] });

    expect(await listed(site)).toEqual(['mine']);
    expect(await chosen(site, '--all')).toBe('mine');
    expect(await chosen(site, '--pick', 'in-place')).toBe('in-place');
    expect(await chosen(site, '-C', attemptFolder)).toBe('attempt');
    const { agents } = await site.json('relay', 'inspect');
    expect(agents[agent]).toMatchObject({ onDisk: 5, inRepository: 1, unattended: 2, newest: { id: 'mine' } });
  });

  test('an attempt whose worktree is gone still belongs here, and shows its task', async ({ site }) => {
    const { clone } = await openRepository(site.repo);
    const task = `${unattendedOpening}.\n\n- Rules.\n\n# The task\n\nFix login`;
    const folderOf = (name) => join(site.env.SWARM_HOME, 'clones', name, 'worktrees/gone-1');
    saveSession(site, agent, { id: 'aa-here', task, cwd: folderOf(clone) });
    saveSession(site, agent, { id: 'aa-other', task, cwd: folderOf('other') });

    expect((await site.json('relay', 'inspect')).agents[agent]).toMatchObject({ inRepository: 0, unattended: 1 });
    expect((await site.swarm(['relay', 'list', target, '--all'])).stdout).toMatch(/aa-here +\(swarm\) Fix login$/m);
    expect((await site.swarm(['relay', 'preview', target, '--pick', 'aa'])).stderr).toMatch(/aa-here +Fix login/);
  });

  test('--pick and --grep must leave one session', async ({ site }) => {
    saveSession(site, agent, { id: 'aa-11', task: `Fix login. ${'Details. '.repeat(99)}Mind the\nÜBER case.` });
    saveSession(site, agent, { id: 'aa-22', task: 'Fix logout', cwd: '/elsewhere' });

    expect(await chosen(site, '--pick', 'A-2')).toBe('aa-22');
    expect(await chosen(site, '--grep', 'the über')).toBe('aa-11');
    expect(await listed(site, '--grep', 'FIX')).toEqual(['aa-11']);
    for (const flags of [
      ['--pick', 'aa'],
      ['--grep', 'fix', '--all'],
    ]) {
      const { exitCode, stdout, stderr } = await site.swarm(['relay', 'preview', target, ...flags]);
      expect([exitCode, stdout]).toEqual([1, '']);
      expect(stderr).toMatch(/aa-11 +Fix login/);
      expect(stderr).toMatch(/aa-22 +Fix logout/);
    }
    expect((await site.swarm(['relay', target, '--pick', 'zz'])).exitCode).toBe(1);
  });
});

test('with no session, a relay fails and a list is empty', async ({ site }) => {
  expect(await site.swarm(['relay', 'claude'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('No Codex session'),
  });
  expect(await site.swarm(['relay', 'list', 'claude'])).toMatchObject({ exitCode: 0, stdout: '' });
});

test('outside git, the folder stands in for the repository', async ({ site }) => {
  const cwd = join(site.home, 'notes');
  mkdirSync(cwd);
  saveSession(site, 'codex', { id: 'loose', cwd });
  const { stdout } = await site.swarm(['relay', 'preview', 'claude', '--with-diff'], { cwd });
  expect(stdout).toContain(`Folder: ${cwd} (not a git repository)`);
});

test('inspect shows the branch and the programs', async ({ site }) => {
  site.program('codex', '');
  const { stdout } = await site.swarm(['relay', 'inspect']);
  expect(stdout).toMatch(/^Branch +main$/m);
  expect(stdout).toContain(join(site.root, 'bin/codex'));
});

test('bad usage exits 2', async ({ site }) => {
  saveSession(site, 'codex', { id: 'one' });
  for (const args of [
    ['preview', 'gemini'],
    ['preview', 'claude', '--max-chars', 'lots'],
    ['claude', '--pick', ''],
  ]) {
    expect((await site.swarm(['relay', ...args])).exitCode).toBe(2);
  }
});
