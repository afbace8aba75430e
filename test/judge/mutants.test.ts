import { spawnSync } from 'node:child_process';
import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { keepSlots } from '../../src/worktree/pool.js';
import { openCourt } from '../corpus/harness.js';

// The watchdog is a built script, and these tests run from the source.
vi.mock('../../src/process/watchdog.js', () => ({ guard: () => () => {} }));

let court: Awaited<ReturnType<typeof openCourt>>;
let removeWorktrees: () => Promise<void>;
beforeAll(async () => {
  court = await openCourt();
  removeWorktrees = await keepSlots(court.repo);
});
afterAll(async () => {
  await removeWorktrees();
  court.close();
});

const suite = (title, body) =>
  `const assert = require('node:assert');\n${body.includes('sign') ? "const { sign } = require('../src/sign.js');\n" : ''}const test = require('node:test');\ntest('${title}', () => { ${body} });\n`;
const files = {
  'src/one.js': 'exports.one = () => 1;\n',
  'test/one.test.js': suite('one', "assert.equal(require('../src/one.js').one(), 1);"),
};
const sign = "exports.sign = (a) => {\n  if (a < 0) return 'minus';\n  return 'plus';\n};\n";
const withTest = (body) => ({ 'src/sign.js': sign, 'test/sign.test.js': suite('tells', body) });
const tested = withTest("assert.equal(sign(-1), 'minus');");

async function judged(change, settings = {}) {
  const { ending } = await court.judge({ files, change, checks: ['node --test'], mutants: 'auto', ...settings });
  return { proof: ending.proof, mutants: ending.mutants, found: ending.findings.map(({ code }) => code) };
}

describe.concurrent('mutants', () => {
  test('a test that catches one proves a new module, and a line that no test holds is named', async ({ expect }) => {
    expect(await judged(tested, { mutants: 5 })).toEqual({
      proof: 'proven',
      mutants: { caught: 2, survived: [{ path: 'src/sign.js', line: 3, change: "`'plus'` becomes `'plusX'`" }] },
      found: [],
    });
  });

  test('auto tries only the coarse one after a quick author, and at most eight after a slow one', async ({
    expect,
  }) => {
    const lines = Array.from({ length: 12 }, (_, index) => `exports.n${index} = () => ${index};\n`).join('');
    const change = { ...tested, 'src/sign.js': sign + lines };
    expect((await judged(change, { authorMs: 1 })).mutants).toEqual({ caught: 1, survived: [] });
    const { caught, survived } = (await judged(change, { authorMs: 3_600_000 })).mutants;
    expect(caught + survived.length).toBe(8);
  });

  test.for([
    ['at its top', withTest('assert.ok(sign);')],
    ['in a test', { 'src/new.js': sign, 'test/new.test.js': suite('loads', "require('../src/new.js');") }],
  ])('a test that only imports the new module, %s, proves nothing', async ([, change], { expect }) => {
    expect(await judged(change, { mutants: 5 })).toMatchObject({
      proof: 'checked',
      mutants: { caught: 0, survived: [{ line: 1 }] },
      found: ['untested_change'],
    });
  });

  test('an old test that catches a mutant is no proof for the new ones', async ({ expect }) => {
    const one = "exports.one = () => require('./sign.js').sign(1).length / 4;\n";
    expect(await judged({ ...withTest('assert.ok(sign);'), 'src/one.js': one })).toEqual({
      proof: 'checked',
      mutants: { caught: 1, survived: [] },
      found: [],
    });
  });

  test('one that does not load or build counts for nothing', async ({ expect }) => {
    const nothing = { proof: 'checked', mutants: undefined, found: [] };
    expect(await judged({ ...tested, 'src/sign.js': `${sign}exports.sign(1);\n` })).toEqual(nothing);
    expect(await judged(tested, { checks: ['! grep -h PI src/*.js && node --test'] })).toEqual(nothing);
  });

  test('a runner that names no tests catches one by printing its error', async ({ expect }) => {
    const check = "require('node:assert').equal(require('../src/sign.js').sign(1), 'plus');\n";
    const change = { 'src/sign.js': sign, 'test/plain.js': check };
    expect(await judged(change, { checks: ['node test/plain.js'] })).toMatchObject({ proof: 'proven', found: [] });
  });

  test('a task’s own check that lacks the new code on the base proves it by catching one', async ({ expect }) => {
    const asserting = `node -e "require('assert').equal(require('./src/sign.js').sign(1), 'plus')"`;
    const change = withTest('assert.ok(sign);');
    expect((await judged(change, { verify: [asserting] })).proof).toBe('proven');
    expect((await judged(change, { verify: [`node -e "require('./src/sign.js')"`] })).proof).toBe('checked');
  });

  test('a check that prints the mutant with git diff has not caught it', async ({ expect }) => {
    const change = { 'src/sign.js': sign, 'test/plain.js': "require('../src/sign.js');\n" };
    const checks = ['node test/plain.js && git diff --exit-code'];
    expect((await judged(change, { checks })).mutants).toBeUndefined();
  });

  test('each is in place before a set-up that builds', async ({ expect }) => {
    const change = { ...tested, 'test/sign.test.js': tested['test/sign.test.js'].replace('../src', '../out') };
    expect(await judged(change, { setup: ['cp -r src out'], mutants: 3 })).toMatchObject({
      proof: 'proven',
      mutants: { caught: 2, survived: [{ line: 3 }] },
    });
  });

  test.for([
    ['prose', { 'README.md': 'Hello\n' }, {}],
    ['tests alone', { 'test/two.test.js': suite('two', 'assert.ok(2);') }, {}],
    ['settings', { 'vite.config.js': 'module.exports = () => 1;\n' }, {}],
    ['no check', { 'src/sign.js': sign }, { checks: [] }],
    ['mutants: 0', { 'src/sign.js': sign }, { mutants: 0 }],
  ])('there are none, and no flag, for %s', async ([, change, settings], { expect }) => {
    expect(await judged(change, settings)).toMatchObject({ mutants: undefined, found: [] });
  });

  test.for([
    {
      needs: 'python3 --version',
      checks: ['python3 -m unittest'],
      files: { 'test_one.py': 'import unittest\nclass One(unittest.TestCase):\n    def test_one(self): pass\n' },
      change: {
        'add.py': 'def add(a, b):\n    return a + b\n',
        'test_add.py':
          'import unittest\nfrom add import add\nclass Add(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(1, 2), 3)\n',
      },
    },
    {
      needs: 'go version',
      checks: ['go test ./...'],
      files: { 'go.mod': 'module a\n', 'a.go': 'package a\n' },
      change: {
        'a.go': 'package a\nfunc Add(a, b int) int {\n\treturn a + b\n}\n',
        'a_test.go': 'package a\nimport "testing"\nfunc TestAdd(t *testing.T) { if Add(1, 2) != 3 { t.Fail() } }\n',
      },
    },
    {
      needs: 'cargo --version',
      checks: ['cargo test --lib'],
      files: { 'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\n', 'src/lib.rs': '\n' },
      change: {
        'src/lib.rs':
          'pub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(super::add(1, 2), 3); }\n}\n',
      },
    },
  ])('they run under $checks', async ({ needs, change, ...settings }, { expect, skip }) => {
    skip(spawnSync(needs, { shell: true }).status !== 0);
    expect(await judged(change, { ...settings, mutants: 3 })).toEqual({
      proof: 'proven',
      mutants: { caught: 2, survived: [] },
      found: [],
    });
  });
});
