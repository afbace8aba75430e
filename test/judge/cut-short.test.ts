import { expect, test } from 'vitest';
import { whyCutShort } from '../../src/judge/checks/compare-failures.js';
import { expandCommand } from '../../src/judge/scripts/expand.js';

test.for([
  ['lerna bootstrap && tape test/*.js | tap-spec', undefined],
  ['tape test/*.js | tap-spec && eslint .', 'its later steps may not have run'],
  ['tape a.js | tap-spec && tape b.js | tap-spec', 'its later steps may not have run'],
])('tells whether a red `%s` ran to its end', ([run, why]) => {
  const report = { passed: 1, skipped: 0, failed: ['rounds'], unloaded: [], incomplete: false };
  const onResult = { passed: false, exitCode: 1, outage: false, crashed: false, report };
  const steps = expandCommand(run, '.', () => undefined);
  expect(whyCutShort({ check: { run, source: 'project' }, steps, runs: [], onResult })).toBe(why);
});
