import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRequest } from '../../src/agents/codex/request.js';
import { codexSessions } from '../../src/agents/codex/rollout.js';
import { commandOf, unwrapCommand } from '../../src/shell/script.js';
import { fixtureText, jsonl, only, readSession, readStream, readText, runs, scratchHome, texts } from './recorded.js';

const item = (payload) => ({ type: 'response_item', payload });
const call = (call_id, name, args) => item({ type: 'function_call', call_id, name, arguments: JSON.stringify(args) });
const script = (call_id, input) => item({ type: 'custom_tool_call', call_id, name: 'exec', input });
const answer = (call_id, ...parts) =>
  item({ type: 'function_call_output', call_id, output: parts.map((text) => ({ text })) });
const printed = (exit_code) => JSON.stringify({ wall_time_seconds: 0, exit_code, output: '' });
const rollout = (...records) => readText('codex', jsonl(records));
const without = (name, pattern) =>
  fixtureText(name)
    .split('\n')
    .filter((line) => !pattern.test(line))
    .join('\n');

test('code mode: every command once, including those that the stream leaves out', async () => {
  const streamed = [
    ['cat README.md', 0],
    ['sh test.sh', 1],
    ['sh test.sh', 0],
    [`echo "it's quick"`, 0],
    ['sleep 1; echo slow; exit 3', 3],
  ];
  expect(runs(readStream('codex-code-mode'))).toEqual(streamed);
  expect(runs(await readSession('codex-code-mode'))).toEqual([
    ...streamed.toSpliced(3, 0, ['git add -A', 128]),
    ['echo "permission denied"; exit 1', 1],
    ['touch /etc/blocked', null],
  ]);
});

test('direct tools: parallel and slow commands keep their own results', async () => {
  expect(runs(await readSession('codex-classic')).slice(3)).toEqual([
    ['git add -A', 128],
    [`echo "it's quick"`, 0],
    ['sleep 1; echo slow; exit 3', 3],
    ['sleep 2; echo late; exit 4', 4],
    ['sleep 3', 0],
  ]);
});

test('without items, the raw calls give the same edits, commands and prompts', async () => {
  const events = await readText('codex', without('codex-code-mode', /item_completed/));
  expect(only('edit', events)).toEqual([{ kind: 'edit', paths: ['cart.js'] }]);
  expect(runs(events).sort()).toEqual(runs(await readSession('codex-code-mode')).sort());
  expect(texts('user', events)).toEqual(['Make the cart total 2.', 'Keep the export name.']);
});

test('a slow command ends with the poll that sees it exit', async () => {
  const events = await rollout(
    call('a', 'exec_command', { cmd: 'npm test' }),
    answer('a', 'Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\nProcess exited with code 0\n'),
    call('b', 'write_stdin', { session_id: 7 }),
    answer('b', 'Wall time: 1 seconds\nProcess exited with code 1\nOutput:\n2 failing'),
  );
  expect(events).toEqual([
    { kind: 'command', command: 'npm test', exitCode: 1, output: 'Process exited with code 0\n2 failing' },
  ]);
});

test.each([
  ['one result for two commands', 'if (x) tools.exec_command({cmd: "lint"}); tools.exec_command({cmd: "npm test"})'],
  ['a result that may be a poll’s', 'tools.write_stdin({session_id: 1}); if (x) tools.exec_command({cmd: "npm test"})'],
])('gives no exit code to a script’s command from %s', async (_, source) => {
  const events = await rollout(script('a', source), answer('a', 'Script completed', printed(1)));
  expect(runs(events).at(-1)).toEqual(['npm test', null]);
});

test('code in a patch or a comment is no command', async () => {
  const patch = '*** Begin Patch\n*** Add File: a.js\n+tools.exec_command({cmd: "rm x"})\n*** End Patch';
  const source = `// tools.exec_command({cmd: "ls"})\nawait tools.apply_patch(${JSON.stringify(patch)})`;
  expect(await rollout(script('a', source), answer('a', 'Script completed'))).toEqual([
    { kind: 'edit', paths: ['a.js'] },
  ]);
});

test('a script’s strings are read as JavaScript reads them, and computed ones not at all', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (first, second) => {
    const cmd = `${first}\n${second}`;
    expect(readRequest('exec', `exec_command(${JSON.stringify({ cmd })})`).commands).toEqual([cmd]);
  });
  fc.assert(property, { seed: 4 });
  expect(readRequest('exec', `exec_command({cmd}); f({cmd: "a" + b}); f({cmd: \`\${c}\`})`).commands).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('the shell wrapper comes off any command, and off nothing else', () => {
  const property = fc.property(fc.string({ minLength: 1 }), (command) => {
    expect(unwrapCommand(`/bin/zsh -lc ${commandOf([command])}`)).toBe(command);
  });
  fc.assert(property, { seed: 4 });
  expect(commandOf(['python', '-c', 'print(1)'])).toBe("python -c 'print(1)'");
  expect(unwrapCommand('sh build.sh -c release')).toBe('sh build.sh -c release');
});

test('the task is the request, not the editor’s context before it', async () => {
  const message = '# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nFix it\n';
  expect(texts('user', await rollout({ type: 'event_msg', payload: { type: 'user_message', message } }))).toEqual([
    'Fix it',
  ]);
});

test('usage is the thread’s total, not a sum of totals', async () => {
  const usage = { kind: 'usage', inputTokens: 1000, cachedTokens: 400, outputTokens: 200 };
  expect(only('usage', readStream('codex-code-mode'))).toEqual([usage]);
  expect(only('usage', await readSession('codex-code-mode')).at(-1).inputTokens).toBe(1100);
});

test('only a failed turn can be a limit', () => {
  const text = 'exceeded retry limit, last status: 429 Too Many Requests';
  const limits = (...records) => only('limit', readStream('codex', jsonl(records)));
  const said = { type: 'item.completed', item: { type: 'agent_message', text } };
  expect(limits(said, { type: 'error', message: text }, { type: 'turn.completed' })).toEqual([]);
  expect(limits(said, { type: 'turn.failed', error: { message: 'the turn went wrong' } })).toEqual([]);
  expect(limits({ type: 'turn.failed', error: { message: text } })).toEqual([
    { kind: 'limit', cause: 'usage', message: text },
  ]);
});

test('finds a rollout by its whole id, on any day', async () => {
  const home = scratchHome('CODEX_HOME');
  expect(await codexSessions.find('abc')).toBeUndefined();
  for (const day of ['2025/01/02', '2026/12/31']) mkdirSync(join(home, 'sessions', day), { recursive: true });
  const file = join(home, 'sessions/2025/01/02/rollout-2025-01-02T00-00-00-abc.jsonl');
  writeFileSync(file, '');
  expect(await codexSessions.find('abc')).toBe(file);
  expect(await codexSessions.find('bc')).toBeUndefined();
});
