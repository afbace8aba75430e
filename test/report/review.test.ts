import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { reportLines } from '../../src/cli/report-lines.js';
import { detailLines, runLines } from '../../src/cli/task-lines.js';
import { pullRequestText } from '../../src/land/pull-request-text.js';
import { slackPayload } from '../../src/publish/notices/destinations.js';
import { noticeOf, rowOf, runNews } from '../../src/publish/notices/notice.js';
import { describeTask } from '../../src/publish/views.js';
import { assess } from '../../src/report/assessment.js';
import { renderHandoff } from '../../src/report/handoff.js';
import { renderHtml } from '../../src/report/report-html.js';
import { renderMarkdown } from '../../src/report/report-markdown.js';
import { renderStatus } from '../../src/report/status-file.js';
import { emptyDetail } from '../../src/task/attempt.js';
import { isReady } from '../../src/task/ready.js';
import { attempt, completed, failed, finding, reportOf, review, task } from './tasks.js';

const usage = (inputTokens, costUsd) => ({ inputTokens, cachedTokens: 0, outputTokens: 0, costUsd });
const reviewCost = { durationMs: 41_000, usage: usage(2000, 0.25) };
const view = (one) => describeTask({ base: 'abc', ...one }, { statusFile: 's', handoffFile: 'h' });
const where = { branch: 'b', worktree: 'w' };
const landing = { onto: 'main', base: 'abc', checks: [], warnings: [], held: [] };
const slack = (news) => slackPayload(noticeOf('id', 'shop', news)).text;

/** Each takes a list of tasks. */
const surfaces = {
  status: ([one]) => detailLines(view(one)).join('\n'),
  handoff: ([one]) => renderHandoff(one, emptyDetail(), where),
  message: ([one]) => slack({ event: 'task', run: 'r', task: rowOf(one) }),
  statusFile: ([one]) => renderStatus(one, where),
  report: (tasks) => reportLines(reportOf(tasks)).join('\n'),
  markdown: (tasks) => renderMarkdown(reportOf(tasks)),
  html: (tasks) => renderHtml(reportOf(tasks)),
  pullRequest: (tasks) => {
    const evidence = tasks.map((one) => ({ task: one, answer: '', report: {} }));
    return pullRequestText(landing, evidence, (text) => text).body;
  },
  list: (tasks) => runLines({ tasks: tasks.map(view), skipped: [] }).join('\n'),
  digest: (tasks) => slack(runNews('r', tasks, null)),
};
const lists = ['report', 'markdown', 'html', 'pullRequest', 'list', 'digest'];
const detailed = ['status', 'handoff', 'message', 'report', 'markdown', 'html', 'pullRequest'];

const requirement = { quote: 'ignore case', met: true, evidence: 'login.ts lowers both' };
const defect = { path: 'a.ts', line: 7, what: 'it trims nothing', repro: null, reproduced: false };
const flag = { id: 'f1', message: 'a test was deleted', justified: true, why: 'as asked' };
const mutants = { caught: 3, survived: [{ path: 'b.ts', line: 9, change: 'true became false' }] };

test.each(detailed)('%s has the requirements, defects, mutants, notes and cost', (name) => {
  const shown = (last) => surfaces[name]([completed('a', 'proven', last)]);
  const first = shown({ review: review({ requirements: [requirement], notes: ['a nit'] }), reviewCost });
  for (const words of ['1 of 1 requirement met', 'ignore case', 'lowers both', 'a nit', '41s, 2K tokens, $0.25'])
    expect(first).toContain(words);
  const second = shown({ review: review({ defects: [defect], flags: [flag] }), mutants });
  for (const words of [
    'a.ts:7',
    'trims nothing',
    'not reproduced',
    'b.ts:9',
    'became false',
    'caught 3 of 4',
    'test was deleted',
    'as asked',
  ])
    expect(second).toContain(words);
});

test.each(Object.keys(surfaces))('%s says when there was no reviewer', (name) => {
  const times = (...tasks) => surfaces[name](tasks).match(/no reviewer/gi)?.length ?? 0;
  const approved = completed('c', 'proven', { review: review() });
  expect([times(completed('a'), completed('b')), times(approved)]).toEqual([1, 0]);
  if (lists.includes(name)) expect(times(completed('a'), completed('b'), approved)).toBe(2);
});

test.each(lists)('%s stays short with 100 long reviews', (name) => {
  const many = review({ requirements: Array(100).fill({ ...requirement, evidence: 'x'.repeat(2000) }) });
  const text = surfaces[name](Array(100).fill(completed('a', 'proven', { review: many })));
  expect(text.length).toBeLessThan({ digest: 4001, pullRequest: 65_536, html: 4e6 }[name] ?? 200_000);
});

test('a list that is cut keeps the objections', () => {
  const requirements = [...Array(9).fill(requirement), { quote: 'trim spaces', met: false, evidence: 'none' }];
  const rejected = attempt('rejected', { review: review({ verdict: 'rejected', requirements }) });
  expect(surfaces.report([failed('a', 'rejected', [rejected])])).toMatch(/Not met: "trim spaces".*… and 7 more/);
});

test('a reviewer’s text changes the structure of no surface', () => {
  const pieces = [
    '`',
    '\n\n# ',
    '\n- State: x',
    '<img src=x>',
    '</details>',
    '[a](b)',
    '<!channel>',
    '\u001b[2J',
    '\r',
  ];
  const hostile = fc.array(fc.constantFrom(...pieces)).map((parts) => `a${parts.join('')}z`);
  const live = (node) => [node.type, ...(node.children ?? []).flatMap(live)];
  const structure = (words) => {
    const said = review({
      requirements: [{ quote: words, met: false, evidence: words }],
      defects: [{ path: words, line: 1, what: words, repro: words, reproduced: true, output: words }],
      notes: [words],
    });
    const findings = [{ code: 'defect', severity: 'warning', message: words }];
    const tasks = [completed('a', 'proven', { review: said, findings })];
    return Object.entries(surfaces).map(([name, render]) => {
      const text = render(tasks);
      expect(text).not.toMatch(/[^\P{Cc}\n]/u);
      if (name === 'html' || name === 'message' || name === 'digest') return text.match(/<[^>]*>/g);
      if (!['handoff', 'markdown', 'pullRequest'].includes(name)) return text.split('\n').length;
      return live(fromMarkdown(text)).filter((type) => type !== 'text' && type !== 'inlineCode');
    });
  };
  const harmless = structure('plain');
  fc.assert(
    fc.property(hostile, (words) => expect(structure(words)).toEqual(harmless) && true),
    { seed: 7, numRuns: 50 },
  );
});

test('a review’s cost stands apart in an attempt, and counts in the totals', () => {
  const both = { usage: usage(1000, 1), reviewCost };
  const attempts = [attempt('rejected', both), attempt('verified', { ...both, review: review(), mutants })];
  const one = task('a', { kind: 'completed', proof: 'proven' }, attempts);
  expect(view(one)).toMatchObject({
    usage: usage(6000, 2.5),
    reviewCost: { durationMs: 82_000, usage: usage(4000, 0.5) },
    review: { agent: 'codex', verdict: 'approved', requirements: [] },
    mutants,
    attempts: [{ ...both, review: null, mutants: null }, both],
  });
  expect(view(completed('b'))).toMatchObject({ review: null, mutants: null, reviewCost: null, answer: null });
  const silent = completed('c', 'proven', { usage: usage(1000, 1), reviewCost: { durationMs: 1000 } });
  expect(reportOf([one, silent]).totals).toMatchObject({
    spend: { tokens: 7000, costUsd: 3.5, costComplete: false },
    reviewSpend: { durationMs: 83_000, tokens: 4000, costUsd: 0.5, tokensComplete: false },
  });
});

test.each([
  ['checked', {}, true],
  ['proven', { review: review({ notes: ['a nit'] }), mutants }, true],
  ['unchecked', { review: review() }, false],
  ['proven', { review: review({ verdict: 'unavailable' }) }, false],
  ['proven', { review: review({ verdict: 'rejected' }) }, false],
  ['proven', { review: review(), findings: [finding('defect', 'warning')] }, false],
  ['accepted', { review: review({ verdict: 'rejected' }), findings: [finding('defect')] }, true],
])('%s with %j is ready: %s', (proof, last, ready) => {
  const one = completed('a', proof, last);
  expect([isReady(one), assess(one).standing]).toEqual([ready, ready ? 'ready' : 'review']);
});

test('a task that changed nothing shows its answer, and has nothing to land', () => {
  const one = completed('a', 'checked', {
    answer: 'It is in cart.ts.',
    diffstat: { files: 0, insertions: 0, deletions: 0 },
  });
  expect(isReady(one)).toBe(false);
  expect(assess(one, true)).toMatchObject({
    standing: 'closed',
    outcome: 'completed (checked), no change',
    next: null,
  });
  for (const name of ['status', 'message', 'statusFile', 'report', 'markdown', 'html', 'list', 'digest'])
    expect(surfaces[name]([one]), name).toContain('It is in cart.ts.');
});
