import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spansOf, timeAxis } from '../../src/web/page/board/time-axis.js';

const minute = 60_000;
const at = (minutes) => new Date(minutes * minute).toISOString();
const attempt = (from, to) => ({ kind: 'attempt', from: from * minute, to: to * minute });

test('the gaps around attempts are waits, with their reasons', () => {
  const task = {
    submittedAt: at(0),
    state: 'queued',
    waiting: { on: 'usage', why: 'a usage limit' },
    attempts: [{ startedAt: at(2), endedAt: at(5), waited: 'needs logger' }],
  };
  expect(spansOf(task, 9 * minute)).toMatchObject([
    { kind: 'wait', from: 0, to: 2 * minute, why: 'needs logger' },
    attempt(2, 5),
    { kind: 'wait', from: 5 * minute, to: 9 * minute, why: 'a usage limit' },
  ]);
});

test('a retry hours later leaves the night most of the width', () => {
  const { place, folds } = timeAxis([attempt(0, 30), attempt(600, 605)]);
  expect(folds).toMatchObject([{ from: 30 * minute, to: 600 * minute }]);
  expect(place(30 * minute)).toBeGreaterThan(75);
});

test('any night is placed in order and within the width', () => {
  const span = fc
    .tuple(fc.constantFrom('attempt', 'wait'), fc.nat(5000), fc.nat(60))
    .map(([kind, from, length]) => ({ ...attempt(from, from + length), kind }));
  const property = fc.property(fc.array(span, { minLength: 1 }), (spans) => {
    const { place, ticks } = timeAxis(spans);
    const times = spans.flatMap(({ from, to }) => [from, to]).sort((a, b) => a - b);
    for (const places of [times.map((time) => place(time)), ticks.map((tick) => tick.place)]) {
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect(places.filter((share) => !(share >= 0 && share <= 100.001))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
