import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test, vi } from 'vitest';
import { withFairLock } from '../../src/process/fair-lock.js';

const home = mkdtempSync(join(tmpdir(), 'swarm-turns-'));
vi.stubEnv('SWARM_HOME', home);
afterAll(() => rmSync(home, { recursive: true }));
const { signal } = new AbortController();

test.each([1, 2, 3])('only one group runs at a time, and nobody overtakes another group (seed %i)', async (seed) => {
  let state = seed;
  const random = (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
  const groups = Array.from({ length: 12 }, () => ['a', 'a', 'b', undefined][random(4)]);
  const done = new Set();
  const turns = groups.map((group, index) =>
    withFairLock({ name: `seed-${seed}`, group, signal }, async () => {
      const waiting = groups.slice(0, index).filter((other, at) => !done.has(at) && (!group || other !== group));
      await sleep(random(20));
      done.add(index);
      return waiting;
    }),
  );
  expect((await Promise.all(turns)).flat()).toEqual([]);
});

test('a group runs together, and an abort or a failure gives up its place', async () => {
  const name = 'abort';
  const abort = new AbortController();
  await withFairLock({ name, group: 'a', signal }, async () => {
    await withFairLock({ name, group: 'a', signal }, async () => {});
    const waiting = withFairLock({ name, signal: abort.signal }, async () => 'ran');
    setTimeout(() => abort.abort(new Error('cancelled')), 100);
    await expect(waiting).rejects.toThrow('cancelled');
  });
  await expect(withFairLock({ name, signal }, () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
  expect(await withFairLock({ name, signal }, async () => 'ran')).toBe('ran');
});
