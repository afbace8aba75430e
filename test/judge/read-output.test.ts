import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTestOutput } from '../../src/judge/output/read-output.js';
import { showsOutage } from '../../src/judge/output/signs.js';

/** Each file is what the real runner printed, without its stack frames. */
const printed = (name) => readFileSync(new URL(`outputs/${name}.txt`, import.meta.url), 'utf8');

const runs = [
  ['node-tap', 2, 2, ['grp > bad \\# one'], ['test/b.test.js']],
  ['node-spec', 2, 2, ['grp > bad # one'], ['test/b.test.js']],
  ['tape', 2, 0, ['adds > should be strictly equal', 'rounds > should be strictly equal'], []],
  ['junit', 3, 2, ['test > test/b.test.js', 'grp > test > bad # one'], []],
  ['vitest', 2, 1, ['a.test.js > grp > bad'], ['b.test.js']],
  ['jest', 1, 1, ['test/a.test.js > grp › bad'], ['test/b.test.js']],
  ['mocha', 1, 1, ['top', 'grp > in > bad'], []],
  ['pytest', 2, 2, ['tests/test_a.py::test_bad[a - b]', 'tests/test_a.py::T::test_u'], []],
  ['unittest', 1, 1, ['test_u (test_a.T.test_u)'], []],
  ['go', 0, 0, ['ex/g > TestA/s'], []],
  ['go-verbose', 1, 1, ['ex/g > TestA/s'], []],
  ['cargo', 2, 1, ['src/lib.rs > tests::b'], []],
  ['surefire', 1, 1, ['rounds(shop.CartTest)', 'crashes(shop.CartTest)'], []],
  ['gradle', 1, 1, [':test > CartTest > rounds', ':test > CartTest > crashes'], []],
  ['ctest', 1, 2, ['rounds up', 'crashes'], []],
];

test.for(runs)('reads %s, also in colour and with CRLF', ([name, passed, skipped, failed, unloaded]) => {
  const report = readTestOutput(printed(name));
  expect(report).toMatchObject({ passed, skipped, failed, unloaded, incomplete: false });
  expect(readTestOutput(printed(name).replace(/^(.+)\n/gm, '\x1b[31m$1\x1b[0m\r\n'))).toEqual(report);
});

test('adds up the runners of one command', () => {
  const report = readTestOutput(printed('pytest') + printed('vitest'));
  expect([report.passed, report.failed.length]).toEqual([4, 3]);
});

test.for([
  ['a TAP bail-out', 'TAP version 13\nnot ok 1 - a\nBail out!\n1..1'],
  ['a TAP plan that is not met', '1..3\nnot ok 1 - a'],
  ['pytest -x', 'FAILED t.py::a\n!!!!! stopping after 1 failures !!!!!\n1 failed in 0.1s'],
  ['a failure without its name', 'FAILED t.py::a\n2 failed in 0.1s'],
  ['a Go panic', '--- FAIL: TestA (0.00s)\npanic: boom\nFAIL\tex/g\t0.1s'],
  ['an unhandled error in vitest', '      Tests  1 passed (1)\n     Errors  1 error'],
  ['cargo stopping at a target', printed('cargo').replace(/^error: 1 target failed.*/m, '')],
])('sees that tests may be missing after %s', ([, output]) => {
  expect(readTestOutput(output).incomplete).toBe(true);
});

test("reads Surefire 3's names, and not those of tests that passed when it ran them again", () => {
  const failure = '[ERROR] shop.CartTest.adds(int)[1] -- Time elapsed: 0.01 s <<< FAILURE!\n';
  const red = readTestOutput(
    `${failure}[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n[INFO] web ..... SKIPPED`,
  );
  expect(red).toMatchObject({
    passed: 1,
    failed: ['shop.CartTest.adds(int)[1]'],
    hides: expect.stringContaining('modules'),
  });
  const flaky = readTestOutput(`${failure}[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1`);
  expect(flaky).toMatchObject({ passed: 2, failed: [] });
});

test.for([
  '[INFO] No tests to run.\n[INFO] BUILD SUCCESS',
  '> Task :a:test NO-SOURCE\nBUILD SUCCESSFUL in 1s',
  'No tests were found!!!',
])('sees that no test ran in %j', (output) => {
  expect(readTestOutput(output)).toMatchObject({ passed: 0, failed: [], files: 0 });
});

test('does not take a green Gradle build, which counts nothing, for one without tests', () => {
  expect(readTestOutput('> Task :a:test NO-SOURCE\n> Task :b:test\nBUILD SUCCESSFUL in 1s')).toBeUndefined();
});

test('takes no other output for a test report', () => {
  expect(readTestOutput('ok\nsrc/a.ts(1,1): error TS2304\n3 passed\nFAIL')).toBeUndefined();
});

test('tells an outage from a passing test that is about one', () => {
  expect(showsOutage('Error: connect ECONNREFUSED 127.0.0.1:5432')).toBe(true);
  expect(showsOutage('ok 1 - saves # SKIP database is not available')).toBe(true);
  expect(showsOutage('# Subtest: retries on ECONNREFUSED\nok 1 - retries on ECONNREFUSED')).toBe(false);
});

test('gives counts that make sense for any mix of lines', () => {
  const lines = runs.flatMap(([name]) => printed(name).split('\n'));
  const mixes = fc.array(fc.oneof(fc.constantFrom(...lines), fc.string()), { size: 'medium' });
  fc.assert(
    fc.property(mixes, (mix) => {
      const { passed = 0, skipped = 0 } = readTestOutput(mix.join('\n')) ?? {};
      expect([passed, skipped].every((count) => Number.isInteger(count) && count >= 0)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('reads tap-spec, and counts a failure once though it is listed twice', () => {
  const failure = '    ✖ rounds\n    --------\n      operator: equal\n';
  const again = '  Failed Tests: There was 1 failure\n\n    cart\n\n      ✖ rounds\n';
  const output = `\n  user\n\n    ✔ rounds\n\n  cart\n\n${failure}    ✔ adds\n\n${again}\n  total:     3\n  passing:   2\n  failing:   1\n`;
  expect(readTestOutput(output)).toMatchObject({ passed: 2, failed: ['cart > rounds'], incomplete: false });
});
