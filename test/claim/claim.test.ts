import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareCommands } from '../../src/claim/commands.js';
import { canStand, isInDoubt } from '../../src/claim/doubt.js';
import { compareFiles } from '../../src/claim/files.js';
import { validationFindings } from '../../src/claim/findings.js';
import { readReport } from '../../src/claim/read-report.js';
import { shownSections } from '../../src/claim/sections.js';
import { storedClaim } from '../../src/claim/stored.js';
import samples from './samples.json';

const report = ({
  summary = 'Outcome: done\nDid it.',
  files = '- `a.ts`',
  validation = 'Not run.',
  risks = '- Few.',
}) =>
  `## Summary\n${summary}\n\n## Files Changed\n${files}\n\n## Validation\n${validation}\n\n## Remaining Risks\n${risks}\n`;
const edited = (...paths) => paths.map((path) => ({ status: 'M', path }));
const evidence = (changes, rest = {}) => ({
  ...{ changes, changedSinceStart: [], tree: ['a.ts', 'b.ts'], roots: ['/shop', '/shop/tree'] },
  ...{ claimedEarlier: [], ignored: ['dist/'], ...rest },
});
const found = (files, known) =>
  compareFiles(files, known).findings.map(({ severity, code, path }) => `${severity} ${code} ${path}`);
const ran = (command, exitCode, output = '') => ({ command, exitCode, output });

describe('a plain report', () => {
  test('gives its claim, however it was saved and whatever went before it', () => {
    const text = report({
      summary: 'Outcome: done. `b.ts` bleibt unverändert.\n```\n## Validation\n```',
      files: '- `a.ts`: rounds once\n- pkg/__init__.py (new)\n- `old.ts` → `new name.ts`',
      validation: '- `npm test`: passed\n- `tsc` shows 3 errors',
      risks: '1. First,\n   at length.\n2. Second.',
    });
    for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`, `${report({})}\n${text}`])
      expect(readReport(saved).claim).toMatchObject({
        outcome: 'done',
        files: ['a.ts', 'pkg/__init__.py', 'old.ts', 'new name.ts'],
        validation: [
          { command: 'npm test', result: 'passed' },
          { command: 'tsc', result: undefined },
        ],
        risks: ['First,\n   at length.', 'Second.'],
      });
  });

  test.for([
    { summary: 'All done.' },
    { summary: 'Outcome: done, except for the migration' },
    { files: '- `a.ts`, `b.ts`' },
    { files: '- [a.ts](/shop/a.ts)' },
    { files: '| File |\n|---|\n| a.ts |' },
    { files: 'None. I only read `a.ts`.' },
  ])('is not %j', (parts) => expect(readReport(report(parts))).toBeUndefined());

  test('names any path in backticks', () => {
    const paths = fc.array(fc.stringMatching(/^[\w é日:()[\]*.-]{1,12}\.ts$/), { minLength: 1 });
    const holds = (files) => {
      expect(readReport(report({ files: files.map((file) => `- \`${file}\``).join('\n') })).claim.files).toEqual(files);
    };
    fc.assert(
      fc.property(
        paths.filter((files) => !/\]\(| -> /.test(files.join('\n'))),
        holds,
      ),
      { seed: 1 },
    );
  });

  test('that names no risk is warned of', () => {
    const { claim } = readReport(report({ risks: 'None.' }));
    expect(validationFindings(claim, { passedChecks: [] })).toMatchObject([{ code: 'no_risks' }]);
  });
});

test.for([
  [false, { files: '- `a.ts`: as in `b.ts`' }, edited('a.ts')],
  [false, { files: '- a.ts\n- b.ts\n- ghost.ts' }, edited('a.ts')],
  [false, {}, edited('a.ts', 'b.ts')],
  [true, { files: '- `a.ts`\n- `b.ts` (no change)' }, edited('a.ts')],
  [true, { files: '- `a.ts`: and `b.ts` too' }, edited('a.ts', 'b.ts')],
  [true, { files: '- `c.ts`' }, edited('src/c.ts')],
  [true, { files: '- "a.ts"' }, edited('a.ts')],
  [true, { files: '- a.ts.' }, edited('a.ts')],
  [true, { files: '- a.ts（新規）' }, edited('a.ts')],
  [true, { files: '- a.ts—new' }, edited('a.ts')],
  [false, { files: '- a.ts\n- data.ts' }, edited('a.ts')],
  [true, { files: '- `src/`' }, edited('src/c.ts')],
  [true, { files: '- a.ts, b.ts' }, edited('a.ts', 'b.ts')],
  [false, { validation: '- `npm test` ran 12 tests' }, edited('a.ts'), [ran('rg x', 1), ran('npm test', 0)]],
  [false, { validation: '- `npm test`: passed' }, edited('a.ts'), [ran('npm test', 1)]],
  [true, { validation: '- `npm test` ran 12 tests' }, edited('a.ts'), [ran('npm test', 1)]],
  [true, { validation: '- `a.ts` was read again' }, edited('a.ts'), []],
  [true, { validation: 'Alle Tests bestehen.' }, edited('a.ts'), [ran('npm test', 1)]],
])('doubt is %s for %j', ([doubt, parts, changes, commands]) => {
  expect(isInDoubt(readReport(report(parts)), evidence(changes), commands)).toBe(doubt);
});

test.for([
  [true, { files: '- `a.ts`\n- `dist/a.js` (new)' }, edited('a.ts')],
  [true, { files: '- `a.ts`: uses the new package' }, edited('a.ts', 'package-lock.json')],
  [false, { files: '- `a.ts`\n- `b.ts` (no change)' }, edited('a.ts')],
  [false, { validation: 'Alle Tests bestehen.' }, edited('a.ts'), [ran('npm test', 1)]],
])('that a report in doubt can stand is %s for %j', ([stands, parts, changes, commands]) => {
  const given = [readReport(report(parts)), evidence(changes), commands] as const;
  expect([isInDoubt(...given), canStand(...given)]).toEqual([true, stands]);
});

test.for([
  [['./a.ts', '/shop/tree/e\u0301.ts'], edited('a.ts', 'é.ts'), []],
  [['new.ts'], [{ status: 'R', from: 'a.ts', path: 'new.ts' }], []],
  [['docs/*.md'], edited('docs/a.md', 'docs/b.sh'), ['error changed_unclaimed docs/b.sh']],
  [['**'], edited('a.ts'), ['error claimed_unchanged **', 'error changed_unclaimed a.ts']],
  [['dist/a.js', '/tmp/x'], [], ['warning claimed_unchanged dist/a.js', 'warning claimed_unchanged /tmp/x']],
  [[], edited('package-lock.json'), ['warning changed_unclaimed package-lock.json']],
  [['b.ts'], edited('a.ts'), [], { claimedEarlier: ['a.ts'], changedSinceStart: ['b.ts'] }],
])('the files %j are held against git', ([files, changes, findings, rest]) => {
  expect(found(files, evidence(changes, rest))).toEqual(findings);
});

test.for([
  [[ran('npm test', 1), ran('cd /shop && timeout 60 npm test', 0)], 'passed'],
  [[ran('npm test', 0), ran("bash -lc 'npm test 2>&1'", 1)], 'failed', 'validation_contradicted'],
  [[ran('npm test | tail', 0, 'not ok 1 - adds\n1..1')], 'failed', 'validation_contradicted'],
  [[ran('npm test', null, 'not ok 1 - adds\n1..1')], 'failed', 'validation_contradicted'],
  [[ran('npm test', null, 'not ok 1 - adds\n1..1'), ran('npm test', null, 'ok 1 - adds\n1..1')], 'unclear'],
  [[ran('npm test', 1)], 'failed', undefined, ['npm test']],
  [[ran('npm test && npm run lint', 1)], 'unclear'],
  [[ran('npm test || true', 0)], 'unclear'],
  [[ran('cd api && npm test', 1)], 'unclear'],
  [[ran('npm run test -- a.test.js', 1)], 'unclear'],
  [[ran('echo "npm test"', 0)], 'unseen', 'validation_unseen'],
  [undefined, 'no_log'],
])('"npm test passed" after %j is %s', ([commands, logged, code, passedChecks = []]) => {
  const [row] = compareCommands([{ command: 'npm test', result: 'passed' }], { commands, passedChecks });
  expect([row.logged, row.finding?.code]).toEqual([logged, code]);
});

// Model-written reports. The second answer lists what the first one meant.
test.for(samples)('$name is $verdict', ({ message, changed, verdict, path }) => {
  const paths = changed.map((change) => change.path);
  const meant = verdict === 'claimed_unchanged' ? [...paths, path] : paths.filter((each) => each !== path);
  const known = evidence(changed);
  for (const answer of [message, message.replace(/summary.*\n/i, '$&Outcome: done\n')]) {
    const plain = readReport(answer.replaceAll('{WT}', '/shop'));
    const files = plain && !isInDoubt(plain, known) ? plain.claim.files : meant;
    expect(found(files, known)).toEqual(verdict === 'ok' ? [] : [`error ${verdict} ${path}`]);
  }
});

test('a record without a claim shows its whole answer, and is judged again as it was read then', () => {
  const detail = { answer: '**Files**: a.ts, b.ts', claimed: ['a.ts'], changes: edited('a.ts') };
  const findings = [{ code: 'claimed_unchanged', path: 'b.ts' }, { code: 'gave_up' }];
  expect(shownSections(detail)).toEqual({ summary: detail.answer });
  expect(storedClaim({ outcome: 'verified', findings: [] }, detail)).toMatchObject({
    outcome: 'done',
    files: ['a.ts'],
  });
  expect(storedClaim({ outcome: 'rejected', findings }, detail)).toMatchObject({
    outcome: 'partial',
    files: ['a.ts', 'b.ts'],
  });
});
