import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cronWord, readExpression } from '../../../src/setup/schedule/line.js';
import { asCronReads } from '../../support/cron.js';

test('any word reaches the program unchanged, through cron or pasted into a shell', () => {
  const word = fc.string({ unit: fc.constantFrom(...'a %\\\'"$`*#~;=語😀'), maxLength: 8 });
  const words = fc.sample(word, { seed: 1, numRuns: 2000 });
  const command = `printf '\\%s/' ${words.map(cronWord).join(' ')}`;
  for (const script of [asCronReads(command), command.replace('\\%', '%')]) {
    expect(execFileSync('/bin/sh', ['-c', script], { encoding: 'utf8' }).split('/')).toEqual([...words, '']);
  }
});

test.each([
  [' 0  2 * * MON-FRI ', '0 2 * * mon-fri'],
  ['*/15 1-5,23 1 jan 7', '*/15 1-5,23 1 jan 7'],
  ['０　２ ＊ ＊ ＊', '0 2 * * *'],
  ['@daily', '@daily'],
])('takes %j', (text, expression) => expect(readExpression(text).expression).toBe(expression));

test.each([
  '',
  '02:00',
  '0 2 * *',
  '0 0 2 * * *',
  '60 2 * * *',
  '0 2 L * *',
  '0 2 * * 5#2',
  '0 2 30 2 *',
  '*/0 * * * *',
  '0 2 * * xyz',
  '@reboot',
])('refuses %j', (text) => expect(() => readExpression(text)).toThrow('is not a cron schedule'));
