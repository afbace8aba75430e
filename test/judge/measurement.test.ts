import { expect, test } from 'vitest';
import { withShortLimit } from '../../src/judge/checks/measurement.js';

test("a run on the other side's code gets a limit in proportion to the result's run, and never a longer one", () => {
  const limit = (check) => withShortLimit({ check, runs: [{ durationMs: 10_000 }] }).timeoutMs;
  expect([limit({ run: 'npm test' }), limit({ run: 'npm test', timeoutMs: 20_000 })]).toEqual([70_000, 20_000]);
});
