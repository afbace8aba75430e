import { expect, test } from 'vitest';
import { findUnstartable } from '../../src/judge/checks/check-rules.js';
import { observe } from '../../src/judge/checks/measurement.js';

const failing = (output) => observe({ passed: false, exitCode: 1 }, output, undefined);
const cause = (run, source, base, result = base) =>
  findUnstartable(
    [{ check: { run, source }, steps: [], runs: [], onBase: failing(base), onResult: failing(result) }],
    true,
  )?.cause;

test.for([
  ['npm run e2e', 'npm error Missing script: "e2e"'],
  ['npm run e2e', 'npm ERR! Missing script: "e2e"'],
  ['pnpm run e2e', '\u2009ERR_PNPM_NO_SCRIPT\u2009 Missing script: e2e'],
  ['pnpm e2e', '\u2009ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\u2009 Command "e2e" not found'],
  ['yarn e2e', 'error Command "e2e" not found.'],
  ['yarn e2e', 'Usage Error: Couldn\'t find a script named "e2e".'],
  ['bun run e2e', 'error: Script not found "e2e"'],
  ['make e2e', "make: *** No rule to make target 'e2e'.  Stop."],
])('%s cannot start only as a project check that is missing on both sides: %s', ([run, output]) => {
  expect(cause(run, 'project', output)).toContain('no script or target "e2e"');
  expect(cause(run, 'task', output)).toBeUndefined();
  expect(cause(run, 'project', 'failed', output)).toBeUndefined();
  expect(cause(run, 'project', output, 'failed')).toBeUndefined();
  expect(cause('npm test', 'project', output)).toBeUndefined();
});

test('a refusal is put down to the sandbox only if the base meets one too', () => {
  const refusal = 'x failed to create directory: Read-only file system (os error 30)';
  expect(cause('npm test', 'project', refusal)).toContain('`sandbox.write`');
  expect(cause('npm test', 'project', 'failed', refusal)).toBeUndefined();
});
