import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { leaseSlot } from '../../src/worktree/pool.js';
import { test } from './yard.js';

test('where a checkout is slow, a slot that is given back soon spares a new one, and nobody waits for good', async ({
  site,
  yard,
}) => {
  const commit = site.commit({ '.gitattributes': 'slow.txt filter=slow\n', 'slow.txt': 'x' });
  site.git('config', 'filter.slow.smudge', 'sleep 0.5; cat');
  const first = await leaseSlot(yard.repo);
  await first.slot.open(commit, undefined);

  const asked = [leaseSlot(yard.repo), leaseSlot(yard.repo)];
  await sleep(50);
  await first.release();
  const [second, third] = await Promise.all(asked);
  expect([second.slot === first.slot, third.slot === first.slot]).toEqual([true, false]);

  // An abandoned one holds work that is saved nowhere else.
  const later = leaseSlot(yard.repo);
  await sleep(50);
  await second.abandon();
  const fourth = await later;
  expect([first.slot, third.slot].includes(fourth.slot)).toBe(false);
  await Promise.all([third.release(), fourth.release()]);
  expect(existsSync(first.slot.path)).toBe(true);
});
