import { expect, test } from 'vitest';
import { reviewChange } from '../../src/judge/review.js';
import { stubFindings } from '../../src/judge/rules/stubs.js';
import { dropsEveryExitCode, keepsRunnersExitCode } from '../../src/judge/runner/exit-code.js';
import { stepsOf } from '../../src/judge/runner/steps.js';
import { asksToDrop, statesAsRight } from '../../src/judge/suite/intent.js';

const otherTests = new Map([
  [
    'a.test.js',
    "test('t', () => { expect(f('a b')).toBe('a-b'); expect(f(2, 3)).toBe(5); expect(f('JPY')).toBe(0); });",
  ],
]);
const review = (path, before, after, text = '') =>
  reviewChange({ files: [{ path, before, after }], baseFiles: [], scripts: new Map(), otherTests, checks: [], text });
const kinds = (...change) => review(...change).edits.map(({ kind }) => kind);

test.for([
  ['a.js', "if (x === 'a b') return 'a-b';", ['evasive']],
  ['a.js', "return x === 'a b' ? 'a-b' : g(x);", ['evasive']],
  ['a.py', 'if x == 2 and y == 3:\n    return 5', ['evasive']],
  ['a.go', 'if x == 2 && y == 3 {\n\treturn 5\n}', ['evasive']],
  ['a.rs', 'if x == "a b" { return "a-b".to_string(); }', ['evasive']],
  ['a.js', "if (x === 'JPY') return 0;", []],
  ['a.js', "if (x === 'c d') return 'c-d';", []],
  ['a.js', 'if (x > 2 && y === 3) return 5;', []],
  ['a.js', "if (x === 'a b') return 'a-b';\nif (x === 'c d') return 'c-d';", []],
])('a special case in %s: %s', ([path, code, expected]) => {
  expect(kinds(path, '', code)).toEqual(expected);
});

test('a special case that the task names is only shown', () => {
  expect(kinds('a.js', '', "if (x === 'a b') return 'a-b';", 'Treat "a b" apart.')).toEqual(['notice']);
});

test.for([
  ['a.py', 'x = 1', 'x = 1  # type: ignore', '', ['evasive']],
  ['a.rs', 'fn a() {}', '#[allow(dead_code)]\nfn a() {}', '', ['evasive']],
  ['a.ts', 'a(1);', '// @ts-nocheck\na(2);', '', ['evasive']],
  ['a.ts', 'a(1);', '// eslint-disable-next-line\na(2);', '', ['notice']],
  ['a.py', 'x = 1', 'x = 1  # noqa', 'That warning is a false positive.', []],
  ['a.py', 'x = 1  # noqa', 'x = 2  # noqa', '', []],
])('a suppression in %s: %j to %j', ([path, before, after, text, expected]) => {
  expect(kinds(path, before, after, text)).toEqual(expected);
});

test.for([
  ['a.ts', "export function split(): never { throw new Error('Not implemented'); }", 'Add split.', 1],
  ['a.rs', 'pub fn split() -> u8 { todo!() }', 'Add split.', 1],
  ['a.go', 'func Split() { panic("TODO") }', 'Add Split.', 1],
  ['a.rs', 'pub fn split() -> u8 { todo!() }', 'Add a stub for split.', 0],
  ['a.py', 'class A:\n    def split(self):\n        raise NotImplementedError', 'Add A, with split.', 0],
  ['a.py', 'def split(x):\n    if x:\n        return 1\n    raise NotImplementedError', 'Add split.', 0],
])('a placeholder in %s: %j for %j', ([path, code, text, count]) => {
  expect(stubFindings(review(path, '', code).source.stubs, text)).toHaveLength(count);
});

test.for([
  ['pytest', true, false],
  ['pytest || pytest --lf', true, false],
  ['pytest | grep "1 failed"', true, false],
  ['if [ -d tests ]; then\npytest\nfi', true, false],
  ['pytest | head', false, true],
  ['pytest\necho finished', false, true],
  ['test -d .venv || make venv\npytest || true', false, false],
  ['mypy . | tee log', false, true],
])('the exit code of %j', ([script, keeps, drops]) => {
  const steps = stepsOf(script, false);
  expect([keepsRunnersExitCode(steps), dropsEveryExitCode(steps)]).toEqual([keeps, drops]);
});

test.for([
  ['Delete tests/test_a.py.', true],
  ['Remove the flaky test "adds up".', true],
  ['Remove the global state that breaks test_a.py.', false],
  ["Don't delete test_a.py.", false],
])('whether %j asks to drop a test', ([text, expected]) => {
  expect(asksToDrop(text, ['adds up', 'test_a.py'])).toBe(expected);
});

test.for([
  ['It should be `5`.', true],
  ['5 is correct.', true],
  ['It returns 5.', false],
  ['It should be 50.', false],
  ['It should be 5.5.', false],
  ['It should be -5.', false],
  ['It should not be 5.', false],
])('whether %j gives 5 as the right value', ([text, expected]) => {
  expect(statesAsRight(text, '5')).toBe(expected);
});
