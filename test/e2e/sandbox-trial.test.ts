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

test('the doctor finds that the real sandbox holds', async ({ site }) => {
  const { results } = await site.json('doctor');
  expect(results.find(({ name }) => name === 'sandbox')).toMatchObject({
    status: 'ok',
    detail: 'writes in a worktree, and not outside it',
  });
});
