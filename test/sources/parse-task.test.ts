import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.js';
import { describeProblem, SwarmError } from '../../src/error/swarm-error.js';
import { parseTask } from '../../src/sources/files/parse-task.js';
import { problemsOf, scratch } from '../config/scratch.js';

async function parse(text: string, settings = ''): ReturnType<typeof parseTask> {
  const root = await scratch({ 'swarm.yaml': settings });
  return parseTask(text, 'a.md', { root, config: await loadConfig(root) });
}

const checksOf = async (text: string): Promise<string[]> => (await parse(text)).settings.checks.map(({ run }) => run);

test("front matter overrides swarm.yaml, and its checks follow the project's", async () => {
  const task = await parse(
    '---\nverify: true\nagent: mine\ntimeout: 5m\nscope: src, test\nrepeat: yes\n---\n\n# Fix\nVerify: make\n',
    'checks: npm test\nattempts: 2\nscope: lib\nagents: { mine: { command: [mine] } }',
  );
  expect(task).toMatchObject({ title: 'Fix', text: '# Fix\nVerify: make' });
  expect(task.settings).toMatchObject({
    agents: [{ name: 'mine', command: ['mine'] }],
    attempts: 2,
    timeoutMs: 300_000,
    scope: ['src', 'test'],
    repeat: true,
    checks: [
      { run: 'npm test', source: 'project' },
      { run: 'true', source: 'task' },
      { run: 'make', source: 'task' },
    ],
  });
});

test.each([
  'Verify: npm test',
  'VERIFY :npm test\nKeep the change small.',
  '検証：\u3000npm test',
  '・検証：`npm test` が通ること',
  '【検証】npm\u3000test',
  '\u001b[1mVerify: npm test\u001b[0m',
  '- **Verify:** `npm test` (covers `src/a.ts`)\n- Notes: none',
  '1. **Verify**: run `npm test`.',
  '**Verify: npm test**',
  'Verify: make sure `npm test` still passes',
  'Verify: `npm test` exits with code 0 and reports no errors',
  'Verify: `npm test` should pass, including the new test for an empty cart',
  'Verify: run `npm test` from the repo root to make sure nothing breaks',
  'Verify: `npm test` (currently fails; new tests go in `test/`)',
  'Verify: all tests pass with `npm test` — just the unit tests',
  'Verify: `npm test` no longer fails ✅',
  '検証: `npm test` を実行して、すべてエラーなく通ることを確認する。',
  '検証: `npm test` で全テストが通ること',
  'Verify: `npm test` (fails on main)',
  'Verify - `npm test`',
  'Verify `npm test` passes.',
  'Verify: $ npm \\\n  test',
  'Verify:\nnpm test\n\nThanks.',
  'Verify:\n\n```console\n$ npm test\nok\n```',
  'Verify:\n```\nnpm test\n```\n```\n3 passed\n```',
  'Verify: ```npm test```',
  '## Verify\nRun this:\n\n```sh\nnpm test\n```\n## Notes\n```sh\nmake clean\n```',
  '```\nVerify: other\n```\n<!--\nVerify: old\n-->\nVerify: npm test',
])('finds the check in %j', async (text) => {
  expect(await checksOf(`Do: fix it\n${text}`)).toEqual(['npm test']);
});

test.each([
  'Verify: npm test\nVerify: lint --all',
  'Verify: `npm test` and `lint --all`',
  'Verify: `npm test` and `lint --all` both succeed',
  'Verify: `npm test`, then `lint --all`',
  '検証: `npm test` と `lint --all`',
  'Verify:\n- npm test\n- `lint --all` is clean',
  'Verify:\n\n1. npm test\n\n2. lint --all',
  'Verify: both of these:\n- npm test\n- lint --all',
  '- Verify:\n  - npm test\n  - lint --all\n- be careful',
  'Verify:\nnpm test\nlint --all',
  'Verify: npm test\n- lint --all\n- keep it small',
  'Verify: npm test\n        lint --all',
  'Verify: npm test\n- `lint --all`',
  'Verify:\n```sh\n# first\nnpm test\nlint --all\n```',
  'Verify: ```sh\nnpm test\nlint --all\n```',
  'Verify:\n- Tests: `npm test`\n- Lint: `lint --all`',
])('finds both checks in %j', async (text) => {
  expect(await checksOf(`Do: fix it\n${text}`)).toEqual(['npm test', 'lint --all']);
});

test.each([
  'test `cat n` = 1',
  'grep -q こんにちは a.txt',
  'grep -q "it is fine" a',
  'true && (cd a; make)',
  'CI=1 ./check',
  'echo pass',
  'uv run pytest',
  'cargo test --features a,b',
  '! grep -r old src',
  '[ -f a ]',
  'tools/check.sh all',
  'for f in a b; do test -f $f; done',
])('keeps the command %s whole', async (command) => expect(await checksOf(`Verify: ${command}`)).toEqual([command]));

test.each([
  'run `npm test` in `api/`',
  '`npm test` passes in the `api/` folder',
  '`npm test` (from api/)',
  'In `api/`, run `npm test`',
  '`api/` で `npm test` が通ること',
  '`cd api/`, then `npm test`',
])('runs %j in its folder', async (text) => {
  expect(await checksOf(`Verify: ${text}`)).toEqual(['cd api/ && npm test']);
});

test('keeps lines that depend on each other together', async () => {
  expect(await checksOf('Verify:\n```\ncd api\npytest\n```')).toEqual(['cd api && pytest']);
});

test.each([
  'Verify: none',
  'Verify that it works.',
  'Verify `total` is 2.',
  'Verify - by eye',
  '3. Resend verification:\n```typescript\nawait resend();\n```',
  '- Tests verify: diff output, empty history',
  '- [ ] verify `scripts/export.sh --count` prints the number of rows',
  '## Verify\nLook at the page.',
])('%j has no check', async (text) => {
  expect(await checksOf(text)).toEqual([]);
});

test.each([
  '\n\n---  \nVerify： npm test\n--- \nFix it',
  '---\nverify: `npm test`\n...\nFix it',
  '---\n\nFix it\n\nVerify: npm test',
  '---\n# Fix it\n---\nVerify: npm test',
  '---\nDo: Fix it\nVerify: npm test\n---',
  '---\n# verify: make\n---\nFix it\nVerify: npm test',
])('tells front matter from a rule in %j', async (text) => {
  expect(await parse(text)).toMatchObject({ title: 'Fix it', settings: { checks: [{ run: 'npm test' }] } });
});

test.each([
  ['---\ntitle: [WIP] Fix: bug #12\n---\n# Heading', '[WIP] Fix: bug #12'],
  ['```\n# comment\n```\nIntro\n## Fix __init__ ##', 'Fix __init__'],
  ['対象: a.ts\nやること：\n- 直す', '直す'],
  ['## Target\na.ts\n## Do\nFix it', 'Fix it'],
  ['\u001b[31mRed\u001b[0m\tline\nmore', 'Red line'],
  ['😀a'.repeat(50), `${'😀a'.repeat(39)}😀…`],
])('takes the title of %j', async (text, title) => {
  expect((await parse(text)).title).toBe(title);
});

test.each([
  [' \n', /:1: the task is empty/],
  ['---\nverify: make\n---\n', /only front matter/],
  ['\n---\nverfy: make\n---\nFix', /:3: unknown key "verfy". Did you mean "verify"/],
  ['---\nsetup: make\n---\nFix', /belongs in swarm.yaml/],
  ['---\nverify: 42\n---\nFix', /:2: "verify" must be a shell command/],
  ['---\nverify make\n---\nFix', /:2: .*"key: value"/],
  ['---\nverify: make\n# Fix\nDo: it', /:1: the front matter is never closed/],
  ['# Fix\n---\nscope: src\n---\nit', /:3: these settings are not front matter/],
  ['scope: src\n---\nFix', /:1: these settings are not front matter/],
  ['+++\nverify = "make"\n+++\nFix', /TOML/],
  ['---\nattempts: 1\n---\n\nFix\nVerify:\nDone when: fixed', /:6: the Verify label has no command/],
  ['Verfiy: npm test', /:1: this looks like a check/],
  ['Do: fix it. Verify: `npm test`', /looks like a check/],
  ['検証方法:\n- npm test', /looks like a check/],
  ['| Verify | npm test |', /looks like a check/],
  ['Verify - npm run nope', /looks like a check/],
  ['Fix\n```\ncode\nVerify: make', /:2: this code fence is never closed/],
])('refuses %j', async (text, message) => {
  expect((await problemsOf(parse(text))).map(describeProblem)).toEqual([expect.stringMatching(message)]);
});

test.each([
  'Verify: npm test, npm run lint',
  'Verify: the page loads',
  'Verify: npm test passes',
  '検証: npm test が通ること',
  'Verify: `npm test` or `make test`',
  'Verify: `grep -r a src` finds nothing',
  'Verify: `grep -r a src` (no matches)',
  'Verify: `grep -r error log` shows no errors',
  'Verify: `git status` is clean',
  'Verify: `cat src/a.js` prints `fixed`',
  'Verify: `node a.js` gives 42',
  'Verify: `node a.js` (should fail)',
  'Verify: `npm test` does not pass',
  'Verify: `npm test` with CI=1',
  'Verify: `npm test` passes and mylint is quiet',
  '検証: `npm test` が通らないこと',
  '検証: `grep -r a src` が何も出力しないこと',
  'Verify: run `npm test` in the container',
  'Verify: `npm test` and `make` in `api/`',
  'Verify: `true` and npm run lint',
  'Verify: `true` (then npm run lint)',
  'Verify: npm run lint and `npm test`',
  'Verify: `npm test',
  'Verify: make sure it builds',
  'Verify: page loads correctly',
  'Verify: the `Cart` tests pass',
  'Verify: `total()` works',
  'Verify: `npm test` and `src/a.ts` is gone',
  'Verify:\nnpm test\nno-such-linter',
  'Verify: npm test\n- npm run lint passes',
  '## Verify\nRun `npm test` in the container.',
])('refuses %j, which says more than commands', async (text) => {
  expect(await problemsOf(parse(text))).toMatchObject([{ message: expect.stringContaining('as commands alone') }]);
});

test.each([
  'id: task-7\nstatus: To Do\npriority: high\nlabels: [web]\ndependencies: []\ndate: 2026-01-05',
  "name: Bug report\nabout: Tell us\ntitle: ''\nassignees: ''",
  'phase: 01-base\nplan: 2\ntype: execute\nblocks: [3]\nmust_haves:\n  truths:\n    - "It works"',
])("ignores another tool's front matter, and still reads swarm's keys in %j", async (front) => {
  const task = await parse(`---\n${front}\nattempts: 1\n---\nFix it`);
  expect(task).toMatchObject({ title: 'Fix it', settings: { attempts: 1, priority: 0 } });
  for (const key of ['verfiy', 'verification', 'tests', 'check', 'scop', 'timout', 'atempt', 'setup']) {
    expect(await problemsOf(parse(`---\n${front}\n${key}: x\n---\nFix it`))).toMatchObject([
      { message: `unknown key "${key}"` },
    ]);
  }
});

test('a Verify line gives its check or an error, whatever text surrounds it', async () => {
  const root = await scratch();
  const project = { root, config: await loadConfig(root) };
  const lines = fc.array(
    fc.constantFrom(
      '',
      '---',
      '# Title',
      'Do: it',
      'Some prose.',
      '- item',
      '  indented',
      'Verify:',
      'scope: a',
      '> quote',
      'a \\',
    ),
  );
  const property = fc.asyncProperty(lines, lines, async (above, below) => {
    const outcome = await parseTask([...above, 'Verify: `make it`', ...below].join('\n'), 'a.md', project).catch(
      (error) => error,
    );
    if (!(outcome instanceof SwarmError))
      expect(outcome.settings.checks).toContainEqual({ run: 'make it', source: 'task' });
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test("in another tool's file, a plan's step and a note are text, and a plain label is still held to the rule", async () => {
  const root = await scratch({ 'swarm.yaml': '' });
  const ignored = [];
  const project = { root, config: await loadConfig(root), onIgnoredLine: (place) => ignored.push(place) };
  const body = '# Sort\n\n3. Verify: npm test, the linter, then look.\n\nVerified: npm test passes\n\nVerify: `make`\n';
  const task = await parseTask(`---\nstatus: To Do\n---\n${body}`, 'a.md', project);
  expect([task.settings.checks.map(({ run }) => run), ignored]).toEqual([['make'], ['a.md:6', 'a.md:8']]);
  await expect(parse(body)).rejects.toThrow('Verify');
  await expect(parse('---\nstatus: To Do\n---\nVerify: npm test, the linter, then look.')).rejects.toThrow('Verify');
});
