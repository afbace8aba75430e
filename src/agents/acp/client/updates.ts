import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { AgentEvent } from '../../event.js';
import { Json } from '../../json.js';
import { todosIn } from '../../transcript/session-file.js';

const longestText = 1024 * 1024;

interface Updates {
  read(update: SessionUpdate): AgentEvent[];
  isRunning(): boolean;
  /** What is under way when the turn ends. */
  rest(): AgentEvent[];
}

/** Turns a session's updates into events. A message is held until it is whole, since half a secret would escape redaction. */
export function readUpdates(): Updates {
  const calls = new Map<string, ToolCallUpdate>();
  let said = '';
  let messageId: unknown;
  const message = (): AgentEvent[] => {
    const text = tail(said);
    said = '';
    return text.trim() ? [{ kind: 'message', text }] : [];
  };
  const running = (): ToolCallUpdate[] => [...calls.values()].filter(({ kind }) => kind === 'execute');

  function read(update: SessionUpdate): AgentEvent[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk': {
        // Gemini CLI starts a message again after a broken stream.
        if (update._meta?.reset) said = '';
        const earlier = update.messageId === messageId ? [] : message();
        messageId = update.messageId;
        if (update.content.type === 'text') said += update.content.text;
        if (said.length > 2 * longestText) said = tail(said);
        return earlier;
      }
      case 'agent_thought_chunk': {
        // This is how Gemini CLI says that it is trying again.
        const why = /^\[Retry \d+\/\d+\] (.*)/s.exec(new Json(update.content).text('text') ?? '')?.[1];
        return why ? [{ kind: 'error', message: why, outage: true }] : [];
      }
      case 'plan':
        return [todosIn(new Json(update.entries).list(), 'content')];
      case 'tool_call':
      case 'tool_call_update': {
        const { toolCallId } = update;
        const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
        const call: ToolCallUpdate = { toolCallId, ...calls.get(toolCallId), ...Object.fromEntries(given) };
        const isOver = call.status === 'completed' || call.status === 'failed';
        const before = calls.has(toolCallId) ? [] : message();
        calls.set(toolCallId, call);
        if (isOver) calls.delete(toolCallId);
        return [...before, ...(isOver ? toolEvents(call) : [])];
      }
      default:
        return [];
    }
  }
  return { read, isRunning: () => running().length > 0, rest: () => [...running().flatMap(toolEvents), ...message()] };
}

/** Only whole lines are dropped, for the same reason that a message is held. */
function tail(text: string): string {
  return text.length > longestText ? text.slice(-longestText).replace(/.*/, '') : text;
}

function toolEvents(call: ToolCallUpdate): AgentEvent[] {
  const [{ kind, status, title, content, locations }, raw] = [call, new Json(call)];
  const texts = raw.list('content').flatMap((part) => part.texts('content'));
  const output = tail(texts.join('\n'));
  const command = raw.text('rawInput', 'command') ?? title;
  // The protocol has no exit code, and `completed` says nothing of one. This is where OpenCode adds it.
  const exitCode = raw.number('rawOutput', 'metadata', 'exit') ?? null;
  if (kind === 'execute' && command) return [{ kind: 'command', command, exitCode, output }];
  if (status === 'failed') return [{ kind: 'error', message: output || `${title ?? 'a tool'} failed` }];
  const changed = (content ?? []).flatMap((part) => (part.type === 'diff' ? part : []));
  const paths = [...new Set((changed.length > 0 ? changed : (locations ?? [])).map(({ path }) => path))];
  if (paths.length === 0) return [];
  if (kind === 'read') return [{ kind: 'read', paths }];
  return kind === 'edit' || kind === 'delete' || kind === 'move' ? [{ kind: 'edit', paths }] : [];
}
