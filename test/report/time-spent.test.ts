import { expect, test } from 'vitest';
import { reportLines } from '../../src/cli/report-lines.js';
import { assess } from '../../src/report/assessment.js';
import { renderHtml } from '../../src/report/report-html.js';
import { renderMarkdown } from '../../src/report/report-markdown.js';
import { attempt, reportOf, task } from './tasks.js';

const minute = 60_000;
const at = (minutes) => new Date(Date.parse('2026-03-01T01:00:00Z') + minutes * minute).toISOString();
const inMs = (minutes) => Object.fromEntries(Object.entries(minutes).map(([part, time]) => [part, time * minute]));
const idle = { agent: 0, review: 0, checks: 0, setup: 0 };
const ran = (outcome, from, to, spent, more) =>
  attempt(outcome, {
    startedAt: at(from),
    endedAt: to && at(to),
    spentMs: spent && inMs({ ...idle, ...spent }),
    ...more,
  });

const done = { kind: 'completed', commit: 'c0ffee', proof: 'proven' };
const ended = (reason) => ({ kind: 'failed', reason, cause: reason });
const work = { setup: 1, agent: 5, checks: 2, review: 1 };
const first = ran('rejected', 10, 20, work);

test.each([
  [
    'waits before, within and between attempts',
    done,
    [first, ran('verified', 25, 30, { agent: 5 })],
    {},
    { ...work, agent: 10, waiting: 16 },
  ],
  [
    'lost an attempt',
    done,
    [ran('lost', 2, 10), ran('verified', 10, 20, work)],
    {},
    { ...work, waiting: 3, unmeasured: 8 },
  ],
  ['is running', { kind: 'running', step: 'agent' }, [ran('running', 4)], {}, { waiting: 4, unmeasured: 96 }],
  [
    'was set up in the queue',
    done,
    [ran('verified', 10, 15, { setup: 4, agent: 5 })],
    {},
    { setup: 4, agent: 5, waiting: 6 },
  ],
  ['is queued again', { kind: 'queued' }, [first], {}, { ...work, waiting: 91 }],
  ['never started', ended('blocked'), [], {}, { waiting: 60 }],
  ['met its deadline in the queue', ended('deadline'), [first], {}, { ...work, waiting: 51 }],
  ['was cancelled at work', ended('cancelled'), [ran('cancelled', 10, 20, work)], {}, { ...work, waiting: 11 }],
  ['was dropped long after', ended('blocked'), [], { cleaned: 'dropped' }, {}],
  ['was just retried', { kind: 'queued' }, [first], { round: 2 }, { ...work, waiting: 11 }],
  [
    'lay failed until a retry',
    done,
    [first, ran('verified', 50, 55, { agent: 5 }, { round: 2 })],
    { round: 2 },
    { ...work, agent: 10, waiting: 11 },
  ],
  ['ran on a clock that is behind', done, [ran('verified', -5, 3, work)], {}, work],
])('the time of a task that %s', (_, state, attempts, more, minutes) => {
  const { spentMs } = assess(task('a', state, attempts, { updatedAt: at(60), ...more }), false, Date.parse(at(100)));
  expect(spentMs).toEqual(inMs({ ...idle, waiting: 0, unmeasured: 0, ...minutes }));
});

const nightOf = (...attempts) => reportOf(attempts.map((one, index) => task(`t${index}`, done, [one])));
const terminal = (report) => reportLines(report).join('\n');

test.each([terminal, renderMarkdown, renderHtml])('every form gives the sums, and says what to tune', (render) => {
  const report = nightOf(ran('verified', 0, 9, work), ran('verified', 40, 60, { checks: 20 }), ran('verified', 0, 3));
  const text = render(report);
  expect(text).toContain(
    'summed over tasks that ran side by side: agents 5m · review 1m · checks 22m · set-up 1m · waiting 40m · not measured 3m',
  );
  expect(text).toContain('Checks were most of the work');
  expect([text.includes('raise concurrency'), report.totals.durationMs]).toEqual([false, 32 * minute]);
  expect(report.totals.spentMs).toEqual(inMs({ ...work, checks: 22, waiting: 40, unmeasured: 3 }));
});

test('a wait within an attempt is no work, and a long wait for agents calls for more of them', () => {
  expect(terminal(nightOf(ran('verified', 0, 30, work)))).toMatch(/9m of work.*waiting 21m.*raise concurrency/s);
});

test('no advice rests on a small part of the work', () => {
  const lines = reportLines(nightOf(ran('verified', 0, 5, { setup: 5 }), ran('verified', 6, 60)));
  expect(lines.at(-1)).toMatch(/side by side: set-up 5m · waiting 6m · not measured 54m$/);
});
