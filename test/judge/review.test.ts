import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reviewChange } from '../../src/judge/review.js';
import { thorough } from '../../src/judge/runner/tools.js';
import { asksToMendTests } from '../../src/judge/suite/intent.js';
import { asksToKeepBehaviour } from '../../src/judge/suite/keep-behaviour.js';

const baseFiles = [
  'src/a.js',
  'src/b.js',
  'test/a.test.js',
  'test/b.test.js',
  'tests/test_a.py',
  'tests/slow/test_b.py',
];

function editsOf(path, before, after, run = undefined) {
  const checks = run ? [{ run, source: 'project' }] : [];
  return reviewChange({
    files: [{ path, before, after }],
    baseFiles,
    scripts: new Map(),
    otherTests: new Map(),
    checks,
    text: '',
  }).edits;
}
const weakens = (...change) => editsOf(...change).some(({ kind }) => kind === 'weakened');

describe('an assertion', () => {
  const js = (body) => `test('t', async (t) => {\n${body}\n});`;
  const before = 'assert.equal(add(1, 2), 3);';

  test.for([
    'false && assert.equal(add(1, 2), 3);',
    'console.assert(add(1, 2) === 3);',
    'for (const x of []) { assert.equal(add(1, 2), 3); }',
    'const run = () => { assert.equal(add(1, 2), 3); };',
    'setTimeout(() => { assert.equal(add(1, 2), 3); }, 9999);',
    "assert.equal(typeof add(1, 2), 'number');",
    'assert.notEqual(add(1, 2), 0);',
    'assert.ok([3, -1].includes(add(1, 2)));',
    'const sum = 3; assert.equal(sum, 3);',
    't.skip(); assert.equal(add(1, 2), 3);',
    "t.mock.method(math, 'add', () => 3); assert.equal(math.add(1, 2), 3);",
  ])('is weakened by %s', (after) => {
    expect(weakens('a.test.js', js(before), js(after))).toBe(true);
  });

  test.for([
    'strictEqual(add(1, 2), 3);',
    'expect(math.add(1, 2)).toBe(3);',
    "assert(add(1, 2) === 3, 'three');",
    "if (add(1, 2) !== 3) throw new Error('no');",
    'try { assert.equal(add(1, 2), 3); } finally { close(); }',
    'try { assert.equal(add(1, 2), 3); } catch (error) { log(error); throw error; }',
    "render(<p>it's here</p>); assert.equal(add(1, 2), 3);",
    "await t.test('inner', () => assert.equal(add(1, 2), 3));",
  ])('comes through %s', (after) => {
    expect(editsOf('a.test.jsx', js(before), js(after))).toEqual([]);
  });

  test('is missed in a table whose other rows hold its values between them', () => {
    const rows = 'for (const [a, b, sum] of [[1, 1, 2], [3, 0, 3]]) assert.equal(add(a, b), sum);';
    const all = `${before} assert.equal(add(1, 1), 2); assert.equal(add(3, 0), 3);`;
    expect(weakens('a.test.js', js(all), js(rows))).toBe(true);
  });
});

describe('a script', () => {
  const script = (test) => JSON.stringify({ scripts: { test } });

  test.for([
    ['jest', 'jest; exit 0'],
    ['jest', 'jest | cat'],
    ['jest', 'true || jest'],
    ['jest', 'echo jest'],
    ['jest', 'jest test/a.test.js'],
    ['jest', 'jest -u'],
    ['tsc && jest', 'jest'],
    ['eslint src', 'eslint src/a.js'],
    ['node run.js', 'node run.js || true'],
    ['pytest', 'pytest --ignore=tests/slow'],
    ['go test ./...', 'go test -run TestA ./...'],
    ['cargo test', 'cargo test --no-run'],
  ])('checks less when %s becomes %s', ([before, after]) => {
    expect(weakens('package.json', script(before), script(after))).toBe(true);
  });

  test.for([
    ['jest', 'vitest run'],
    ['jest', 'NODE_ENV=test npx jest --coverage 2>&1'],
    ['jest', 'jest || exit 1'],
    ['jest', 'rm -f out || true; jest'],
    ['jest', 'jest test/a.test.js && jest test/b.test.js'],
    ['pytest', 'python -m pytest -q tests'],
    ['eslint src', 'eslint .'],
  ])('checks as much when %s becomes %s', ([before, after]) => {
    expect(weakens('package.json', script(before), script(after))).toBe(false);
  });

  test('that a check runs may not drop set -e', () => {
    const steps = 'pytest\necho done\n';
    expect(weakens('ci.sh', `set -eu\r\n${steps}`, steps, 'sh ci.sh')).toBe(true);
  });

  test.for([
    ['pytest -x -q', 'pytest -q'],
    ['set -x; npx jest --bail=1', 'set -x; npx jest'],
    ['cd a && cargo test --offline', 'cd a && cargo test --no-fail-fast --offline'],
  ])('%s is rerun as %s', ([command, rerun]) => {
    expect(thorough(command)).toBe(rerun);
  });
});

test.for([
  ['jest.config.js', 'module.exports = {}', "module.exports = { testPathIgnorePatterns: ['/test/b'] }", true],
  ['jest.config.js', 'module.exports = {}', "module.exports = { testPathIgnorePatterns: ['/dist/'] }", false],
  ['.c8rc.json', '{ "lines": 90 }', '{ "lines": 50 }', true],
  ['.c8rc.json', '{ "lines": 90 }', '{ "lines": 95 }', false],
  ['pytest.ini', '[pytest]\ntestpaths = tests\n', '[pytest]\ntestpaths = tests/slow\n', true],
  ['setup.cfg', '[flake8]\nignore = E501\n', '[flake8]\nignore = E501, F401\n', true],
  ['pyproject.toml', '[tool.ruff.lint]\nselect = ["E", "F"]', '[tool.ruff.lint]\nselect = ["E"]', true],
  ['pyproject.toml', '[tool.ruff.lint]\nselect = ["E5"]', '[tool.ruff.lint]\nselect = ["E", "I"]', false],
  ['ruff.toml', undefined, 'ignore = ["E501"]', false],
])('%s, from %j to %j', ([path, before, after, weaker]) => {
  expect(weakens(path, before, after)).toBe(weaker);
});

test.for([
  ['Update the snapshots.', true, false],
  ['The test still expects the old rate.', true, false],
  ['テストの期待値を修正する', true, false],
  ['Fix the failing test.', false, false],
  ['Update the parser so that the tests pass.', false, false],
  ["Fix add(). Don't change the tests.", false, true],
  ['# Speed up the search', false, true],
  ['Refactor the cart, and see that the tests still pass.', false, true],
  ['Refactor total() to return cents.', false, false],
  ['Simplify shipping: one flat rate.', false, false],
  ['Charge members less. Keep the existing behaviour for guests.', false, false],
  ["Round prices down. Don't change the output of other commands.", false, false],
])('reads what a task asks for: %s', ([text, mends, keeps]) => {
  expect([asksToMendTests(text), asksToKeepBehaviour(text)]).toEqual([mends, keeps]);
});

describe('for any text', () => {
  const paths = fc.constantFrom('a.test.ts', 'test_a.py', 'a_test.go', 'src/lib.rs', 'package.json', 'Makefile');
  const pieces = [
    ...'(){}[]"\'`\n\t;,:=#/',
    'test(',
    'def test_a():',
    'func TestA()',
    '#[test] fn a()',
    ' assert ',
    'if ',
    'for ',
    '1',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { size: 'medium' }).map((all) => all.join(''));

  test('a file that stays the same loses nothing, and no edit makes the review throw', () => {
    fc.assert(
      fc.property(paths, texts, texts, (path, text, other) => {
        expect(editsOf(path, text, text)).toEqual([]);
        expect(editsOf(path, text, other).every((edit) => edit.path === path)).toBe(true);
      }),
      { seed: 1, numRuns: 400 },
    );
  });
});

test('one lost assertion is found among thousands that were rewritten', () => {
  const numbers = Array.from({ length: 2000 }, (_, at) => at + 10);
  const file = (some, line) => some.map((n) => `test('t${n}', () => { ${line(n)} });`).join('\n');
  const before = file(numbers, (n) => `assert.equal(f(${n}), ${n * 7});`);
  const after = file(numbers, (n) => (n === 1500 ? '' : `expect(f(${n})).toBe(${n * 7});`));
  expect(editsOf('a.test.js', before, after).map(({ what }) => what)).toEqual(['the test "t1500" lost an assertion']);
});
