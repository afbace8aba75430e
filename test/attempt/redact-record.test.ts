import { expect, test } from 'vitest';
import { redactRecord } from '../../src/attempt/redact-record.js';
import { createRedactor } from '../../src/redact/redact.js';
import { emptyDetail } from '../../src/task/attempt.js';

test('a secret in the path of a surviving mutant is not stored', () => {
  const survived = [{ path: 'hunter2-secret.js', line: 1, change: 'it throws' }];
  const ending = { outcome: 'verified', findings: [], mutants: { caught: 0, survived } };
  const detail = { ...emptyDetail(), awaitingReview: { ending, flags: [] } };
  const stored = redactRecord(ending, detail, createRedactor(['hunter2-secret']));
  expect(stored.ending.mutants.survived).toHaveLength(1);
  expect(JSON.stringify(stored)).not.toContain('hunter2');
});
