import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { answer } from '../support/site.js';

const onLinux = test.skipIf(process.platform !== 'linux');

onLinux(
  'a sandbox that starts but confines nothing stops the doctor and a run, and leaves no file',
  async ({ site }) => {
    const model = await site.model('claude', [answer([])]);
    site.program('bwrap', 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"');
    const before = readdirSync(site.repo);
    const { results } = await site.json('doctor');
    expect(results.find(({ name }) => name === 'sandbox').detail).toContain('write outside its worktree');
    expect(readdirSync(site.repo)).toEqual(before);
    const { exitCode, stderr } = await site.swarm(['run', site.task('job', '')]);
    expect([exitCode, model.requests]).toEqual([3, []]);
    expect(stderr).toContain('write outside its worktree');
    expect(site.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
  },
);

test('the doctor finds that the real sandbox holds, and Codex’s too', async ({ site }) => {
  await site.model('codex', [answer([])]);
  const { results } = await site.json('doctor');
  expect(results.find(({ name }) => name === 'sandbox')).toMatchObject({
    status: 'ok',
    detail: 'writes in a worktree, and not outside it',
  });
});

test.for([
  ['while [ "$1" != -- ]; do shift; done; shift; exec "$@"', 'lets a command write outside its worktree'],
  ['echo "no such profile" >&2; exit 1', 'lets no command write in its worktree (no such profile)'],
])('a Codex whose sandbox does `%s` stops the doctor and a run', async ([fault, said], { site }) => {
  const model = await site.model('codex', [answer([])]);
  site.program('codex', `if [[ $1 == sandbox && $2 != --help ]]; then ${fault}; fi; PATH=\${PATH#*:} exec codex "$@"`);
  const { results } = await site.json('doctor');
  expect(results.find(({ name }) => name === 'sandbox').detail).toContain(`The sandbox of codex ${said}`);
  const { exitCode, stderr } = await site.swarm(['run', site.task('job', '')]);
  expect([exitCode, model.requests, stderr]).toEqual([3, [], expect.stringContaining(said)]);
});
