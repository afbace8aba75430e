import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { slackPayload } from '../../src/publish/notices/destinations.js';
import { getsDigest, getsMessage, noticeOf, rowOf, runNews } from '../../src/publish/notices/notice.js';
import { attempt, completed, failed } from '../report/tasks.js';

afterEach(() => vi.unstubAllEnvs());

const about = (task) => noticeOf('id', 'shop', { event: 'task', run: 'r', task: rowOf(task) });

test('a task’s message has its proof, first risk, figures and next command', () => {
  expect(about(completed('login', 'proven', { risk: 'Untested on Windows.' })).text.split('\n')).toEqual([
    '✓ login completed (proven): Do login',
    'Proof: a check fails without the change and passes with it',
    'Risk: Untested on Windows.',
    'Review: no reviewer read this result',
    '2 files +10 -3 · 1 attempt · 2m 30s',
    'Branch: swarm/20260301-login-ab12',
    'Next: swarm land 20260301-login-ab12',
  ]);
});

test('a question stands first in a digest, with the command that answers it', () => {
  const asks = failed('prices', 'question', [attempt('question', { questions: ['Cents?', 'Which currency?'] })]);
  const lines = [
    'Waiting for you: ✗ prices failed (question)',
    'Question: Cents?',
    'Question: Which currency?',
    'Next: swarm retry 20260301-prices-ab12 -m "your answer"',
  ];
  expect(about(asks).text.split('\n')).toEqual(lines);
  const digest = noticeOf('id', 'shop', runNews('r', [completed('a'), failed('b'), asks], null));
  expect(digest.text.split('\n').slice(1, 5)).toEqual(lines);
});

test('a webhook’s URL is hidden, whatever it looks like and wherever the text is clipped', () => {
  vi.stubEnv('SWARM_WEBHOOK_URL', 'https://hooks.example/plain/words');
  const notice = about(completed('a', 'proven', { risk: `${'x '.repeat(235)}https://hooks.example/plain/words` }));
  expect(JSON.stringify(notice)).not.toContain('hooks.example');
});

test('a digest of any size fits Slack whole, with its failures first and its ending intact', () => {
  const name = fc.string({
    unit: fc.constantFrom('a', '<', '&', '\n', '😀'),
    minLength: 1,
    maxLength: 60,
    size: 'max',
  });
  const landing = {
    branch: 'swarm/land-1',
    landed: ['x'],
    held: [{ id: 'y', message: 'a conflicts' }],
    command: 'git merge',
    error: null,
  };
  const fits = fc.property(name, fc.integer({ min: 1, max: 300 }), (words, size) => {
    const tasks = [...Array(size).fill(completed(words)), failed('last', 'cancelled')];
    const { text } = slackPayload(noticeOf('id', 'shop', runNews('r', tasks, landing)));
    const lines = text.split('\n');
    const shown = lines.filter((line) => line.startsWith('✓')).length;
    expect(text.length).toBeLessThanOrEqual(4000);
    expect(text).not.toMatch(/[<>]/);
    expect(lines[1]).toMatch(/^✗ last/);
    expect(shown + Number(/^… and (\d+) more$/m.exec(text)?.[1] ?? 0)).toBe(size);
    expect(text).toMatch(/swarm\/land-1\nHeld y: a conflicts\nTake it: git merge\n.*\nNext: swarm report$/);
  });
  fc.assert(fits, { seed: 3, numRuns: 20 });
});

test('a long message is cut between escapes', () => {
  expect(slackPayload({ text: `a${'&'.repeat(2000)}` }).text).toMatch(/^a(?:&amp;){799}…$/);
});

test.each([
  ['each', [true, true, false, true]],
  ['failures', [false, true, false, true]],
  ['digest', [false, false, true, true]],
])('notify: %s chooses among a success, a failure, and digests of one and of two', (notify, sent) => {
  const messages = [completed('a'), failed('b')].map((task) => getsMessage(task, notify));
  expect([...messages, ...[1, 2].map((size) => getsDigest(size, { notify, land: false }))]).toEqual(sent);
});
