import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { commandOf } from '../../shell/script.js';
import type { Sessions } from '../agent.js';
import type { AgentEvent } from '../event.js';
import type { Json } from '../json.js';
import { causeAmong, failureEvents } from '../transcript/limit.js';
import { type RecordReader, withoutInjectedBlocks } from '../transcript/session-file.js';
import { Calls } from './calls.js';
import { readRequest } from './request.js';
import { codexHome } from './settings.js';
import { codexCauses, commandEvent, usageEvents } from './stream.js';

const injected = /^\s*(?:# AGENTS\.md instructions|Warning: apply_patch was requested)/;
/** The editor extension puts the open tabs and the selection before the request. */
const editorContext = /^.*?## My request for Codex:/s;

export const codexSessions: Sessions = {
  home: codexHome,
  files: () => newestFirst(join(codexHome(), 'sessions')),
  async find(id) {
    for await (const file of this.files()) if (file.endsWith(`-${id}.jsonl`)) return file;
    return undefined;
  },
  reader: () => new Rollout(),
};

/** So a session that has just run is found in the first folder or two. */
async function* newestFirst(folder: string): AsyncIterable<string> {
  const names = await readdir(folder).catch(() => []);
  for (const name of names.sort().reverse()) {
    if (name.endsWith('.jsonl')) yield join(folder, name);
    else if (/^\d+$/.test(name)) yield* newestFirst(join(folder, name));
  }
}

/**
 * A rollout has each message twice: as an event, and as the model saw it. What the model saw as the user's
 * includes AGENTS.md and other text of Codex's own, so it counts only in a file that has no such events.
 */
class Rollout implements RecordReader {
  private readonly calls = new Calls();
  private opened = false;
  private hasUserEvents = false;
  /** What the model saw as the user's. Once it has answered, no event will come for these. */
  private shown: string[] = [];
  private lastSaid?: string;
  /** When the last of the used-up rate-limit windows ends. */
  private resetsAt?: number;

  read(record: Json, at: number): AgentEvent[] | undefined {
    const [type, payload] = [record.get('type'), record.at('payload')];
    if (type === 'session_meta') return this.session(payload);
    if (type === 'token_usage_record') return usageEvents(payload.at('thread_token_usage'));
    if (type === 'response_item') return this.modelItem(payload);
    if (type !== 'event_msg') return undefined;
    return this.event(payload.get('type') === 'item_completed' ? payload.at('item') : payload, at);
  }

  finish(): AgentEvent[] {
    return [...this.shownMessages(), ...this.calls.abandon()];
  }

  private session(meta: Json): AgentEvent[] | undefined {
    const id = meta.text('id');
    // A fork repeats its parent's record further down.
    if (this.opened || id === undefined) return undefined;
    this.opened = true;
    const subagent = meta.get('source', 'subagent') !== undefined || undefined;
    return [{ kind: 'session', id, cwd: meta.text('cwd'), subagent }];
  }

  private modelItem(item: Json): AgentEvent[] | undefined {
    const [type = '', role, id] = [item.text('type'), item.get('role'), item.text('call_id')];
    if (type === 'message' && role === 'assistant') return this.said(item.texts('content').join('\n'));
    if (type === 'message' && role === 'user') {
      const own = item.texts('content').filter((part) => !injected.test(part));
      if (!this.hasUserEvents) this.shown.push(own.map(withoutInjectedBlocks).join('\n'));
      return [];
    }
    if (id === undefined) return undefined;
    if (/^(?:function|custom_tool)_call_output$/.test(type)) return this.calls.answer(id, item.texts('output'));
    if (!/^(?:function|custom_tool|local_shell)_call$/.test(type)) return undefined;
    const input = item.get('arguments') ?? item.get('input') ?? item.get('action');
    return [...this.shownMessages(), ...this.calls.start(id, readRequest(item.text('name') ?? 'local_shell', input))];
  }

  /** The names in snake case are those of the versions before items. */
  private event(event: Json, at: number): AgentEvent[] | undefined {
    const id = event.text('call_id') ?? event.text('id') ?? '';
    const words = event.text('message') ?? event.text('text') ?? event.texts('content').join('\n');
    switch (event.get('type')) {
      case 'UserMessage':
      case 'user_message':
        [this.hasUserEvents, this.shown] = [true, []];
        return this.asked(words);
      case 'AgentMessage':
      case 'agent_message':
      case 'Plan':
        return this.said(words);
      case 'CommandExecution':
      case 'exec_command_end': {
        if (!Array.isArray(event.get('command'))) return undefined;
        const command = commandOf(event.texts('command'));
        this.calls.commandRecorded(id, command);
        return [commandEvent(command, event)];
      }
      case 'FileChange':
      case 'patch_apply_end':
        if (!event.get('changes')) return undefined;
        this.calls.patchRecorded(id);
        return [patchEvent(event)];
      case 'token_count': {
        const windows = ['primary', 'secondary'].map((name) => event.at('rate_limits', name));
        const ends = windows.map((window) => (window.sum('used_percent') >= 100 ? window.sum('resets_at') * 1000 : 0));
        this.resetsAt = Math.max(...ends) > at ? Math.max(...ends) : undefined;
        return usageEvents(event.at('info', 'total_token_usage'));
      }
      case 'task_complete': {
        const message = event.text('error', 'message');
        if (message === undefined) return [...this.finish(), { kind: 'end' }];
        const cause = causeAmong(codexCauses, `${message} ${JSON.stringify(event.get('error', 'codex_error_info'))}`);
        return [...this.finish(), ...failureEvents({ message, cause, at, resetsAt: this.resetsAt })];
      }
      case 'turn_aborted':
        return [...this.finish(), { kind: 'end', failure: 'the turn was interrupted' }];
      case 'error':
        return [{ kind: 'error', message: words }];
      default:
        return undefined;
    }
  }

  private said(text: string): AgentEvent[] {
    const events = this.shownMessages();
    if (text !== this.lastSaid) events.push({ kind: 'message', text });
    this.lastSaid = text;
    return events;
  }

  private shownMessages(): AgentEvent[] {
    return this.shown.splice(0).flatMap((message) => this.asked(message));
  }

  private asked(message: string): AgentEvent[] {
    this.lastSaid = undefined;
    const text = message.replace(editorContext, '').trim();
    return text ? [{ kind: 'user', text }] : [];
  }
}

function patchEvent(patch: Json): AgentEvent {
  const withNewName = (path: string): string[] => [path, ...patch.texts('changes', path, 'move_path')];
  const paths = Object.keys(patch.table('changes')).flatMap(withNewName);
  const applied = patch.get('success') ?? (patch.get('status') ?? 'completed') === 'completed';
  return applied ? { kind: 'edit', paths } : { kind: 'error', message: `A patch failed: ${paths.join(', ')}` };
}
