import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeSessions, projectFolder } from '../../src/agents/claude/session.js';
import { fixtureText, jsonl, only, readSession, readStream, readText, runs, scratchHome, texts } from './recorded.js';

const user = (content, more = {}) => ({ type: 'user', message: { content }, ...more });
const says = (text, more = {}) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] }, ...more });
const session = (...records) => readText('claude', jsonl(records));
const stream = (...records) => readStream('claude', jsonl(records));

test('parallel results are paired by id, and a command that did not end has no exit code', async () => {
  for (const events of [await readSession('claude-work'), readStream('claude-work')]) {
    expect(runs(events).slice(2, 7)).toEqual([
      [`echo "it's quick"`, 0],
      ['grep absent cart.js', null],
      ['sleep 1; ls absent', 2],
      ['sleep 1', null],
      ['sleep 3', null],
    ]);
  }
});

test('a denial is reported once, and is neither a command nor an edit', async () => {
  for (const events of [await readSession('claude-denied'), readStream('claude-denied')]) {
    expect(events.filter(({ kind }) => ['denied', 'command', 'edit', 'limit'].includes(kind))).toEqual([
      { kind: 'denied', tool: 'Bash', input: 'sh test.sh' },
      { kind: 'denied', tool: 'Write', input: '/home/dev/shop/a.txt' },
    ]);
  }
  expect(only('denied', readStream('claude-1.0'))).toMatchObject([{ tool: 'Write' }]);
});

test('a message’s usage counts once however many blocks it has, with cached tokens as input', async () => {
  const total = { kind: 'usage', inputTokens: 13_500, cachedTokens: 300, outputTokens: 650 };
  expect(only('usage', readStream('claude-work')).at(-1)).toEqual({ ...total, costUsd: 0.06606 });
  const beforeTotal = fixtureText('claude-work').split('{"type":"cost-state"')[0];
  expect(only('usage', await readText('claude', beforeTotal)).at(-1)).toEqual(total);
});

test('the last result is the answer, even if it is empty', () => {
  const result = (text) => ({ type: 'result', subtype: 'success', result: text });
  expect(texts('message', stream(says('One.'), result('One.'), result('Two.')))).toEqual(['One.', 'Two.']);
  expect(texts('message', stream(says('I will look.'), result(''))).at(-1)).toBe('');
});

test('a failed run whose prose speaks of limits has hit none', () => {
  const prose = 'Rate limit reached is what the server says';
  const events = stream(says(prose), { type: 'result', subtype: 'error_max_turns', is_error: true, result: prose });
  expect(only('limit', events)).toEqual([]);
  expect(events.at(-1)).toEqual({ kind: 'end', failure: 'error_max_turns' });
});

test('a limit that the session went on from is over', async () => {
  const refusal = says('Claude AI usage limit reached|1749924000', { isApiErrorMessage: true });
  expect(only('limit', await session(refusal))).toMatchObject([{ cause: 'usage', resetsAt: 1749924000000 }]);
  expect(only('limit', await session(refusal, user('Go on'), says('Done.')))).toEqual([]);
});

test('leaves out sidechains and the CLI’s own text, and keeps what was typed', async () => {
  const events = await session(
    user('Search the repository', { isSidechain: true }),
    says('Found it.', { isSidechain: true }),
    user('<command-name>/model</command-name><command-args>opus</command-args>'),
    user('<local-command-stdout>Set</local-command-stdout>'),
    user([
      { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
      { type: 'text', text: '<div>Hi</div> is off centre' },
    ]),
    user('[Request interrupted by user for tool use]'),
    user('A job ended', { origin: { kind: 'task-notification' } }),
    user('Use flex\n<system-reminder>\nBe brief\n</system-reminder>'),
    { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'And grid' } },
    { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'task-notification', prompt: 'Done' } },
    user('<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>12</command-args>'),
    user('The command’s own prompt', { isMeta: true }),
    says('Fixed.'),
  );
  expect(texts('user', events)).toEqual(['<div>Hi</div> is off centre', 'Use flex', 'And grid', '/fix 12']);
  expect(texts('message', events)).toEqual(['Fixed.']);
});

test('finds a session in whichever project folder has it', async () => {
  const home = scratchHome('CLAUDE_CONFIG_DIR');
  const folder = projectFolder(home, '/my_wt.v1 (x)/店😀');
  expect(folder).toBe(join(home, 'projects/-my-wt-v1--x-----'));
  expect(await claudeSessions.find('abc')).toBeUndefined();
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'abc.jsonl'), '');
  expect(await claudeSessions.find('abc')).toBe(join(folder, 'abc.jsonl'));
});
