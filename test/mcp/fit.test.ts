import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitJson, fitTasks, fitText, mostBytes } from '../../src/mcp/fit.js';

const seeded = { seed: 1, numRuns: 40 };
const long = fc
  .tuple(fc.constantFrom('a', '語', '😀', '"\u0001', 'line\n'), fc.nat(15_000))
  .map(([piece, times]) => piece.repeat(times));
const bounded = (text) => {
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(mostBytes);
  return text;
};

test('the pages of a text add up to it, and its last page is its end', () => {
  fc.assert(
    fc.property(fc.array(long, { maxLength: 4 }), (parts) => {
      const text = parts.join('');
      const body = (page) => bounded(page).replace(/^\[Cut: .*\n/, '');
      let joined = '';
      for (let offset = 0; !Number.isNaN(offset); ) {
        const page = fitText(text, offset);
        joined += body(page);
        offset = Number(/again with offset (\d+)/.exec(page)?.[1]);
      }
      expect(joined === text).toBe(true);
      const end = body(fitText(text, 'end'));
      expect(text.endsWith(end) && (end !== '' || text === '')).toBe(true);
    }),
    seeded,
  );
});

test('JSON stays valid, says when it is cut, and its pages have every task once', () => {
  fc.assert(
    fc.property(fc.nat(40), long, (count, text) => {
      const tasks = Array.from({ length: count }, (_, at) => ({ id: `t${at}`, cause: text, attempts: [{ text }] }));
      const view = { schema: 1, skipped: Array(count).fill({ why: text }), tasks };
      const ids = [];
      for (let offset = 0; typeof offset === 'number'; ) {
        const page = JSON.parse(bounded(fitTasks(view, 'status', offset)));
        ids.push(...page.tasks.map(({ id }) => id));
        offset = page.cut?.nextOffset;
      }
      expect(ids).toEqual(tasks.map(({ id }) => id));
      const isWhole = Buffer.byteLength(JSON.stringify(view)) <= mostBytes;
      expect('cut' in JSON.parse(bounded(fitJson(view, 'Ask again')))).toBe(!isWhole);
    }),
    { ...seeded, numRuns: 10 },
  );
});
