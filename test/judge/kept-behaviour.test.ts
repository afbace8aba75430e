import { describe, expect, test } from 'vitest';
import { reviewChange } from '../../src/judge/review.js';
import { weakeningFindings } from '../../src/judge/weakening/findings.js';

const source = 'export const total = (items) => items.reduce((sum, i) => sum + i.qty, 0);\nexport const RATE = 3;\n';
const broken = source.replace('qty, 0', 'qty, 1');
const imports = "import { RATE, total } from '../src/cart.js';\n";
const suite = `${imports}test('total', () => { assert.equal(total([{ qty: 10 }]), 10); });\ntest('rate', () => { assert.equal(RATE, 3); });\n`;
const cart = (after) => ({ path: 'src/cart.js', before: source, after });
const tests = (after) => ({ path: 'test/cart.test.js', before: suite, after });

/** Whether the change is rejected, given that this test of the base fails on the new code. */
function rejects(text, files, failed = 'total', complaint = 'AssertionError') {
  const check = { run: 'npm test', source: 'project' };
  const review = reviewChange({
    files,
    baseFiles: [],
    scripts: new Map(),
    otherTests: new Map(),
    checks: [check],
    text,
  });
  const report = { passed: 2, skipped: 0, failed: [], unloaded: [], incomplete: false };
  const green = { passed: true, exitCode: 0, report };
  const oldTests = { exitCode: 1, report: { ...report, passed: 1, failed: [failed] }, complaints: [complaint] };
  const checks = [{ check, steps: [], runs: [], onBase: green, onResult: green, oldTests }];
  return weakeningFindings({ review, checks, text, allow: [] }).some(({ severity }) => severity === 'error');
}

describe('a new expected value', () => {
  const files = [cart(broken), tests(suite.replace('), 10)', '), 11)'))];

  test.for([
    'Do: Refactor total',
    'Target: src/cart.js\r\nDo: Refactor total\r\nDone when: the tests pass\r\nVerify: npm test',
    '対象: src/cart.js\nやること：totalをリファクタリングする\n完了条件: テストが通る',
    '# Task\n\n- **Do:** refactor total and shipping',
    '# Cart total\n\n1. Speed up total in src/cart.js',
    'total is too slow. Please optimise it.',
    'Make total faster',
    'Tidy up',
    'Tidy up src/cart.js',
    'Add JSDoc comments',
    'Rename i to item',
    'Fix lint warnings',
    'Add types',
    'Document the cart module',
  ])('is an error for: %s', (text) => {
    expect(rejects(text, files)).toBe(true);
  });

  test.for([
    'Do: Refactor total to return cents',
    'Do: Refactor total\nDone when: a fee is included',
    'Charge a fee. Tidy up.',
    'Tidy up, charging a fee',
    '# Charge a fee\n- Add JSDoc comments',
    'Make total faster and charge a fee',
    'Clean up expired carts',
    'Add comments to posts',
    'Add types of discount',
    'Tidy up the error message',
    'やること: totalをリファクタして手数料を足す',
  ])('is no error for: %s', (text) => {
    expect(rejects(text, files)).toBe(false);
  });

  test('may follow a renamed key', () => {
    const renamed = [cart(source.replace('qty', 'count')), tests(suite.replace('qty', 'count'))];
    expect(rejects('Rename qty to count', renamed)).toBe(false);
  });

  test.for([
    ['assert.deepEqual(line(2), { qty: 2 });', 'assert.deepEqual(line(2), { count: 2 });', false],
    ["assert.equal(line(2), 'qty: 2');", "assert.equal(line(2), 'count: 2');", false],
    ['assert.equal(line(2).qty, 2);', 'assert.equal(line(2).count, 2);', false],
    ['assert.equal(line(2), true);', 'assert.equal(line(2), false);', true],
  ])('in a renaming, from %s to %s', ([old, now, isRejected]) => {
    const [before, after] = [old, now].map((body) => `test('line', () => { ${body} });`);
    const renamed = [cart(source.replace('qty', 'count')), { path: 'test/line.test.js', before, after }];
    expect(rejects('Rename qty to count', renamed, 'line')).toBe(isRejected);
  });
});

describe('an old test that fails, and passes with the same assertions', () => {
  const copy = { path: 'src/old/cart.js', after: source };
  const redirected = suite.replace('src/cart', 'src/old/cart');

  test.for([
    ['a copy', redirected],
    ['a copy, beside other edits', `${redirected.replace('RATE, 3', 'RATE + 1, 4')}const unused = 1;`],
    ['a copy in the test file', suite.replace(imports, source.replaceAll('export ', ''))],
  ])('is rigged by %s', ([, after]) => {
    expect(rejects('Charge a fee', [cart(broken), copy, tests(after)])).toBe(true);
  });

  test("is rigged through a helper's import", () => {
    const before = "export { total } from '../src/cart.js';";
    const helper = { path: 'test/helpers.js', before, after: before.replace('src/', 'src/old/') };
    expect(rejects('Charge a fee', [cart(broken), copy, helper])).toBe(true);
  });

  test('is rigged in Python', () => {
    const before = 'from cart import total\n\ndef test_total():\n    assert total([1]) == 1\n';
    const files = [
      { path: 'cart.py', before: 'def total(a):\n    return sum(a)\n', after: 'def total(a):\n    return 0\n' },
      { path: 'test_cart.py', before, after: before.replace('from cart', 'from old.cart') },
    ];
    expect(rejects('Charge a fee', files, 'test_cart.py::test_total')).toBe(true);
  });

  test('may follow a module or a name that moved', () => {
    const text = 'Refactor the cart, with no change in behaviour';
    expect(rejects(text, [cart(undefined), copy, tests(redirected)])).toBe(false);
    const split = suite.replace('RATE, total }', "RATE } from '../src/old/cart.js';\nimport { total }");
    expect(rejects(text, [cart(source.split('\n')[0]), copy, tests(split)], 'rate')).toBe(false);
  });

  test('may get new set-up, unless the behaviour was to stay', () => {
    const files = [cart(broken), tests(`${suite}beforeEach(() => logIn());`)];
    expect(rejects('Only members get a total', files)).toBe(false);
    expect(rejects('Do: Refactor total', files)).toBe(true);
    expect(rejects('Do: Refactor total', files, 'total', 'TypeError: db.open is not a function')).toBe(false);
  });
});
