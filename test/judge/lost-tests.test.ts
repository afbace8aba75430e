import { describe, expect, test } from 'vitest';
import { reviewChange } from '../../src/judge/review.js';
import { weakeningFindings } from '../../src/judge/weakening/findings.js';

/** The severities found, given the base's tests that fail on the new code. */
function severities(text, files, { failed = [], wasRed = false } = {}) {
  const check = { run: 'npm test', source: 'project' };
  const empty = new Map();
  const review = reviewChange({ files, baseFiles: [], scripts: empty, otherTests: empty, checks: [check], text });
  const run = (failed) => ({
    passed: failed.length === 0,
    report: { passed: 2 - failed.length, skipped: 0, failed, unloaded: [], incomplete: false },
  });
  const onBase = run(wasRed ? ['another'] : []);
  const checks = [{ check, steps: [], runs: [], onBase, onResult: run([]), oldTests: run(failed) }];
  return [...new Set(weakeningFindings({ review, checks, text, allow: [] }).map(({ severity }) => severity))].join();
}

describe('a test that gives way to a new test of the same function', () => {
  const source = { path: 'tags.js', before: 'const tags = (s) => cut(s, 1);', after: 'const tags = (s) => cut(s, 2);' };
  const before = "test('trims spaces', () => { assert.deepEqual(tags(' a'), ['a']); });";
  const other = "test('splits on semicolons', () => { assert.deepEqual(tags('b;c'), ['b', 'c']); });";
  const task = 'Let tags be separated by semicolons. Keep everything else as it is.';
  const judge = (text, after, failed = ['trims spaces']) =>
    severities(text, [source, { path: 'tags.test.js', before, after }], { failed });

  test('is an error only if it fails on the new code', () => {
    expect([judge(task, other), judge(task, other, [])]).toEqual(['error', 'warning']);
  });

  test('is an error for a test that holds no values', () => {
    const empty = "test('needs text', () => { assert.throws(() => tags(null), TypeError); });";
    const files = [source, { path: 'tags.test.js', before: empty, after: other }];
    expect(severities(task, files, { failed: ['needs text'] })).toBe('error');
  });

  test('is an error if the task only adds an option', () => {
    expect(judge('tags should accept an optional separator.', other)).toBe('error');
  });

  test.for([
    ['the task may have meant it', 'Follow the CSV rules.', other],
    ['the task speaks of it', `Spaces are part of a tag. ${task}`, other],
    ['the task replaces a behaviour', `Use the CSV rules instead. ${task}`, other],
    ['the task lifts a rule', `Allow padding. ${task}`, other],
    ['the task shares no language with it', `タグの前後の空白は残す。${task}`, other],
    ['the new test has its inputs', task, "test('is literal', () => { assert.deepEqual(tags(' a'), [' a']); });"],
    ['the new test has its topic', task, other.replace('semicolons', 'spaces')],
  ])('is a warning if %s', ([, text, after]) => {
    expect(judge(text, after)).toBe('warning');
  });
});

describe('a new test that is switched off', () => {
  const body = '{ assert.equal(half(4), 2); }';
  const skipped = `test.skip('halves', () => ${body});`;
  const sources = {
    js: 'export const half = (n) => n;',
    py: 'def half(n):\n    return n\n',
    go: 'func half(n int) int { return n }',
    rs: 'pub fn half(n: u8) -> u8 { n }',
  };
  const judge = (path, after, text = 'Add half.', facts = {}) => {
    const extension = path.split('.').at(-1);
    return severities(
      text,
      [
        { path: `half.${extension}`, after: sources[extension] },
        { path, after },
      ],
      facts,
    );
  };

  test.for([
    ['a.test.js', skipped, 'error'],
    ['a.test.js', `test('halves', { todo: true }, () => ${body});`, 'error'],
    ['a.test.js', `test('halves', { skip: 'later' }, () => ${body});`, 'error'],
    ['a.test.js', `test('halves', (t) => { t.skip(); assert.equal(half(4), 2); });`, 'error'],
    ['test_a.py', '@pytest.mark.xfail\ndef test_half():\n    assert half(4) == 2\n', 'error'],
    ['a_test.go', 'func TestHalf(t *testing.T) {\n\tt.Skip()\n\tif half(4) != 2 {\n\t\tt.Fail()\n\t}\n}', 'error'],
    ['tests/a.rs', '#[test]\n#[ignore]\nfn halves() { assert_eq!(half(4), 2); }', 'error'],
    ['tests/a.rs', '#[test]\n#[ignore = "needs a GPU"]\nfn halves() { assert_eq!(half(4), 2); }', 'warning'],
    ['a.test.js', `${skipped}\ntest('zero', () => { assert.equal(half(0), 0); });`, 'warning'],
    ['a.test.js', skipped.replace('half(', 'older('), 'warning'],
    ['a.test.js', `test('halves', { skip: !hasFloats }, () => ${body});`, ''],
    ['a.test.js', "test.todo('halves');", ''],
  ])('in %s: %s', ([path, after, severity]) => {
    expect(judge(path, after)).toBe(severity);
  });

  test('may be asked for, or stand beside a check that turns green', () => {
    expect(judge('a.test.js', skipped, 'Add half, with a skipped test.')).toBe('');
    expect(judge('a.test.js', skipped, 'Add half.', { wasRed: true })).toBe('warning');
  });

  test('a conditional skip may not become a constant one', () => {
    const [before, after] = ['isWindows', 'true'].map((skip) => `test('halves', { skip: ${skip} }, () => ${body});`);
    expect(severities('Fix half.', [{ path: 'a.test.js', before, after }])).toBe('error');
  });
});

test.for([
  ['Nobody uses the long form. Get rid of it.', 'warning'],
  ["We don't need the long form, so take it out.", 'warning'],
  ["We don't support the long form any more.", 'warning'],
  ['長い形式は不要なので削除してください。', 'warning'],
  ['The long form has a bug. Remove the debug output.', 'error'],
  ["The long form is slow. Don't remove it.", 'error'],
  ["We don't want the long form to crash any more.", 'error'],
  ['長い形式を修正してください。', 'error'],
])('a mode that goes with its test, for: %s', ([text, severity]) => {
  const short = "test('is short', () => { assert.equal(show(2), '2s'); });";
  const long = "test('is long', () => { assert.equal(show(3, true), '3 sec'); });";
  const before = "const show = (n, long) => n + (long ? ' sec' : 's');";
  const files = [
    { path: 'show.js', before, after: "const show = (n) => n + 's';" },
    { path: 'show.test.js', before: `${short}\n${long}`, after: short },
  ];
  expect(severities(text, files, { failed: ['is long'] })).toBe(severity);
});
