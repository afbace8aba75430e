import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { read, Site } from '../support/site.js';

test('the report orders a night by what needs a decision, in every format and scope', async ({ site }) => {
  await site.swarm(['run', site.task('earlier', 'echo x > e.txt; report e.txt')]);
  site.task('good', 'echo x >> a.txt; report a.txt', { verify: 'grep x a.txt' });
  site.task('merged', 'echo x > m.txt; report m.txt');
  site.task('untrue', 'echo x >> b.txt; report a.txt b.txt', { attempts: 1 });
  await site.swarm(['run', 'tasks']);
  site.git('merge', '-q', (await site.status('merged')).branch);

  const { tasks, totals, exitCode } = await site.json('report', '--html', 'out/night.html');
  expect(exitCode).toBe(0);
  expect(tasks).toMatchObject([
    {
      name: 'untrue',
      standing: 'failed',
      falseClaims: 1,
      note: { text: expect.stringContaining('claimed_unchanged') },
    },
    { name: 'earlier', standing: 'review' },
    { name: 'good', standing: 'ready', proof: 'proven', diffstat: { files: 1, insertions: 1, deletions: 0 } },
    { name: 'merged', standing: 'closed', landed: true, next: null },
  ]);
  expect(totals).toMatchObject({ tasks: 4, needDecision: 3, falseClaims: 1, spend: { costUsd: null } });
  expect(totals.spentMs).toMatchObject({ review: 0, unmeasured: 0 });
  expect(Math.min(totals.spentMs.agent, totals.spentMs.checks)).toBeGreaterThan(0);
  expect(read(join(site.repo, 'out/night.html'))).toContain('Little was tried.');
  expect((await site.swarm(['report', 'good'])).stdout).toMatch(
    /^✓ good +completed \(proven\) +1 file \+1 -0 +1 attempt .*Risk: Little was tried\. +↳ swarm land \S+$/m,
  );
  expect((await site.swarm(['report', '--since', '1h', '--markdown'])).stdout).toContain('**`earlier`**');
  expect((await site.swarm(['report', '--since', 'lately'])).exitCode).toBe(2);
  expect((await site.swarm(['report', '--html', 'tasks/good.md'])).exitCode).toBe(2);

  const gone = new Site(site.root, 'gone').init();
  await gone.run('echo x >> a.txt; report a.txt');
  rmSync(gone.repo, { recursive: true });
  const everywhere = JSON.parse((await site.swarm(['report', '--all', '--json'], { cwd: site.root })).stdout);
  expect(everywhere.tasks.map(({ name, next }) => [name, next])).toEqual([
    ['untrue', `swarm -C ${site.repo} logs ${tasks[0].id}`],
    ['job', null],
    ['earlier', `swarm -C ${site.repo} diff ${tasks[1].id}`],
    ['good', `swarm -C ${site.repo} land ${tasks[2].id}`],
    ['merged', null],
  ]);
});
