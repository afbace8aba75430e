import { describe, expect, test } from 'vitest';
import { parseClaim } from '../../src/claim/parse-claim.js';

const english = ['Summary', 'Files Changed', 'Validation', 'Remaining Risks'];
const bodies = ['Did it.', '- a.ts', '- npm test', '- Few.'];
const sections = { summary: 'Did it.', filesChanged: '- a.ts', validation: '- npm test', risks: '- Few.' };

function answer(dress: (title: string, n: number) => string, titles = english): string {
  return titles.map((title, at) => `${dress(title, at + 1)}\n${bodies[at]}\n`).join('\n');
}

const usual = answer((title) => `## ${title}`);

describe('sections', () => {
  test.each([
    usual,
    usual.replaceAll('\n', '\r\n'),
    `\uFEFFHere is my report.\n\n${usual}`,
    `Report:\n\`\`\`markdown\n${usual}\`\`\``,
    `${usual}\n## Next steps\n- Edit b.ts`,
    answer((title) => `**${title}:**`),
    answer((title) => `__${title}__`),
    answer((title) => `${title.toUpperCase()}:`),
    answer((title) => `${title}\n-----`),
    answer((title) => `<h2>${title}</h2>`),
    answer((title) => `\u001B[1m${title}\u001B[0m`),
    answer((title, n) => `${n}) **${title}**`),
    answer((title) => `### 📁 ${title} (1) ###`),
    answer((title) => `## ${title}`, ['Overview', 'Modified files', 'Testing', 'Risks']),
    answer((title) => `## ${title}`, ['Summary', 'Files changed in this attempt', 'Verification', 'Known risks']),
    answer((title) => `【${title}】`, ['概要', '変更したファイル', '検証', '残るリスク']),
    answer((title) => `## 二、${title}`, ['总结', '修改的文件', '验证', '剩余风险']),
    answer((title) => `## ${title}（見出し）`),
    'Summary: Did it. Files changed: - a.ts Validation: - npm test Remaining risks: - Few.',
  ])('are found in %j', (text) => {
    expect(parseClaim(text)).toEqual({ text, outcome: 'done', ...sections });
  });

  test('a count in the summary is not the section', () => {
    expect(parseClaim(usual.replace('Did it.', '- Files changed: 1')).filesChanged).toBe('- a.ts');
  });

  test('headings in fenced code and labels in notes are content', () => {
    const files = '- a.ts\n  - Validation: stricter\n```md\n## Validation\n```\n- Tests: b.ts';
    expect(parseClaim(usual.replace('- a.ts', files)).filesChanged).toBe(files);
  });

  test('lists of added and modified files make one section', () => {
    expect(parseClaim('## Files modified\n- a.ts\n## Files added\n- b.ts').filesChanged).toMatch(/a\.ts[\s\S]*b\.ts/);
    expect(parseClaim('## Files added\n- a.ts\n## Files modified\n- b.ts').filesChanged).toMatch(/a\.ts[\s\S]*b\.ts/);
  });

  test('a sentence is not a heading', () => {
    expect(parseClaim('Files changed on disk are reloaded.').filesChanged).toBeUndefined();
  });
});

describe.each(
  Object.entries({
    partial: [
      'Outcome: partial',
      '**Outcome:** Partial — two of three',
      '- **Outcome**: `partial`',
      '### Outcome\n⚠️ partially done',
      'Outcome: not done',
      'Status: incomplete',
      'Partially complete. One test fails.',
      'I fixed one. Outcome: partial',
      'Outcome: done\nOutcome: partial',
      '結果：一部完了',
      '**结果**：部分完成',
      '| Outcome | partial |',
      'Outcome: done (partially; the second half is not implemented)',
      'Outcome: done, but only in part.',
      'Outcome: done — the rest is not implemented yet',
      'Done (mostly).',
      '結果：完了（一部のみ）',
    ],
    blocked: [
      'Outcome: BLOCKED',
      '❌ Outcome - failed',
      'Outcome: blocked by a missing key',
      '**Blocked**: no key',
      '結果: 失敗しました',
    ],
    done: [
      'Outcome: done',
      'Outcome: done (a partial index was added)',
      'Outcome: done (no partial results are cached)',
      'Outcome: done (partially filled forms are kept)',
      'Outcome: done; PATCH is not implemented, so it answers 501',
      'Blocked users can no longer post.',
      'Partial index added.',
      'Outcome: blocked users can no longer post',
      'Result: failed uploads are retried',
      'Jobs now have these states:\n- Status: failed',
      'Outcome: done\n- Status: failed is shown in red',
      '部分インデックスを追加しました。',
    ],
  }),
)('the outcome is %s', (outcome, summaries) => {
  test.each(summaries)('for %j', (summary) => {
    expect(parseClaim(usual.replace('Did it.', summary)).outcome).toBe(outcome);
  });
});

test("a command's result is not the outcome", () => {
  expect(parseClaim(usual.replace('- npm test', '- npm test\n  Result: failed')).outcome).toBe('done');
});

test('an outcome outside Summary counts', () => {
  expect(parseClaim('Outcome: blocked').outcome).toBe('blocked');
  expect(parseClaim(`${usual}\nOutcome: partial`).outcome).toBe('partial');
});
