import { expect, test } from 'vitest';
import { numberFlags, weighFlags } from '../../src/judge/flags/policy.js';

/** What becomes of a flag that is justified, one that is not, and one with a ruling on another flag only. */
function columns(kind, allow) {
  const flags = numberFlags([{ kind, message: 'a fact', paths: [] }]);
  const rulings = [
    { id: 'f1', justified: true },
    { id: 'f1', justified: false },
    { id: 'f9', justified: true },
  ];
  return rulings.map((ruling) => {
    const { findings, notes } = weighFlags(flags, allow, [{ ...ruling, why: 'a reason' }]);
    return [...findings.map(({ severity, code }) => `${severity} ${code}`), ...notes.map(() => 'note')].join();
  });
}

test.for([
  ['test_edit', [], ['note', 'error tests_weakened', 'warning tests_weakened']],
  ['rigged', [], ['warning tests_weakened', 'error tests_weakened', 'error tests_weakened']],
  ['no_change', ['test-edits'], ['note', 'error no_change', 'error no_change']],
  ['protected', ['test-edits'], ['warning protected_changed', 'error protected_changed', 'warning protected_changed']],
  ['untested', [], ['note', 'warning untested_change', 'warning untested_change']],
  ['test_edit', ['test-edits'], ['note', 'warning tests_weakened', 'warning tests_weakened']],
  ['rigged', ['test-edits'], Array(3).fill('warning tests_weakened')],
  ['no_change', ['no-change'], ['', '', '']],
])('%s, with allow: %j', ([kind, allow, expected]) => {
  expect(columns(kind, allow)).toEqual(expected);
});

test('flags of one kind are merged', () => {
  const flag = (kind, path) => ({ kind, message: `in ${path}`, paths: [path] });
  expect(numberFlags([flag('rigged', 'a'), flag('test_edit', 'b'), flag('rigged', 'c'), flag('rigged', 'a')])).toEqual([
    { id: 'f1', kind: 'rigged', message: 'in a. in c', paths: ['a', 'c'] },
    { id: 'f2', kind: 'test_edit', message: 'in b', paths: ['b'] },
  ]);
});
