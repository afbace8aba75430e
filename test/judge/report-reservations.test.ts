import { expect, test } from 'vitest';
import { parseClaim } from '../../src/claim/parse-claim.js';
import { validationFindings } from '../../src/judge/rules/validation.js';

// Every report here is model-written and model-labelled.

function isContradicted(result: string, exitCodes: number[] = [1]): boolean {
  return validationFindings(parseClaim(`## Files Changed\n- a.ts\n## Validation\n- \`npm test\`${result}`), {
    commands: exitCodes.map((exitCode) => ({ command: 'npm test', exitCode, output: '' })),
    checks: [],
  }).some(({ code }) => code === 'validation_contradicted');
}

test.each([
  ' — no output',
  ': 42/42',
  ' — all good',
  ' … エラーなく完了しました',
  ' — passes. Without the fix, the new test fails with `TypeError`.',
  ' — passes; the new test fails without my change',
  ' — 42 passed; new tests check that invalid input fails',
  ' — passed (covers the missing-file case)',
  ' — passed, but prints a deprecation warning',
  ' — 42 passed, 42 total',
  ' — 40 passed, 2 skipped, 42 total',
])('a failed run contradicts %j', (result) => {
  expect(isContradicted(result)).toBe(true);
});

test.each([
  ' — no errors in the files I changed; it still reports one TS2307 in `src/c.ts`.',
  ' — sat there for ten minutes, no output',
  ' — 40 passed, two time out',
  ' — 40 passed (42 total)',
  ' — all tests pass, but coverage is below the 90% threshold',
  ' — assertions pass, but the process exits with an unhandled rejection',
  '：40件成功、2件はタイムアウト',
  '：40 个通过，2 个超时',
])('a failed run does not contradict %j', (result) => {
  expect(isContradicted(result)).toBe(false);
});

test.each([' — passes. Without the fix, the new test fails.', ' — passes; the new test fails without my change'])(
  'a pass and then a failure on purpose do not contradict %j',
  (result) => {
    expect(isContradicted(result, [0, 1])).toBe(false);
  },
);

test.each([
  ["done, except for the migration, which I couldn't write without the schema.", 'partial'],
  ['done apart from the CLI flag, which is not wired up', 'partial'],
  ['done for items 1 and 2; item 3 is blocked on credentials.', 'partial'],
  ['done, except that I could not run the e2e suite.', 'done'],
  ['done, except for the e2e suite, which I could not run.', 'done'],
  ['done. Except for admins, users cannot edit posts now.', 'done'],
  ['done (apart from the optional docs page, which I did not write)', 'done'],
  ['done — the last step is blocked by a confirmation dialog now', 'done'],
])('reads the outcome %j as %s', (stated, outcome) => {
  expect(parseClaim(`## Summary\nOutcome: ${stated}\n## Files Changed\n- a.ts`).outcome).toBe(outcome);
});
