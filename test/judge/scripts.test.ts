import { expect, test } from 'vitest';
import { commandsOf, dropsEveryExitCode, keepsRunnersExitCode } from '../../src/judge/scripts/commands.js';
import { thorough } from '../../src/judge/scripts/tools.js';

test.for([
  ['pytest', true, false],
  ['pytest || pytest --lf', true, false],
  ['pytest | grep "1 failed"', true, false],
  ['if [ -d tests ]; then\npytest\nfi', true, false],
  ['pytest | head', false, true],
  ['pytest\necho finished', false, true],
  ['(cd web && pytest) || true', false, true],
  ['test -d .venv || make venv\npytest || true', false, false],
  ['mypy . | tee log', false, true],
])('the exit code of %j', ([script, keeps, drops]) => {
  const commands = commandsOf(script, false);
  expect([keepsRunnersExitCode(commands), dropsEveryExitCode(commands)]).toEqual([keeps, drops]);
});

test.for([
  ['pytest -x -q', 'pytest -q'],
  ['set -x; npx jest --bail=1', 'set -x; npx jest'],
  ['cd a && cargo test --offline', 'cd a && cargo test --no-fail-fast --offline'],
])('%s is rerun as %s', ([command, rerun]) => {
  expect(thorough(command)).toBe(rerun);
});
