import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { assess, withHold } from '../../src/report/assessment.js';
import { revealBidi } from '../../src/report/bidi.js';
import { plain } from '../../src/report/markdown.js';
import { renderHtml } from '../../src/report/report-html.js';
import { renderMarkdown } from '../../src/report/report-markdown.js';
import { describeEffort, describeOutcomes } from '../../src/report/totals.js';
import { projectLabel } from '../../src/report/wording.js';
import { attempt, completed, failed, finding, reportOf, task } from './tasks.js';

test('what needs a decision comes first, each with its note and next command', () => {
  const { tasks, totals } = reportOf([
    completed('landed', 'proven', {}, { cleaned: 'landed' }),
    completed('dropped', 'checked', {}, { cleaned: 'dropped' }),
    completed('replaced', 'checked', {}, { supersededBy: 'other' }),
    task('napping', { kind: 'queued', waiting: { on: 'usage', why: 'a usage limit' } }),
    completed('good', 'proven', { risk: 'Untested on Windows.' }),
    completed('warned', 'checked', { risk: 'Some.', findings: [finding('flaky', 'warning')] }),
    completed('bare', 'unchecked'),
    failed('follower', 'blocked'),
    failed('late', 'deadline'),
    failed('liar', 'rejected', [attempt('rejected')]),
    task('held', { kind: 'queued', waiting: { on: 'login', why: 'codex is logged out' } }),
  ]);
  expect(tasks.map(({ name, standing, note, next }) => [name, standing, note?.text, next])).toEqual([
    ['held', 'stuck', 'codex is logged out', 'swarm resume'],
    ['late', 'failed', 'it was deadline', 'swarm retry 20260301-late-ab12'],
    ['liar', 'failed', 'it was rejected', 'swarm logs 20260301-liar-ab12'],
    ['follower', 'failed', 'it was blocked', 'swarm status 20260301-follower-ab12'],
    ['warned', 'review', 'flaky: about flaky', 'swarm diff 20260301-warned-ab12'],
    ['bare', 'review', undefined, 'swarm diff 20260301-bare-ab12'],
    ['good', 'ready', 'Untested on Windows.', 'swarm land 20260301-good-ab12'],
    ['napping', 'working', 'a usage limit', null],
    ['landed', 'closed', undefined, null],
    ['dropped', 'closed', undefined, null],
    ['replaced', 'closed', undefined, null],
  ]);
  expect(totals.needDecision).toBe(7);
  expect(describeOutcomes(totals)).toBe(
    '11 tasks: 6 completed (2 proven, 3 checked, 1 unchecked), 3 failed, 2 queued; 1 landed',
  );
});

test('a false claim is a "done" that the evidence refuted, and that nobody accepted', () => {
  const rejected = (...codes) => attempt('rejected', { findings: codes.map((code) => finding(code)) });
  const attempts = [
    rejected('gave_up', 'check_failed'),
    rejected('no_report'),
    attempt('crashed'),
    rejected('no_change'),
  ];
  expect(assess(failed('a', 'rejected', attempts)).falseClaims).toBe(1);
  expect(assess(task('a', { kind: 'completed', proof: 'accepted' }, attempts)).falseClaims).toBe(0);
});

test('a sum that leaves out an attempt says so, and money shows only where it is known', () => {
  const tokens = { inputTokens: 1000, cachedTokens: 0, outputTokens: 500 };
  const priced = completed('priced', 'proven', { usage: { ...tokens, costUsd: 1.5 } });
  const unpriced = completed('unpriced', 'proven', { usage: tokens });
  const ending = (...tasks) => describeEffort(reportOf(tasks).totals).split(' · ').at(-1);
  expect(ending(priced, failed('early', 'setup_failed', [attempt('setup_failed')]))).toBe('1.5K tokens, $1.50');
  expect(ending(unpriced)).toBe('1.5K tokens');
  expect(ending(priced, unpriced)).toBe('3K tokens, at least $1.50');
  expect(ending(priced, completed('silent'))).toBe('at least 1.5K tokens, at least $1.50');
  expect(ending(completed('silent'))).toBe('2 files +10 -3');
});

test('no name, title or risk changes the structure of the Markdown or of the page', () => {
  const pieces = [
    '`',
    '``',
    '\n\n# ',
    '<script>',
    '</bdi>',
    '"',
    '|',
    '\\',
    '**',
    '[a](b)',
    '![',
    'https://a.example',
    ' ',
  ];
  const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join(''));
  const types = (node) => [node.type, ...(node.children ?? []).flatMap(types)];
  const structure = (words) => {
    const report = reportOf([completed(words, 'proven', { risk: words })]);
    const tree = fromMarkdown(renderMarkdown(report), { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
    return [types(tree), renderHtml(report).match(/<[^>]*>/g)];
  };
  const harmless = structure('plain');
  fc.assert(
    fc.property(hostile, (words) => expect(structure(words)).toEqual(harmless) && true),
    { seed: 7 },
  );
});

test.each([
  [{}, 'held', 'swarm land --fix'],
  [{ onto: 'release' }, 'held', 'swarm land --fix --onto release'],
  [{ obstacle: 'stranded' }, 'held', 'swarm drop one'],
  [{ fix: { id: 'two', state: 'failed' } }, 'held', 'swarm retry two'],
  [{ fix: { id: 'two', state: 'running' } }, 'working', 'swarm wait two'],
])('a hold with %j leaves a task %s, and leads to %s', (more, standing, next) => {
  const hold = { message: 'it conflicts', obstacle: 'fixable', ...more };
  const held = withHold(assess(completed('one')), 'one', hold);
  expect(held).toMatchObject({ standing, next, needsDecision: standing === 'held' });
  expect(withHold(assess(completed('one'), true), 'one', hold)).toMatchObject({ standing: 'closed', next: null });
});

test('a land branch that waits is named with its command', () => {
  const waiting = { branch: 'swarm/land/1', onto: 'main', tasks: ['a'], command: 'git merge it', pullRequest: null };
  const report = { ...reportOf([completed('a')]), landBranches: [waiting] };
  for (const render of [renderMarkdown, renderHtml]) expect(render(report)).toMatch(/land\/1 waits.*git merge it/);
});

test('bidi controls are dropped or shown, and right-to-left text stays', () => {
  expect(plain('a\u202A\u202B\u202C\u202D\u202E\u2066\u2067\u2068\u2069b שלום')).toBe('ab שלום');
  expect(JSON.parse(revealBidi(JSON.stringify('\\\u202Eb\u2066')))).toBe('\\<U+202E>b<U+2066>');
});

test('a project loses its clone hash only where that leaves it distinct', () => {
  const projects = ['shop-383428c512c4', 'api-383428c512c4', 'api-0123456789ab', 'named'];
  expect(projects.map((name) => projectLabel(name, projects))).toEqual(['shop', ...projects.slice(1)]);
});
