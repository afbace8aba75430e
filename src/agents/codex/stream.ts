import { unwrapCommand } from '../../shell/script.js';
import type { AgentEvent } from '../event.js';
import { Json } from '../json.js';
import { type Causes, causeAmong, failureEvents } from '../transcript/limit.js';
import { todosIn } from '../transcript/session-file.js';

/** The stream gives a failure no code, and the rollout gives a spent quota the code of a usage limit. */
export const codexCauses: Causes = [
  ['quota', /^quota exceeded|insufficient_quota|exceeded your current quota|out of credits|spend cap|status:? 402\b/i],
  ['usage', /hit your usage limit|usage[ _]limit[ _](?:reached|exceeded)|rate[ _]limit[ _](?:reached|exceeded)/i],
  ['usage', /status(?:_code")?:? ?429\b/],
  ['outage', /status(?:_code")?:? ?(?:408|5\d\d)\b|"(?:server_overloaded|internal_server_error)"/],
  ['outage', /^Selected model is at capacity|^We.re currently experiencing high demand|error sending request/],
  ['outage', /^(?:Connection failed|stream disconnected|Error while reading the server response|request timed out)/],
  ['refresh', /refresh token was already used|^Failed to refresh token/],
  ['login', /status(?:_code")?:? ?401\b|"unauthorized"|refresh token|(?:log|sign) in again/i],
];

/** Reads the lines of one `codex exec --json` run. */
export function codexStreamReader(): (line: string) => AgentEvent[] {
  const running = new Set<unknown>();
  return (line) => {
    const record = Json.parse(line);
    const [type, item] = [record.text('type'), record.at('item')];
    if (item.get('type') === 'todo_list') return [todosIn(item.list('items'), 'text')];
    if (item.get('type') !== 'command_execution')
      return type === 'item.completed' ? itemEvents(item) : turnEvents(record);
    if (type === 'item.started') running.add(item.get('id'));
    if (type === 'item.completed') running.delete(item.get('id'));
    const command = type === 'item.completed' && item.text('command');
    const ended = command ? [commandEvent(unwrapCommand(command), item)] : [];
    return [{ kind: 'working', running: running.size > 0 }, ...ended];
  };
}

function itemEvents(item: Json): AgentEvent[] {
  const [type, text] = [item.get('type'), item.text('text')];
  if (type === 'agent_message' && text !== undefined)
    return [{ kind: 'message', text, commentary: item.get('phase') === 'commentary' || undefined }];
  if (type === 'file_change' && item.get('status') === 'completed')
    return [{ kind: 'edit', paths: item.list('changes').flatMap((change) => change.text('path') ?? []) }];
  return type === 'error' ? [{ kind: 'error', message: item.text('message') ?? '' }] : [];
}

function turnEvents(record: Json): AgentEvent[] {
  const [type, id] = [record.get('type'), record.text('thread_id')];
  const message = record.text('error', 'message') ?? record.text('message') ?? 'the turn failed';
  if (type === 'thread.started' && id) return [{ kind: 'session', id }];
  if (type === 'turn.completed') return [...usageEvents(record.at('usage')), { kind: 'end' }];
  if (type === 'turn.failed') return failureEvents({ message, cause: causeAmong(codexCauses, message) });
  const why = /^Reconnecting\.\.\. \d+\/\d+ \((.*)\)$/s.exec(message)?.[1] ?? '';
  const outage = causeAmong(codexCauses, why) === 'outage' || undefined;
  return type === 'error' ? [{ kind: 'error', message, outage }] : [];
}

export function commandEvent(command: string, item: Json): AgentEvent {
  const output = item.texts('aggregated_output').join('\n');
  return { kind: 'command', command, exitCode: item.number('exit_code') ?? null, output };
}

export function usageEvents(usage: Json): AgentEvent[] {
  const [inputTokens, cachedTokens] = [usage.number('input_tokens'), usage.sum('cached_input_tokens')];
  if (inputTokens === undefined) return [];
  return [{ kind: 'usage', inputTokens, cachedTokens, outputTokens: usage.sum('output_tokens') }];
}
