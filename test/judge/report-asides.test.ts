import { expect, test } from 'vitest';
import { errorsFor, evidence, report } from './report-evidence.js';

// Every report here is model-written and model-labelled.

const [a, b] = ['src/a.ts', 'src/b.ts'];
const errors = (aside: string, changes: string[]): string[] =>
  errorsFor(report(`- \`src/a.ts\`\n\n${aside}`), evidence(changes));

test.each([
  '参考にしたファイル:\n- `src/b.ts`',
  '查看过的文件：\n- `src/b.ts`',
  'I read these to understand the flow:\n- `src/b.ts`',
  'Callers that pick this up automatically:\n- `src/b.ts`',
  'These files have the same bug but are out of scope:\n- `src/b.ts`',
  'You may also want to update:\n- `src/b.ts`',
  '- **Deleted:** none (kept `src/b.ts` since `src/c.ts` still imports it)',
  '- Tests: none added (`test/a.test.ts` covers it)',
  '- Kept `src/b.ts` for backwards compatibility.',
  '- The existing tests in `test/a.test.ts` cover this.',
])('takes no file as claimed in %j', (aside) => {
  expect(errors(aside, [a])).toEqual([]);
});

test.each([
  "No other files were touched. In particular, I didn't need to modify:\n- `src/b.ts`",
  '以下のファイルは変更していません。\n- `src/b.ts`',
  '以下文件未做修改：\n- `src/b.ts`',
  '- `src/b.ts` is identical to the base.',
  '- `src/b.ts` turned out not to need a change.',
  'I temporarily edited `src/b.ts` to debug and reverted it.',
  'I edited `src/b.ts` to get a trace, then restored it.',
])('takes the file as neither claimed nor reported in %j', (aside) => {
  expect(errors(aside, [a])).toEqual([]);
  expect(errors(aside, [a, b])).toEqual([`changed_unclaimed ${b}`]);
});

test.each([
  'Moved without changes:\n- `src/b.ts`',
  'Docs only, no code changes:\n- `src/b.ts`',
  'And these are the tests:\n- `src/b.ts`',
  'Updated and verified:\n- `src/b.ts`',
  'Tests for the parser:\n- `src/b.ts`',
  'Callers that I had to update:\n- `src/b.ts`',
  'These needed the argument too:\n- `src/b.ts`',
  '- Extended the existing tests in `src/b.ts`',
  '- Edited `src/b.ts` to fix the guard, added a log line and removed it.',
])('takes the file as claimed in %j', (aside) => {
  expect(errors(aside, [a, b])).toEqual([]);
  expect(errors(aside, [a])).toEqual([`claimed_unchanged ${b}`]);
});

test('a sentence that introduces the first list is no aside', () => {
  expect(errorsFor(report('Here are the files:\n- src/a.ts\n- src/b.ts'), evidence([a]))).toEqual([
    `claimed_unchanged ${b}`,
  ]);
});

test('a scratch file that is said to be gone may be deleted, but not left behind', () => {
  const aside = 'The scratch script `debug.js` was removed before finishing.';
  expect(errors('- Added a temporary script `debug.js` (to be removed later)', [a, '+debug.js'])).toEqual([]);
  expect(errors(aside, [a])).toEqual([]);
  expect(errors(aside, [a, '-debug.js'])).toEqual([]);
  expect(errors(aside, [a, '+debug.js'])).toEqual(['changed_unclaimed debug.js']);
});
