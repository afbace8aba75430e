import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createRedactor } from '../../src/redact/redact.js';
import { redactLines } from '../../src/redact/redact-stream.js';
import { keyBody, keys, privateKey } from './fakes.js';

const known = 'madeUp-Zq81xkT0pLw';
const redact = createRedactor([known]);
const byteByByte = (input) =>
  text(Readable.from([...Buffer.from(input)].map((byte) => Buffer.of(byte))).pipe(redactLines(redact)));
const codes = [
  ...['\x1b[01;31m\x1b[K', '\x1b[38:5:196m', '\x9b0m', '\x1b[?25l', '\x1b(B\x1b[m', '\x1b7', '\x0f', '\u202c'],
  ...['\x1b]8;;file:///a\x1b\\', '\x1b]0;title\x07', '\x1bPq\x1b\\'],
];

test.each(codes)('%j hides no secret at any place in it, also in JSON and across chunks', async (code) => {
  for (const secret of [keys['GitHub token'], known]) {
    for (let at = 1; at < secret.length; at++) {
      const line = `\x1b[1muse\x1b[0m ${secret.slice(0, at)}${code}${secret.slice(at)} now`;
      const hidden = '\x1b[1muse\x1b[0m [REDACTED] now';
      const forms = (output) => [output, JSON.stringify({ output }), `cut off: ${JSON.stringify(output)}`].join('\n');
      expect(await byteByByte(forms(line))).toBe(forms(hidden));
    }
  }
});

test('a coloured name or armour line still hides the lines below it', async () => {
  const input = `\x1b[36mpassword\x1b[0m: |\n  hunter2-horse\n${privateKey.replace('PRIVATE', '\x1b[31m$&\x1b[0m')}\n`;
  const output = await byteByByte(input);
  for (const secret of ['hunter2', ...keyBody]) expect(output).not.toContain(secret);
});

test('a secret inside a link’s code is hidden', () => {
  expect(redact(`\x1b]8;;file:///${known}\x07here`)).not.toContain(known);
});
