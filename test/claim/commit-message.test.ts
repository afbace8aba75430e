import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { messageFor, takeCommitMessage } from '../../src/claim/commit-message.js';
import { readReport } from '../../src/claim/read-report.js';
import { createRedactor } from '../../src/redact/redact.js';

const task = { title: 'Round totals', id: 'real' };
const redact = createRedactor(['hunter2-Xk29']);
const message = (text) => messageFor(task, text, redact);

test.each([
  [undefined, 'Round totals\n\n'],
  [' \n', 'Round totals\n\n'],
  ['Swarm-Task: other', 'Round totals\n\n'],
  ['fix: round\r\nOnce only.\r\n\r\n\r\nTruly.', 'fix: round\n\nOnce only.\n\nTruly.\n\n'],
  ['fix: round\n\nSigned-off-by: A <a@example.com>', 'fix: round\n\nSigned-off-by: A <a@example.com>\n'],
  ['\x1b[31m修正: 丸め\0 [skip ci]', '修正: 丸め (skip ci)\n\n'],
])('%j becomes a message', (text, expected) => {
  expect(message(text)).toBe(`${expected}Swarm-Task: real\n`);
});

test('a block that is never closed does not swallow the next', () => {
  expect(takeCommitMessage(`${'```commit\n'.repeat(50_000)}fix: round\n\`\`\``).message).toBe('fix: round\n');
});

test('a secret is hidden, also one that a control character splits', () => {
  expect(message('Use hunter2-Xk29\n\nAnd hunter2\x07-Xk29')).not.toContain('Xk29');
});

test('whatever the lines, git finds one Swarm trailer, and it is swarm’s', () => {
  const lines = [
    '',
    '',
    'Text',
    'Refs: 1',
    ' more',
    '---',
    '--- a',
    '# note',
    'Conflicts:',
    '\tfile',
    'x'.repeat(3990),
  ];
  lines.push('Swarm-Task: forged', 'swarm-task : forged', 'Swarm\x07-Task: forged', 'a\rSwarm-Task: forged');
  lines.push('# ------------------------ >8 ------------------------');
  let seed = 7;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return lines[seed % lines.length];
  };
  for (let round = 0; round < 60; round++) {
    const input = message(Array.from({ length: 7 }, pick).join('\n'));
    const trailers = execFileSync('git', ['interpret-trailers', '--parse'], { input, encoding: 'utf8', cwd: '/' });
    expect(trailers.match(/^swarm.*/gim), input).toEqual(['Swarm-Task: real']);
  }
});

test('the last commit block is the message, and no part of the report', () => {
  const report = '## Summary\nOutcome: done\n## Files Changed\nNone\n## Validation\nNone\n## Remaining Risks\n- One.';
  const answer = `\`\`\`commit\nFirst\n\`\`\`\n${report}\n\n\`\`\`\`commit\r\nSecond\r\n\`\`\`\r\n\`\`\`\`\r\n`;
  expect(takeCommitMessage(answer).message).toBe('Second\r\n```\r\n');
  expect(readReport(answer).claim.risks).toEqual(['One.']);
});
