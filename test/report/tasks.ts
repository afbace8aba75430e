import { rowOf } from '../../src/publish/notices/notice.js';
import { byUrgency } from '../../src/report/report.js';
import { totalsOf } from '../../src/report/totals.js';

export function attempt(outcome, more = {}) {
  const times = { startedAt: '2026-03-01T01:00:00.000Z', endedAt: '2026-03-01T01:02:30.000Z' };
  return { outcome, findings: [], diffstat: { files: 2, insertions: 10, deletions: 3 }, ...times, ...more };
}

export function finding(code, severity = 'error') {
  return { code, severity, message: `about ${code}` };
}

export function review(more = {}) {
  return { agent: 'codex', verdict: 'approved', requirements: [], defects: [], flags: [], notes: [], ...more };
}

export function task(name, state, attempts = [], more = {}) {
  const times = { submittedAt: '2026-03-01T01:00:00.000Z', updatedAt: '2026-03-01T01:02:30.000Z' };
  return { id: `20260301-${name}-ab12`, name, title: `Do ${name}`, state, attempts, ...times, ...more };
}

export function completed(name, proof = 'proven', last = {}, more = {}) {
  return task(name, { kind: 'completed', commit: 'c0ffee', proof }, [attempt('verified', last)], more);
}

export function failed(name, reason = 'rejected', attempts = []) {
  return task(name, { kind: 'failed', reason, cause: `it was ${reason}` }, attempts);
}

export function reportOf(tasks) {
  const rows = tasks.map((one) => ({ ...rowOf(one), project: 'shop' }));
  const heading = { generatedAt: '2026-03-01T07:00:00.000Z', scope: 'The latest run' };
  return { ...heading, tasks: rows.toSorted(byUrgency), totals: totalsOf(rows), landBranches: [] };
}
