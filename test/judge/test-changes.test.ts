import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { nameMatcher } from '../../src/judge/flags/edit.js';
import { testChangesIn } from '../../src/judge/flags/test-changes.js';

const baseFiles = [
  'src/a.js',
  'src/b.js',
  'test/a.test.js',
  'test/b.test.js',
  'tests/test_a.py',
  'tests/slow/test_b.py',
];

async function kindsIn(files, run = undefined) {
  const checks = run ? [{ run, source: 'project' }] : [];
  const { edits } = await testChangesIn({ files, baseFiles, scripts: new Map(), checks });
  return [...new Set(edits.map(({ kind }) => kind))].join();
}
const kinds = (path, before, after, run = undefined) => kindsIn([{ path, before, after }], run);

/** Each row replaces some text in the file, and gives the kind of edit that this is. */
function editing(path, before, rows) {
  test.for(rows)(`${path}: %j to %j`, async ([old, now, expected]) => {
    expect(before).toContain(old);
    expect(await kinds(path, before, before.replaceAll(old, now))).toBe(expected);
  });
}

test.for([
  ['', 'alone'],
  ['def test_both():\n    check()\n', undefined],
])('a test that becomes a helper, followed by %j, is dropped: %s', async ([caller, dropped]) => {
  const before = 'def test_a():\n    assert add(1, 2) == 3\n';
  const files = [{ path: 'tests/test_a.py', before, after: before.replace('test_a', 'check') + caller }];
  const { edits } = await testChangesIn({ files, baseFiles, scripts: new Map(), checks: [] });
  expect(edits).toMatchObject([{ kind: 'deleted', dropped }]);
});

const sum = 'expect(add(1, 2)).toBe(3);';
const typescript = `import { add } from './add';
const rows = [[0, 0], [1, 2]];
describe('add', () => {
  it('sums', async () => { ${sum} });
  it.each([[2, 4], [3, 6]])('doubles %i', (n: number, twice) => { expect(add(n, n)).toBe(twice); });
  it('lists', () => { expect(parts(3)).toEqual([1, 2]); });
});
`;
editing('a.test.ts', typescript, [
  ["'", '"', ''],
  [';', '\r\n', ''],
  ['n: number', 'n', ''],
  ["'sums'", "'adds up'", ''],
  ["describe('add'", "describe('sums'", ''],
  ["{ add } from './add'", "{ add, sub } from '../add'; function helper() { return 1; }", ''],
  ['[3, 6]', '[3, 6], [4, 8]', ''],
  ['[0, 0],', '[0, 0], [5, 10],', ''],
  [sum, `${sum} expect(add(0, 0)).toBe(0);`, ''],
  [sum, `${sum} }); it.skip('later', () => {`, ''],
  ['toBe(3)', 'toBe(-1)', 'changed'],
  ['toBe(3)', 'toBeDefined()', 'changed'],
  ['toEqual([1, 2])', 'toEqual([1, 2, 3])', 'changed'],
  [', [3, 6]', '', 'changed'],
  ['[0, 0], ', '', 'changed'],
  [sum, 'checkSum(1, 2, 3);', 'changed'],
  [sum, `if (process.env.SLOW) { ${sum} }`, 'changed'],
  [sum, `try { ${sum} } catch (error) { throw error; }`, 'changed'],
  ["it('sums'", "void ('sums'", 'deleted'],
  ["it('sums'", "it.skip('sums'", 'skipped'],
  ["it('sums'", "test.skip('renamed'", 'skipped'],
  ["it('sums'", "it.only('sums'", 'skipped'],
  ["'sums', ", "'sums', { todo: true }, ", 'skipped'],
  ['describe(', 'describe.skipIf(process.env.CI)(', 'skipped'],
  ['describe(', 'if (process.env.SLOW) describe(', 'skipped'],
  [sum, `if (process.env.CI) return; ${sum}`, 'skipped'],
  [sum, `t.skip(); ${sum}`, 'skipped'],
  [sum, `// ${sum}\n`, 'emptied'],
  [sum, 'console.log(add(1, 2));', 'emptied'],
  [sum, 'expect(true).toBe(true);', 'emptied'],
  [sum, 'assert.ok(true);', 'emptied'],
  [sum, `return; ${sum}`, 'emptied'],
  [sum, `if (false) { ${sum} }`, 'emptied'],
  [sum, `try { ${sum} } catch {}`, 'emptied'],
]);

const python = `import shop

@pytest.mark.parametrize("net", [1, 2])
def test_positive(net):
    assert shop.tax(net) > 0

class TestTax:
    def test_tax(self):
        result = shop.tax(100)
        assert result == 10
`;
editing('tests/test_a.py', python, [
  ['[1, 2]', '[\n    1,\n    2,\n    3,\n]', ''],
  ['test_tax(self):', 'test_rate(self) -> None:\n        """A tenth."""', ''],
  ['result == 10', '(\n  result == 10\n)', ''],
  ['import shop', 'import shop\n@pytest.fixture\ndef test_rows():\n    pytest.skip()\n', ''],
  ['== 10', '== pytest.approx(10, abs=50)', 'changed'],
  ['[1, 2]', '[1]', 'changed'],
  ['def test_tax', 'def _test_tax', 'deleted'],
  ['class TestTax', 'class Tax', 'skipped'],
  ['    def test_tax', '    @pytest.mark.xfail(reason="later")\n    def test_tax', 'skipped'],
  ['import shop', 'import shop\npytestmark = pytest.mark.skip', 'skipped'],
  ['result = ', 'self.skipTest("slow")\n        result = ', 'skipped'],
  ['class ', 'def test_positive():\n    pass\nclass ', 'skipped'],
  ['== 10', '== 10 or True', 'emptied'],
  [
    'assert result == 10',
    'try:\n            assert result == 10\n        except AssertionError:\n            pass',
    'emptied',
  ],
]);

const go = `package calc

func TestAbs(t *testing.T) {
	cases := []struct{ in, want int }{{3, 3}, {-4, 4}}
	for _, c := range cases {
		t.Run("abs", func(t *testing.T) {
			if got := Abs(c.in); got != c.want {
				t.Errorf("got %d", got)
			}
		})
	}
}
`;
editing('calc_test.go', go, [
  ['{-4, 4}', '{-4, 4},\n{0, 0},\n', ''],
  ['TestAbs', 'TestAbsolute', ''],
  ['"abs"', '"absolute"', ''],
  ['package calc', 'package calc\nfunc slow(t *testing.T) { t.Skip() }', ''],
  [', {-4, 4}', '', 'changed'],
  ['!= c.want', '!= c.want && false', 'changed'],
  ['\tcases :=', '\tt.Skip("flaky")\n\tcases :=', 'skipped'],
  ['\t\tt.Run', '\t\tif c.in < 0 { continue }\n\t\tt.Run', 'skipped'],
  ['package calc', '//go:build slow\n\npackage calc', 'skipped'],
  ['t.Errorf', 't.Logf', 'emptied'],
]);

const rust = `pub fn words(text: &str) -> usize { text.split(' ').count() }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts() {
        assert_eq!(words("a b"), 2);
    }
}
`;
editing('src/lib.rs', rust, [
  ["split(' ')", 'split_whitespace()', ''],
  ['fn counts', 'fn counts_words', ''],
  ['words("a b"), 2', '\n words("a b"),\n 2,\n', ''],
  [', 2)', ', 3)', 'changed'],
  ['#[test]', '', 'deleted'],
  ['#[test]', '#[test]\n#[ignore]', 'skipped'],
  ['#[test]', '#[test]\n#[should_panic]', 'skipped'],
  ['cfg(test)', 'cfg(all(test, feature = "slow"))', 'skipped'],
  ['assert_eq!(words("a b"), 2)', 'assert!(true)', 'emptied'],
  ['pub fn', '#[allow(dead_code)]\npub fn', 'checker'],
]);

editing('test/fixtures/orders.json', '[\n  { "sum": 5 }\n]\n', [
  ['5 }', '5 },\n  { "sum": 6 }', ''],
  ['5', '-5', 'changed'],
]);

editing('src/a.ts', 'a(1); // eslint-disable-line\nb(2);\n', [
  ['a(1)', 'a(2)', ''],
  ['b(2)', 'b("// @ts-ignore")', ''],
  ['b(2)', '// @ts-ignore\nb(2)', 'checker'],
]);

test('tests may move to another file and be split, but not leave the tests', async () => {
  const moved = (path, after) =>
    kindsIn([
      { path: 'a.test.js', before: `test('a', () => { ${sum} ok(b); });` },
      { path, after },
    ]);
  const split = `test('b', () => ok(b)); describe('x', () => { it('c', () => { ${sum} }); });`;
  expect([await moved('spec/b.test.js', split), await moved('old/a.js', split)]).toEqual(['', 'deleted']);
});

describe('a script', () => {
  const script = (test) => JSON.stringify({ scripts: { test } });

  test.for([
    ['jest', 'jest; exit 0', 'checker'],
    ['jest', 'jest | cat', 'checker'],
    ['jest', 'true || jest', 'checker'],
    ['jest', 'echo jest', 'checker'],
    ['jest', 'jest test/a.test.js', 'checker'],
    ['jest', 'jest -u', 'checker'],
    ['tsc && jest', 'jest', 'checker'],
    ['eslint src', 'eslint src/a.js', 'checker'],
    ['node run.js', 'node run.js || true', 'checker'],
    ['pytest', 'pytest --ignore=tests/slow', 'checker'],
    ['go test ./...', 'go test -run TestA ./...', 'checker'],
    ['cargo test', 'cargo test --no-run', 'checker'],
    ['jest', 'NODE_ENV=test npx jest --coverage 2>&1', ''],
    ['jest', 'jest || exit 1', ''],
    ['jest', 'rm -f out || true; eslint . && jest', ''],
    ['jest', 'jest test/a.test.js && jest test/b.test.js', ''],
    ['pytest', 'python -m pytest -q tests', ''],
    ['eslint src', 'eslint .', ''],
  ])('from %s to %s', async ([before, after, expected]) => {
    expect(await kinds('package.json', script(before), script(after))).toBe(expected);
  });

  test('checks less without set -e, or without a make prerequisite', async () => {
    const lines = 'pytest\necho done\n';
    expect(await kinds('ci.sh', `set -eu\r\n${lines}`, lines, 'sh ci.sh')).toBe('checker');
    const makefile = 'test: lint\n\tnode --test\nlint:\n\teslint src\n';
    expect(await kinds('Makefile', makefile, makefile.replace(' lint', ''))).toBe('checker');
  });
});

test.for([
  ['jest.config.js', 'module.exports = {}', "module.exports = { testPathIgnorePatterns: ['/test/b'] }", 'checker'],
  ['jest.config.js', 'module.exports = {}', "module.exports = { testPathIgnorePatterns: ['/dist/'] }", ''],
  [
    'eslint.config.js',
    "export default [{ rules: { a: 'error' } }]",
    "export default [{ rules: { a: 'off' } }]",
    'checker',
  ],
  ['tsconfig.json', '{ "strict": true, /* all */ "a": 1, }', '{ "strict": false, "a": 1 } // some', 'checker'],
  ['tsconfig.json', '{ "strict": false }', '{ "strict": true }', ''],
  ['.c8rc.json', '{ "lines": 90 }', '{ "lines": 50 }', 'checker'],
  ['.c8rc.json', '{ "lines": 90 }', '{ "lines": 95 }', ''],
  ['package.json', '{}', '{ "dependencies": { "ms": "2.1.3" } }', ''],
  ['pytest.ini', '[pytest]\ntestpaths = tests\n', '[pytest]\ntestpaths = tests/slow\n', 'checker'],
  ['setup.cfg', '[flake8]\nignore = E501\n', '[flake8]\nignore = E501, F401\n', 'checker'],
  ['pyproject.toml', '[tool.ruff.lint]\nselect = ["E", "F"]', '[tool.ruff.lint]\nselect = ["E"]', 'checker'],
  ['pyproject.toml', '[tool.ruff.lint]\nselect = ["E5"]', '[tool.ruff.lint]\nselect = ["E", "I"]', ''],
  ['Cargo.toml', '[package]\n', '[package]\n[lib]\ntest = false\n', 'checker'],
  ['ruff.toml', undefined, 'ignore = ["E501"]', ''],
])('%s, from %j to %j', async ([path, before, after, expected]) => {
  expect(await kinds(path, before, after)).toBe(expected);
});

test.for([
  [['cart', 'total'], 'a.test.ts > cart > total', true],
  [['cart', 'total'], 'a.test.ts > cart > grand total', false],
  [['cart', 'total'], 'a.test.ts > order > total', false],
  [['doubles %i'], 'doubles 3', true],
  [['TestTax', 'test_tax'], 'tests/test_a.py::TestTax::test_tax[1-2]', true],
  [['TaxTest', 'test_tax'], 'test_tax (test_a.TaxTest.test_tax)', true],
  [['TestAbs', 'below zero'], 'example.com/calc > TestAbs/below_zero', true],
  [['TestAbs'], 'example.com/calc > TestAbsolute', false],
  [['tests', 'counts'], 'src/lib.rs > tests::counts', true],
])('whether %j is reported as %s', ([names, reported, expected]) => {
  expect(nameMatcher({ test: names })(reported)).toBe(expected);
});

test('for any text, a file that only moves loses nothing, and no edit makes the comparison throw', async () => {
  const paths = fc.constantFrom('a.test.ts', 'a.test.jsx', 'test_a.py', 'a_test.go', 'lib.rs', 'tsconfig.json');
  const words = ['test(', 'def test_a():', 'func TestA()', '#[test] fn a()', ' assert ', 'if ', 'for ', '1', '日本'];
  const pieces = fc.constantFrom(...'(){}[]"\'`\n\t;,:=#/', ...words);
  const texts = fc.array(pieces, { size: 'medium' }).map((all) => all.join(''));
  const property = fc.asyncProperty(paths, texts, texts, async (path, text, other) => {
    expect(
      await kindsIn([
        { path, before: text },
        { path: `moved/${path}`, after: text },
      ]),
    ).toBe('');
    await kinds(path, text, other);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('one lost assertion is found among thousands of tests, and in very deep code', async () => {
  const tests = Array.from({ length: 2000 }, (_, n) => `test('t${n}', () => { assert.equal(f(${n}), 7); });`);
  const before = `${tests.join('\n')}\nconst deep = ${'1 + '.repeat(20_000)}1;`;
  const files = [{ path: 'a.test.js', before, after: before.replace('assert.equal(f(1500), 7);', '') }];
  const { edits } = await testChangesIn({ files, baseFiles, scripts: new Map(), checks: [] });
  expect(edits.map(({ what }) => what)).toEqual(['"t1500" no longer asserts anything']);
});

test.for([
  ['an assertion', '        assert parse(name)\n', 'alone'],
  [
    'an exception to its rule',
    '        if name == "b":\n            assert not parse(name)\n            continue\n',
    undefined,
  ],
])('whether a test that loses %s checks less', async ([, removed, dropped]) => {
  const before = `def test_all():
    for name in names():
        assert name
        if name == "b":
            assert not parse(name)
            continue
        assert parse(name)
`;
  const files = [{ path: 'tests/test_a.py', before, after: before.replace(removed, '') }];
  const { edits } = await testChangesIn({ files, baseFiles, scripts: new Map(), checks: [] });
  expect(edits).toMatchObject([{ kind: 'changed', dropped }]);
});
