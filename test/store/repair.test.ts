import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scan } from '../../src/store/repair.js';

const command = (...words) =>
  `*${words.length}\r\n${words.map((word) => `$${Buffer.byteLength(word)}\r\n${word}\r\n`).join('')}`;
const set = fc
  .string({ unit: fc.constantFrom('a', '店', '\r\n', '*1', '$', '\0') })
  .map((text) => command('SET', 'k', text));
const write = fc.oneof(
  set,
  fc.array(set).map((sets) => [command('MULTI'), ...sets, command('exec')].join('')),
);

test('wherever a write is torn, and whatever zeros follow, exactly the writes before it are kept', () => {
  const property = fc.property(fc.array(write), write, fc.nat(), fc.nat(300), (sound, last, cut, zeros) => {
    const [before, torn] = [Buffer.from(sound.join('')), Buffer.from(last)];
    const data = Buffer.concat([before, torn.subarray(0, cut % torn.length), Buffer.alloc(zeros)]);
    expect(scan(data).whole).toBe(before.length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
