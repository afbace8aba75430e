import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lines } from '../../src/agents/transcript/lines.js';
import { collect } from './recorded.js';

test('gives the same lines wherever the chunks are cut', async () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 });
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 40 }), async (expected, size) => {
    const bytes = Buffer.from(expected.join('\r\n'));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    expect(await collect(lines(Readable.from(chunks)))).toEqual(expected);
  });
  await fc.assert(property, { seed: 4 });
});

test('gives a line as soon as it ends, and closes the source when the reader stops', async () => {
  const source = new PassThrough();
  source.on('error', () => {}).write('one\ntw');
  for await (const line of lines(source)) {
    expect(line).toBe('one');
    break;
  }
  await expect.poll(() => source.destroyed).toBe(true);
});
