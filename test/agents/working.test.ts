import { expect, test } from 'vitest';
import { jsonl, readStream } from './recorded.js';

/** Each line comes with whether a command is running after it. */
function expectWorking(agent, lines) {
  const after = (_, at) => {
    const events = readStream(agent, jsonl(lines.slice(0, at + 1).map(([line]) => line)));
    return events.findLast(({ kind }) => kind === 'working' || kind === 'end')?.running ?? false;
  };
  expect(lines.map(after)).toEqual(lines.map(([, running]) => running));
}

test('Codex works from the start of its first command to the end of its last, or of the turn', () => {
  const item = (step, id, type = 'command_execution') => ({ type: `item.${step}`, item: { id, type } });
  const lines = [
    [item('started', 'list', 'todo_list'), false],
    [item('started', 'a'), true],
    [item('started', 'b'), true],
    [item('completed', 'a'), true],
    ['not an event', true],
    [item('completed', 'b'), false],
    [item('started', 'c'), true],
    [{ type: 'turn.completed' }, false],
  ];
  expectWorking('codex', lines);
});

test('Claude Code works until every Bash call has its result', () => {
  const call = (id, name) => ({ type: 'assistant', message: { content: [{ type: 'tool_use', id, name }] } });
  const result = (id) => ({ type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: id }] } });
  const lines = [
    [call('r', 'Read'), false],
    [call('a', 'Bash'), true],
    [call('b', 'Bash'), true],
    [result('b'), true],
    [{ type: 'user', message: { content: 'text' } }, true],
    [result('a'), false],
    [call('c', 'Bash'), true],
    [{ type: 'result' }, false],
  ];
  expectWorking('claude', lines);
});
