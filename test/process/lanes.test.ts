import { setMaxListeners } from 'node:events';
import { setImmediate as settle } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkLane } from '../../src/process/lanes.js';

test('the attempt that came to a lane first goes first each time, and one that is aborted never goes', async () => {
  // So that the lane keeps its width.
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const step = fc.record({ act: fc.constantFrom('ask', 'ask', 'ask', 'end', 'end', 'abort'), at: fc.nat(7) });
  let overtaken = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60 }), async (steps) => {
    const stoppers = Array.from({ length: 8 }, () => new AbortController());
    setMaxListeners(steps.length, ...stoppers.map(({ signal }) => signal));
    const [arrived, running, results] = [[], [], []];
    let waiting = [];
    for (const { act, at } of [...steps, ...steps.map(() => ({ act: 'end', at: 0 }))]) {
      const { signal } = stoppers[at];
      const [next] = waiting.toSorted((a, b) => arrived.indexOf(a.at) - arrived.indexOf(b.at));
      const before = [...running];
      if (act === 'ask' && !signal.aborted) {
        const request = { at };
        if (!arrived.includes(at)) arrived.push(at);
        waiting.push(request);
        const work = () => new Promise((end) => running.push(Object.assign(request, { end })));
        results.push(checkLane.run(signal, work).catch(() => expect(request.end).toBeUndefined()));
      } else if (act === 'abort') stoppers[at].abort();
      else if (act === 'end') running.splice(at % running.length, 1)[0]?.end();
      await settle();
      const begun = running.filter((each) => !before.includes(each));
      if (act === 'end') expect(begun).toEqual(next ? [next] : []);
      if (act === 'end' && next !== waiting[0]) overtaken++;
      waiting = waiting.filter((each) => !each.end && !stoppers[each.at].signal.aborted);
    }
    await Promise.all(results);
    expect(checkLane.waiting).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
  expect(overtaken).toBeGreaterThan(0);
});
