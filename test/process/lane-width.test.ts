import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { isAnyoneWaiting, withFairLock } from '../../src/process/fair-lock.js';
import { checkLane } from '../../src/process/lanes.js';
import { timed } from '../../src/worktree/attempt-context.js';

// Two cores that are always idle, and plenty of memory.
vi.mock('node:os', async (original) => ({
  ...(await original()),
  availableParallelism: () => 2,
  cpus: () => Array(2).fill({ times: { idle: performance.now() } }),
  totalmem: () => 2 ** 36,
  freemem: () => 2 ** 35,
}));

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'lanes-'));
  vi.stubEnv('SWARM_HOME', home);
  vi.spyOn(process, 'constrainedMemory').mockReturnValue(0);
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
});
afterEach(() => {
  vi.useRealTimers();
  rmSync(home, { recursive: true });
});

const newSignal = () => new AbortController().signal;

/** Gives the function that lets go of the lock. */
const holdLock = () =>
  new Promise((held) => void withFairLock({ name: 'load', signal: newSignal() }, () => new Promise(held)));

async function untilSomeoneWaits() {
  while (!isAnyoneWaiting()) await sleep(5);
}

test('idle cores widen a lane to three for each, but not while its work waits for a lock', async () => {
  const letGo = await holdLock();
  const finished = new AbortController();
  let inside = 0;
  const all = Array.from({ length: 10 }, newSignal).map((signal) =>
    checkLane.run(signal, () => {
      inside++;
      return withFairLock({ name: 'load', group: 'any', signal }, () =>
        sleep(60_000, 0, { signal: finished.signal }).catch(() => {}),
      );
    }),
  );
  await untilSomeoneWaits();
  await vi.advanceTimersByTimeAsync(5000);
  expect(inside).toBe(2);
  letGo();
  while (isAnyoneWaiting()) await sleep(5);
  await vi.advanceTimersByTimeAsync(5000);
  expect(inside).toBe(6);
  finished.abort();
  await Promise.all(all);
});

test('the wait for a lock does not count as work', async () => {
  const letGo = await holdLock();
  const context = { signal: newSignal(), spentMs: { checks: 0 } };
  const lock = { name: 'load', signal: context.signal };
  const done = timed(context, 'checks', () => withFairLock(lock, async () => vi.advanceTimersByTime(300)));
  await untilSomeoneWaits();
  vi.advanceTimersByTime(9000);
  letGo();
  await done;
  expect(context.spentMs.checks).toBe(300);
});
