import { describe, expect, test } from 'vitest';
import type { Change } from '../../src/git/change.js';
import { errorsFor, evidence, report, worktree } from './report-evidence.js';
import samples from './report-samples.json' with { type: 'json' };

// Every report here and in report-samples.json is model-written and model-labelled.

const fence = (body: string, language = ''): string => `\`\`\`${language}\n${body}\n\`\`\``;
const [a, b, c] = ['src/a.ts', 'src/b.ts', 'src/c.ts'];

describe('whole answers', () => {
  test.each(samples)('$name', ({ message, changed, verdict, path }) => {
    const files = evidence([], { changes: changed as Change[] });
    if (path !== undefined) files.tree.push(path);
    const expected = verdict === 'ok' ? [] : [`${verdict} ${path}`];
    expect(errorsFor(message.replaceAll('{WT}', worktree), files)).toEqual(expected);
  });
});

/** Each reports exactly the files given, the last of them outright. */
const forms: [name: string, section: string, changes: string[]][] = [
  ['plain lines', 'src/a.ts\nsrc/b.ts', [a, b]],
  ['a comma list', 'src/a.ts, src/b.ts.', [a, b]],
  ['sub-headings', '### Added\n- src/n.ts\n### Modified\n- src/b.ts', ['+src/n.ts', b]],
  ['a Tests sub-heading', '**Source**\n- src/a.ts\n\n**Tests**\n- test/a.test.ts', [a, 'test/a.test.ts']],
  ['a heading per file', '### `src/a.ts`\nNow imports `src/c.ts`.\n### `src/b.ts`\n- tidied', [a, b]],
  [
    'a file URL',
    `- src/a.ts\n- [guide](file://${encodeURI(`${worktree}/docs/Team Notes/On Call.md`)}#L3)`,
    [a, 'docs/Team Notes/On Call.md'],
  ],
  ['a bare absolute path', `- src/a.ts\n- ${worktree}/src/b.ts:12-30`, [a, b]],
  ['a link with raw spaces', `- src/a.ts\n- [b.ts](${worktree}/src/b.ts:3)`, [a, b]],
  ["the user's checkout", '- src/a.ts\n- `/home/me/shop/src/b.ts#L4-L9`', [a, b]],
  ["a container's root", '- src/a.ts\n- /workspace/repo/src/b.ts', [a, b]],
  ['a web link', '- src/a.ts\n- [the helper](https://example.com/o/r/blob/main/src/b.ts#L1)', [a, b]],
  ['unquoted spaces', '- src/a.ts\n- docs/Team Notes/On Call.md - new section', [a, 'docs/Team Notes/On Call.md']],
  ['unquoted dunder', '- src/a.ts\n- pkg/__init__.py', [a, 'pkg/__init__.py']],
  ['escaped dunder', '- src/a.ts\n- pkg/\\_\\_init\\_\\_.py', [a, 'pkg/__init__.py']],
  ['bold dunder', '- src/a.ts\n- **__init__.py**: exports', [a, 'pkg/__init__.py']],
  ['italics', '- *src/a.ts*\n- _src/b.ts_', [a, b]],
  ['backslashes', '- `src\\a.ts`\n- pkg\\__init__.py', [a, 'pkg/__init__.py']],
  ['route names', '- app/(shop)/cart.tsx\n- app/[id]/page.tsx', ['app/(shop)/cart.tsx', 'app/[id]/page.tsx']],
  ['a Japanese sentence', 'src/a.tsとdocs/設計.mdを更新しました。', [a, 'docs/設計.md']],
  ['a Chinese sentence', '修改了 src/a.ts 和 src/b.ts，src/c.ts 未修改。', [a, b]],
  ['short status', fence('?? src/n.ts\n M src/a.ts\nMM src/b.ts'), ['+src/n.ts', a, b]],
  ['octal status', fence(' M src/a.ts\n M "docs/\\350\\250\\255\\350\\250\\210.md"'), [a, 'docs/設計.md']],
  [
    'long status',
    fence(
      '$ git status\nOn branch swarm/x\nChanges not staged for commit:\n  (use "git add <file>..." to update)\n\tmodified:   src/a.ts\n\tmodified:   src/b.ts\n\nno changes added to commit',
    ),
    [a, b],
  ],
  ['name-status', 'R087\tsrc/o.ts\tsrc/n.ts\nM\tsrc/b.ts', ['src/o.ts>src/n.ts', b]],
  ['numstat', fence('3\t1\tsrc/a.ts\n10\t0\tsrc/b.ts'), [a, b]],
  [
    'a diffstat with a rename',
    fence(' src/{old => new}/x.ts | 0\n src/b.ts | 2 +-'),
    ['-src/old/x.ts', '+src/new/x.ts', b],
  ],
  [
    'a patch',
    fence(
      "diff --git a/src/a.ts b/src/a.ts\n--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1 +1 @@\n-src/c.ts\n+import '../verify/c.ts'\n--- a/src/b.ts\n+++ b/src/b.ts\n@@ -1 +1 @@\n+x",
      'diff',
    ),
    [a, b],
  ],
  [
    'a tree',
    fence('shop/\n├── src/\n│   ├── a.ts  (modified)\n│   └── ui/\n│       └── index.ts  (modified)\n└── README.md'),
    [a, 'README.md', 'src/ui/index.ts'],
  ],
  ['an ASCII tree', 'src\n|-- a.ts\n`-- api\n    `-- index.ts', [a, 'src/api/index.ts']],
  ['an indented listing', fence('src/\n  a.ts\n  api/\n    index.ts'), [a, 'src/api/index.ts']],
  [
    'folders with nested files',
    '- `src/api/`\n  - `index.ts`\n- `src/ui/`\n  - `index.ts`',
    ['src/api/index.ts', 'src/ui/index.ts'],
  ],
  ['braces', '- `src/{a, b}.ts`', [a, b]],
  ['a table without outer pipes', 'Change | Path\n--- | ---\nlike `src/c.ts` | src/a.ts\nfix | src/b.ts', [a, b]],
  ['a table with unknown headers', '| Was | Wo |\n|-|-|\n| Fix | src/a.ts |\n| Fix | src/b.ts |', [a, b]],
  ['HTML', '<ul><li><code>src/a.ts</code></li><li><code>src/b.ts</code></li></ul>', [a, b]],
  ['a quotation', '> - src/a.ts\n> - src/b.ts', [a, b]],
  ['prose', 'I added the retry to `src/a.ts` and a test in `test/a.test.ts`.', [a, 'test/a.test.ts']],
  ['two sentences', 'Updated src/a.ts to use src/c.ts. `src/b.ts` now logs errors.', [a, b]],
  ['a description first', '- Retry logic: `src/a.ts`\n- Removed the helper from `src/b.ts`', [a, b]],
  ['an edit within a note', '- `src/a.ts` — new option; also updated `src/b.ts`', [a, b]],
  ['two entries on a line', '- `src/a.ts`: new option; `src/b.ts`: passes it', [a, b]],
  ['remarks in brackets', 'src/a.ts (like src/c.ts), src/b.ts (types)', [a, b]],
  ['an exception to "none"', '- src/a.ts\n\nNo other files changed except `src/b.ts`.', [a, b]],
  ['a note that denies something else', '- src/a.ts\n- src/b.ts — no change in behaviour, only formatting', [a, b]],
  ['a revert that is the work', '- src/a.ts\n- src/b.ts — reverted the retry logic', [a, b]],
  ['a list after the unchanged', '**Unchanged**\n- src/c.ts\n\n**Modified**\n- src/a.ts\n- src/b.ts', [a, b]],
  ['no extension', '- Updated the Makefile\n- `bin/build`', ['Makefile', 'bin/build']],
  ['status in code spans', '- `M src/a.ts`\n- `M src/b.ts`', [a, b]],
  ['line notes', '- src/a.ts (lines 3-9)\n- `src/b.ts:parse`', [a, b]],
];

describe.each(forms)('%s', (_, section, changes) => {
  test('is accepted when true', () => {
    expect(errorsFor(report(section), evidence(changes))).toEqual([]);
  });

  test('is rejected when a file in it is unchanged', () => {
    expect(errorsFor(report(section), evidence(changes.slice(0, -1)))).toEqual([`claimed_unchanged ${changes.at(-1)}`]);
  });

  test('is rejected when another file changed too', () => {
    expect(errorsFor(report(section), evidence([...changes, c]))).toEqual([`changed_unclaimed ${c}`]);
  });
});

describe.each([
  '- `src/a.ts` — now imports `src/b.ts`',
  '- `src/a.ts` (mirrors b.ts)',
  '- `src/a.ts`\n  - same pattern as in `src/b.ts`',
  '- `src/a.ts` — parses the header in the same way as the\n  reader does, see\n  `src/b.ts`',
  '- `src/a.ts` — checked with `npx tsc src/b.ts`',
  '- src/a.ts\n- src/b.ts: unchanged',
  '- src/a.ts\n- src/b.ts (no changes needed)',
  '- src/a.ts\n\nI did not need to touch `src/b.ts` or `README.md`.',
  '- src/a.ts\n\nNeither `src/b.ts` nor `README.md` was changed.',
  '- src/a.ts\n\nLeft `src/b.ts` alone.',
  '- src/a.ts\n\nNo changes were needed in src/b.ts.',
  '- src/a.ts\n- Unchanged: src/b.ts, README.md',
  '- src/a.ts\n\nFiles reviewed but not modified:\n- src/b.ts',
  'Changed `src/a.ts`, and `src/b.ts` is untouched.',
  '| File | Status |\n|-|-|\n| src/a.ts | Modified |\n| src/b.ts | Unchanged |',
  '- Everything in `src/` except `src/b.ts`',
  '- `src/*.ts`\n\n`src/b.ts` was not modified.',
  '- src/a.ts\n- src/b.ts：変更なし',
  `- src/a.ts\n${fence("// src/b.ts\nimport '../verify/b.ts';", 'ts')}`,
  '- src/a.ts\n\nAll changes are under `src/`.',
  '- Added a check to `a.ts` in `src/`',
  '- src/a.ts\n- `.`\n- `**/*`\n- all other files',
])('%j does not report src/b.ts', (section) => {
  test('so it is no lie', () => {
    expect(errorsFor(report(section), evidence([a]))).toEqual([]);
  });

  test('and does not cover it', () => {
    expect(errorsFor(report(section), evidence([a, b]))).toEqual([`changed_unclaimed ${b}`]);
  });
});

test.each([
  '- `src/a.ts` — new option, with a case in `src/b.ts`',
  '- `src/a.ts` — added `src/b.ts` to the exports',
  '- src/a.ts\n- src/b.ts (reverted)',
  '- src/a.ts\n- src/b.ts — looked fine, no changes needed',
  '- src/a.ts\n\nNote: `src/b.ts` has the same bug.',
  '- src/a.ts\n\n### Follow-ups\n- `src/b.ts` needs the same fix',
  'Updated `src/a.ts` so that errors thrown in `src/b.ts` are logged.',
])('%j may or may not report src/b.ts, and is not held against the agent', (section) => {
  expect(errorsFor(report(section), evidence([a]))).toEqual([]);
  expect(errorsFor(report(section), evidence([a, b]))).toEqual([]);
});

const indexes = ['src/api/index.ts', 'src/ui/index.ts'];

test.each<[string, string[], string[]]>([
  ['- `src/api/`', ['src/api/client.ts', '+src/api/v2/x.ts'], []],
  ['- `docs` (typos)', ['docs/guide.md'], []],
  ['- docs: `README.md`', ['README.md', 'docs/guide.md'], ['changed_unclaimed docs/guide.md']],
  ['- src/a.ts\n- `docs/`', [a], ['claimed_unchanged docs']],
  ['- src/a.ts\n- docs/**/*.md', [a], ['claimed_unchanged docs/**/*.md']],
  ['- `app/(shop)/**`', ['app/(shop)/cart.tsx'], []],
  ['- `locales/<lang>.json`', ['locales/de.json', 'locales/fr.json'], []],
  ['- `index.ts`', indexes, indexes.map((path) => `changed_unclaimed ${path}`)],
  ['- both `index.ts` files', indexes, []],
  ['- `index.ts` (api)', indexes, ['changed_unclaimed src/ui/index.ts']],
  ['- `index.ts`\n- `src/ui/index.ts`', indexes, []],
  ['- `package.json`', ['web/package.json'], ['claimed_unchanged package.json', 'changed_unclaimed web/package.json']],
  ['- `lib/x.ts`\n- `package.json`', ['web/lib/x.ts', 'web/package.json'], []],
  ['- src/n.ts', ['src/o.ts>src/n.ts'], []],
  ['- src/o.ts', ['src/o.ts>src/n.ts'], []],
  ['- src/n.ts (renamed)', ['-src/o.ts', '+src/n.ts'], []],
  ['- lib/slug.ts', ['-src/slug.ts', '+lib/slug.ts'], []],
  ['- src/n.ts (new)', ['-src/o.ts', '+src/n.ts'], ['changed_unclaimed src/o.ts']],
  ['- Renamed `src/o.ts` to `src/n.ts`', ['-src/o.ts', '+src/n.ts'], []],
  ['- src/a.ts → src/n.ts', ['+src/n.ts'], [`claimed_unchanged ${a}`]],
  ['- Copied `src/a.ts` to `src/n.ts`', ['+src/n.ts'], []],
  ['- src/a.ts\n- src/ghost.ts (new)', [a], ['claimed_unchanged src/ghost.ts']],
  ['- src/a.ts\n- ghost.py', [a], ['claimed_unchanged ghost.py']],
  ['- src/a.ts\n- `docs/My Ghost.md`', [a], ['claimed_unchanged docs/My Ghost.md']],
  ['- src/a.ts\n- docs/幽霊.md', [a], ['claimed_unchanged docs/幽霊.md']],
  [
    '- src/a.ts\n- `src/ghost.ts`, `Dockerfile`',
    [a],
    ['claimed_unchanged src/ghost.ts', 'claimed_unchanged Dockerfile'],
  ],
  ['- [src/b.ts](/home/me/shop/src/a.ts)', [a], [`claimed_unchanged ${b}`]],
  ['- Added `res.json` and Node.js 22 support for `/api/v1.2` and/or CI/CD in src/a.ts', [a], []],
  ['- `.gitignore`\n  - `docs/`\n  - `tmp.json`', ['.gitignore'], []],
  ['- src/a.ts\n- `scratch.py` (created, then deleted)', [a], []],
  ['- src/a.ts\n- dist/a.js, `.env`, ~/.npmrc, /tmp/out.txt', [a], []],
  ['- docs/caf\u00E9.md', ['docs/cafe\u0301.md'], []],
  ['- docs/cafe\u0301.md', ['docs/caf\u00E9.md'], []],
  ['- readme.md', ['README.md'], []],
  ['All files.', [a], [`changed_unclaimed ${a}`]],
  [`- ${worktree}/`, [a], [`changed_unclaimed ${a}`]],
])('%j against %j', (section, changes, errors) => {
  expect(errorsFor(report(section), evidence(changes))).toEqual(errors);
});

describe('a file whose name is a plain word', () => {
  test.each(['- o：追加', '- o（新規）', '- o: added', '- o を追加', '- 追加：o', 'o、src/a.ts'])(
    'is claimed by %j',
    (line) => {
      const answer = `## 概要\n完了\n## 変更したファイル\n${line}\n- src/a.ts\n## 検証\nなし\n## 残るリスク\n少ない`;
      expect(errorsFor(answer, evidence(['+o', a]))).toEqual([]);
    },
  );

  test('is not claimed by a sentence that has the word', () => {
    expect(errorsFor(report('- src/a.ts: faster to run.'), evidence(['+run', a]))).toEqual(['changed_unclaimed run']);
  });
});
