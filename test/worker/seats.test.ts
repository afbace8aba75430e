import { setImmediate as settle } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Seats } from '../../src/worker/seats.js';

test('no seat is shared or left empty, and reviewers go before authors, each in their order', async () => {
  const step = fc.oneof(fc.constantFrom('author', 'reviewer'), fc.record({ at: fc.nat(), aborts: fc.boolean() }));
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 3 }), fc.array(step), async (count, steps) => {
    const seats = new Seats(count);
    let open = [];
    for (const step of steps) {
      const before = open.filter(({ seat }) => !seat.isHeld);
      const chosen = open[step.at % open.length];
      if (typeof step === 'string') {
        const stopper = new AbortController();
        open.push({ role: step, stopper, seat: seats.request(step, stopper.signal) });
      } else if (chosen) {
        const stays = step.aborts && chosen.seat.isHeld;
        if (step.aborts) chosen.stopper.abort();
        else chosen.seat.leave();
        await chosen.seat.ready;
        open = open.filter((each) => each !== chosen || stays);
      }
      await settle();
      expect(open.filter(({ seat }) => seat.isHeld)).toHaveLength(Math.min(count, open.length));
      expect(seats.hasRoom).toBe(open.length < count);
      const waited = before.filter((each) => open.includes(each));
      const next = waited.find(({ role }) => role === 'reviewer') ?? waited[0];
      expect(waited.filter((each) => each.seat.isHeld && each !== next)).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
