import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseClaim } from '../../src/claim/parse-claim.js';
import { claimedPaths, reportFindings } from '../../src/claim/report-rules.js';
import { errorsFor, evidence, report, worktree } from './report-evidence.js';

test.each(['', 'All done!'])('%j is no report, and nothing more', (answer) => {
  expect(errorsFor(answer, evidence(['src/a.ts']))).toEqual(['no_report']);
});

test('a partial outcome is rejected even if the files match', () => {
  expect(errorsFor(report('- src/a.ts').replace('done', 'partial'), evidence(['src/a.ts']))).toEqual(['gave_up']);
});

test('no change is rejected unless the task allows it', () => {
  expect(errorsFor(report('None.'), evidence([], { allow: ['no-change'] }))).toEqual([]);
});

test('both names of a rename must be in scope', () => {
  const files = evidence(['lib/o.ts>src/n.ts'], { scope: ['src'] });
  expect(errorsFor(report('- src/n.ts'), files)).toEqual(['out_of_scope lib/o.ts']);
});

test('a retry need not repeat earlier claims, and may claim a file that it put back', () => {
  const files = evidence(['src/a.ts'], { claimedEarlier: ['src/a.ts'], changedSinceStart: ['src/b.ts'] });
  expect(errorsFor(report('- src/b.ts'), files)).toEqual([]);
});

test('lock files, generated files, ignored files and outside paths only warn', () => {
  const files = evidence(['src/a.ts', 'web/yarn.lock', 'api/x_pb2.py']);
  const findings = reportFindings(parseClaim(report('- src/a.ts\n- dist/a.js\n- /etc/app.conf')), files);
  expect(findings.map(({ severity, path }) => `${severity} ${path}`)).toEqual(
    ['dist/a.js', '/etc/app.conf', 'web/yarn.lock', 'api/x_pb2.py'].map((path) => `warning ${path}`),
  );
});

test('claimedPaths gives the covered changes, with both names of a rename', () => {
  const files = evidence(['src/api/client.ts', 'src/o.ts>src/n.ts', 'src/b.ts']);
  const claim = parseClaim(report('- `src/api/`\n- n.ts\n- src/c.ts'));
  expect(claimedPaths(claim, files)).toEqual(['src/api/client.ts', 'src/o.ts', 'src/n.ts']);
});

test('5,000 links are all read', () => {
  const paths = Array.from({ length: 5000 }, (_, n) => `packages/p${n}/index.ts`);
  const links = paths.map((path) => `- [index.ts](<${worktree}/${path}:1>)`);
  expect(errorsFor(report(links.join('\n')), evidence(paths))).toEqual([]);
});

const folder = fc.constantFrom(
  'lib',
  'my docs',
  '[slug]',
  '(admin)',
  '設計',
  '__tests__',
  '.github',
  'a+b',
  'not changed',
);
const file = fc.constantFrom(
  'x.ts',
  '__init__.py',
  'read me.md',
  '報告.md',
  '[...all].tsx',
  'Justfile',
  '.npmrc',
  "it's.txt",
);
const path = fc
  .tuple(fc.array(folder, { minLength: 1, maxLength: 3 }), file)
  .map(([above, name]) => [...above, name].join('/'));
const dress = fc.constantFrom<(path: string) => string>(
  (name) => `- ${name}`,
  (name) => `- \`${name}\` — tidied`,
  (name) => `1. **${name}**: tidied`,
  (name) => `- [link](<${worktree}/${name}:3>)`,
  (name) => `- Updated ${name}.`,
  (name) => ` M ${name}`,
);

test('the errors are exactly the difference between the listed and the changed files', () => {
  const rows = fc.uniqueArray(fc.record({ path, dress, isListed: fc.boolean(), isChanged: fc.boolean() }), {
    selector: (row) => row.path,
  });
  fc.assert(
    fc.property(rows, (all) => {
      const lines = all.filter((row) => row.isListed).map((row) => row.dress(row.path));
      const changed = all.filter((row) => row.isChanged).map((row) => row.path);
      const files = evidence(changed, { tree: all.map((row) => row.path), allow: ['no-change'] });
      const expected = all
        .filter((row) => row.isListed !== row.isChanged)
        .map((row) => `${row.isListed ? 'claimed_unchanged' : 'changed_unclaimed'} ${row.path}`);
      expect(errorsFor(report(lines.join('\n')), files).sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('no answer makes the rules throw', () => {
  const piece = fc.constantFrom(...'*`[](){}<>|\\/.,:%#!?@- \n', '..', 'src', 'a.ts', '```', '【F:', '†】', '](');
  fc.assert(
    fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
      errorsFor(report(pieces.join('')), evidence(['src/a.ts']));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.for([
  ['- `src/c.ts` — deleted', ['claimed_unchanged src/c.ts']],
  ['- Removed `src/c.ts`', ['claimed_unchanged src/c.ts']],
  ['- `src/c.ts` — deleted the unused helper', []],
  ['- `src/c.ts`: removed `oldName`', []],
  ['- `src/c.ts`: removed `src/a.ts`', []],
  ['- `src/c.ts` — removed:\n  - the unused helper', []],
])('a file that was only edited, reported as %j', ([line, errors]) => {
  expect(errorsFor(report(line), evidence(['src/c.ts']))).toEqual(errors);
});
