import { execa } from 'execa';
import { expect, test } from 'vitest';
import { project } from '../support/site.js';

test.skipIf(process.platform !== 'linux')('a short chaos run loses nothing', { timeout: 240_000 }, async () => {
  // This seed restarts Redis, and then kills each worker.
  const { stdout } = await execa({ cwd: project })`node bench/chaos.mjs --tasks 2 --faults 4 --seed 1441`;
  expect(stdout).toMatch(/"kill".*\nTasks: 2 completed/);
});
