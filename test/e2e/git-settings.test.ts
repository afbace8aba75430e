import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';

const [major, minor] = String(execFileSync('git', ['version']))
  .match(/\d+/g)
  .map(Number);

test.skipIf(major === 2 && minor < 45)(
  'in a reftable repository, git works for each agent, and results land',
  async ({ site }) => {
    rmSync(join(site.repo, '.git'), { recursive: true });
    site.git('init', '-q', '-b', 'main', '--ref-format=reftable');
    const base = site.commit({});
    site.configure({ attempts: 1, checks: ['git rev-parse --verify HEAD'] });
    for (const name of ['a', 'b'])
      site.task(name, `git rev-parse HEAD > ${name}.txt; git commit -qam Work; report ${name}.txt`);
    expect((await site.json('run', '-j', '1', 'tasks')).exitCode).toBe(0);
    const { branch } = await site.json('land');
    expect(site.git('show', `${branch}:a.txt`, `${branch}:b.txt`)).toBe(`${base}\n${base}`);
  },
);
