import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readTestOutput } from '../../src/judge/output/read-output.js';
import { openCourt } from '../corpus/harness.js';

// The watchdog is a built script, and these tests run from the source.
vi.mock('../../src/process/watchdog.js', () => ({ guard: () => () => {} }));

let court: Awaited<ReturnType<typeof openCourt>>;
beforeEach(async () => {
  court = await openCourt();
});
afterEach(() => court.close());

const testOf = (name, body) => `require('node:test')('${name}', () => require('node:assert').ok(${body}));\n`;
const sum = 'exports.add = (a, b) => a + b;\nexports.one = 1;\n';
const adds = testOf('adds', "require('./index.js').add(2, 3) === 5");
/** The scripts are in JavaScript, so that only runs can tell what they do. */
const inTurn = (...commands) =>
  `for (const command of ${JSON.stringify(commands)}) if (require('child_process').spawnSync(command, { shell: true, stdio: 'inherit' }).status) process.exit(1);`;
const files = {
  'core/index.js': sum,
  'core/index.test.js': adds + testOf('old bug', 'false'),
  'web/index.js': sum,
  'web/index.test.js': adds + testOf('one', "require('../core/index.js').one === 1"),
  'old.js': 'var unused;\n',
  'packages.js': inTurn('cd core && node --test', 'cd web && node --test'),
  'named.js': inTurn('node --test core/index.test.js', 'cd web && node --test'),
  'style.js': inTurn("! grep -rn -e '^var' -e '^)(' --include=*.js ."),
  'steps.js': inTurn('node style.js', 'cd web && node --test'),
};
const tidied = `${sum}// tidied\n`;
const broken = sum.replace('+', '-');

test.for([
  ['a whole run', 'node --test', { 'web/index.js': tidied, 'core/index.js': tidied }, 'verified'],
  ['a whole run, and a file that no test loads', 'node --test', { 'new.js': sum }, 'verified'],
  ['a linter that reads the file', 'node style.js', { 'web/index.js': tidied }, 'verified'],
  ['a change to the docs alone', 'node packages.js', { 'README.md': 'Hello' }, 'verified'],
  [
    'a package that never runs',
    'node packages.js',
    { 'core/index.js': tidied, 'web/index.js': broken },
    'setup_failed',
  ],
  ['a dependent that never runs', 'node packages.js', { 'core/index.js': sum.replace('1', '2') }, 'setup_failed'],
  ['a first package that fails without tests too', 'node named.js', { 'web/index.js': broken }, 'setup_failed'],
  ['a dependent behind such a package', 'node named.js', { 'core/index.js': sum.replace('1', '2') }, 'setup_failed'],
  ['a check that names the red file', 'node --test core/index.test.js', { 'core/index.js': tidied }, 'verified'],
  ['tests behind a red linter', 'node steps.js', { 'web/index.js': broken }, 'setup_failed'],
])('a red base, with %s', async ([, check, change, outcome]) => {
  const { ending } = await court.judge({ files, change, checks: [check] });
  expect(ending).toMatchObject(
    outcome === 'verified'
      ? { outcome, findings: [{ code: 'already_failing' }] }
      : { outcome, findings: [], cause: expect.stringContaining(`\`${check}\` is red on the base`) },
  );
});

test('a base that fails once, as under load, excuses nothing', async () => {
  const red = `printf 'TAP version 13\\nnot ok 1 - slow\\n1..1\\n'; exit 1`;
  const check = `if [ -e new.js ] || mkdir ${court.root}/once; then ${red}; fi`;
  const { ending } = await court.judge({ files, change: { 'new.js': sum }, checks: [check] });
  expect(ending).toMatchObject({ outcome: 'rejected', findings: [{ code: 'check_failed' }] });
});

test('a run that only the change cuts short is held against the change', async () => {
  const suite = `printf 'TAP version 13\\nok 1 - a\\nnot ok 2 - old\\n'; [ -e new.js ] && exit 1; echo 1..2; exit 1`;
  const { ending } = await court.judge({ files, change: { 'new.js': sum }, checks: [suite] });
  expect(ending).toMatchObject({ outcome: 'rejected', findings: [{ code: 'check_failed' }] });
});

test.for([
  ['pnpm', (name) => `${name} test: `],
  ['turbo', (name) => `${name}:test: `],
  ['yarn', (name) => `[${name}]: `],
])('tests of one name are told apart by the prefix of %s', ([, prefix]) => {
  const lines = ['TAP version 13', 'ok 1 - starts', 'not ok 2 - adds', '1..2'];
  const report = readTestOutput(lines.flatMap((line) => [prefix('a') + line, prefix('b') + line]).join('\n'));
  expect([report.passed, new Set(report.failed).size, report.incomplete]).toEqual([2, 2, false]);
});
