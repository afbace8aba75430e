import { existsSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import which from 'which';
import { test } from '../support/fixtures.js';
import { read } from '../support/site.js';
import { fakeAgent, saveSession } from './sessions.js';

const longTask = '長い'.repeat(2000);
const fileIn = ([prompt]) => /Read all of (\S+)/.exec(prompt)[1];

test('the agent gets the relay as one argument, through no shell, and gives the exit code', async ({ site }) => {
  saveSession(site, 'codex', { id: 'one', task: 'Fix `touch a` and $(touch b); "it\'s" \0fine' });
  const given = fakeAgent(site, 'claude', 'pwd; exit 7');

  expect(await site.swarm(['-C', site.repo, 'relay', 'claude'], { cwd: site.root })).toMatchObject({
    exitCode: 7,
    stdout: site.repo,
  });
  expect(given()).toEqual([(await site.json('relay', 'preview', 'claude')).text]);
  expect(site.git('status', '--porcelain')).toBe('');
});

test('a long relay goes in a private file, which is removed', async ({ site }) => {
  saveSession(site, 'claude', { id: 'one', task: longTask });
  const script = `file=$(grep -o '/[^ ]*relay.md' <<< "$1"); ls -ld "$file" "\${file%/*}"; cp "$file" "$SCRATCH/copy"`;
  const given = fakeAgent(site, 'codex', script);

  expect((await site.swarm(['relay', 'codex'])).stdout).toMatch(/^drwx------.*\n-rw-------/);
  expect(read(join(site.root, 'copy'))).toContain(longTask);
  expect(given()[0]).toMatch(/^# Relay from Claude Code session one\n\nRead all of/);
  expect(existsSync(dirname(fileIn(given())))).toBe(false);
});

test.for([
  ['SIGHUP', 129],
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s ends the agent, and the file is still removed', async ([signal, exitCode], { site }) => {
  saveSession(site, 'claude', { id: 'one', task: longTask });
  const given = fakeAgent(site, 'codex', 'echo $$ > "$SCRATCH/started"; exec sleep 60');
  const relay = site.swarm(['relay', 'codex']);
  await site.told('started');
  relay.kill(signal);

  expect((await relay).exitCode).toBe(exitCode);
  expect(existsSync(dirname(fileIn(given())))).toBe(false);
});

test('a missing agent exits 127, and --dry-run needs none', async ({ site }) => {
  saveSession(site, 'codex', { id: 'one' });
  site.env.PATH = join(site.root, 'bin');
  symlinkSync(await which('git'), join(site.env.PATH, 'git'));

  expect(await site.swarm(['relay', 'claude'])).toMatchObject({
    exitCode: 127,
    stderr: expect.stringContaining('claude is not on PATH'),
  });
  expect((await site.swarm(['relay', 'claude', '--dry-run'])).exitCode).toBe(0);
});
