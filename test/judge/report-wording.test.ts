import { describe, expect, test } from 'vitest';
import { parseClaim } from '../../src/claim/parse-claim.js';
import { validationFindings } from '../../src/judge/rules/validation.js';
import { errorsFor, evidence, report } from './report-evidence.js';

// Every report here is model-written and model-labelled.

const [a, b] = ['src/a.ts', 'src/b.ts'];
const errors = (section: string, changes: string[]): string[] => errorsFor(report(section), evidence(changes));
const table = (cell: string): string => `| File | Change |\n|---|---|\n| src/a.ts | fixed |\n| src/b.ts | ${cell} |`;

test.each([
  table('— (existing tests cover it)'),
  table('None'),
  '- src/a.ts\n\n`config/app.yaml` の設定値を読むように `src/a.ts` を修正しました。',
  '`src/b.ts` にある関数を使うように `src/a.ts` を変更しました。',
  '`src/a.ts` を修正しました。`src/b.ts` を変更する必要はありませんでした。',
  '`src/b.ts` 里的逻辑是对的，所以只修改了 `src/a.ts`。',
  '- src/a.ts\n\n`src/b.ts` は既に対応済みです。',
  '- src/a.ts\n\n`src/b.ts` の呼び出し元も確認しました。',
  '- src/a.ts\n\n`src/b.ts` 也有同样的问题。',
  '- `src/a.ts`：更新了 `src/b.ts` 的导入路径',
  '- src/a.ts\n\nI did not apply the same fix to `src/b.ts`.',
  '- src/a.ts\n\nYou may want to make a similar change in `src/b.ts`.',
  '- src/a.ts\n\n`package-lock.json` was rewritten by `npm install`; I restored it with `git checkout`.',
  '- src/a.ts\n\nThe formatter changed `src/b.ts`, so I discarded those changes.',
])('does not take a second file as claimed in %j', (section) => {
  expect(errors(section, [a])).toEqual([]);
});

test.each([
  '・src/a.ts（修正）\n\n※ src/b.ts は参照のみで、手を加えていません。',
  '- src/a.ts\n- src/b.ts は変更しておらず、動作も同じです',
  '- src/a.ts\n- src/b.ts（仅供参考）',
  "- src/a.ts\n\nLet me know if you'd like me to apply the same change to `src/b.ts`.",
  '- src/a.ts\n\nWant me to update `src/b.ts` too?',
  '- `src/a.ts` — fixed so that the existing `src/b.ts` passes without modification',
  '- `src/a.ts` — fixed the rounding, so `src/b.ts` now passes.',
])('takes the second file as neither claimed nor reported in %j', (section) => {
  expect(errors(section, [a])).toEqual([]);
  expect(errors(section, [a, b])).toEqual([`changed_unclaimed ${b}`]);
});

test.each([
  table('— (added a guard)'),
  '修改了 `src/a.ts`，并同步更新了 `src/b.ts`。',
  '`src/a.ts` を修正し、`src/b.ts` に説明を追記しました。',
  '`src/a.ts` を修正し、あわせて `src/b.ts` を更新しました。',
  '修改了 `src/a.ts`。\n`src/b.ts` 现在会抛出异常。',
  '- `src/a.ts` — it could not parse dates, same fix in `src/b.ts`',
  '- src/a.ts\n- `src/b.ts` now passes a fake clock',
  '- src/a.ts\n- `src/b.ts` で例外を投げるように',
  '- src/a.ts\n- `src\\b.ts::fetchUser()` - rethrows',
  '- src/a.ts\n- `src/b.ts:fetchUser()`',
  '- src/a.ts\n- src/b.ts#Client.fetch() rethrows',
])('takes both files as claimed in %j', (section) => {
  expect(errors(section, [a, b])).toEqual([]);
  expect(errors(section, [a])).toEqual([`claimed_unchanged ${b}`]);
});

test.each(['db/…_add_index.sql', 'db/2026…_add_index.sql', 'db/<timestamp>_add_index.sql'])(
  'reads %s as a shortened name',
  (name) => {
    expect(errors(`- \`${name}\``, ['+db/20260412093011_add_index.sql'])).toEqual([]);
    expect(errors(`- \`${name}\``, ['+db/20260412093011_drop_users.sql'])).toHaveLength(2);
  },
);

test.each([
  ['Outcome: done (the previous attempt ended with `Outcome: partial`; the rest is now finished).', 'done'],
  ['Outcome: done (the first attempt timed out), but only partially.', 'partial'],
  ['Outcome: done\n\nA job now looks like this:\n\n```yaml\noutcome: blocked\n```', 'done'],
  ['```yaml\noutcome: blocked\n```', 'blocked'],
])('reads the outcome of %j as %s', (summary, outcome) => {
  expect(parseClaim(`## Summary\n${summary}\n## Files Changed\n- a.ts`).outcome).toBe(outcome);
});

describe('when the last run of npm test failed', () => {
  const isContradicted = (validation: string): boolean =>
    validationFindings(parseClaim(`## Files Changed\n- a.ts\n## Validation\n${validation}`), {
      commands: [{ command: 'npm test', exitCode: 1, output: '' }],
      checks: [],
    }).some(({ code }) => code === 'validation_contradicted');
  const row = (titles: string, cells: string): string =>
    `| Command | ${titles} |\n|---|---|\n| \`npm test\` | ${cells} |`;

  test.each([row('Exit code', '0'), row('Passed | Failed', '42 | 0'), '- `npm test` 通过'])(
    'rejects %j',
    (validation) => {
      expect(isContradicted(validation)).toBe(true);
    },
  );

  test.each([
    row('Exit code', '1'),
    row('Passed | Failed', '40 | 2'),
    row('Baseline | Result', '2 failed | 40 passed, same as before'),
    '- 通过 `npm test` 运行了测试，但本地没有 Redis。',
    '- `npm test`：单元测试通过，集成用例跑不起来。',
    '- `npm test` はパスワードの入力待ちで止まりました。',
  ])('accepts %j', (validation) => {
    expect(isContradicted(validation)).toBe(false);
  });
});

test('reads a megabyte of paths in one code span in linear time', () => {
  const start = process.cpuUsage();
  expect(errors(`- src/a.ts\n- \`${'do not take this as src/b.ts '.repeat(36_000)}\``, [a])).toEqual([]);
  expect(process.cpuUsage(start).user / 1e6).toBeLessThan(15);
});
