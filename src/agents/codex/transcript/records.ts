import { z } from 'zod';
import { commandOf } from '../../../shell/script.js';
import type { AgentEvent } from '../../event.js';
import { failureEvents } from '../../transcript/limit.js';
import type { RecordReader } from '../../transcript/native-file.js';
import { byType, contentText, field, inside, maybe, type Rule, rule, textsOf } from '../../transcript/rules.js';
import { Calls } from './calls.js';
import { Dialogue } from './dialogue.js';
import { codexCause, codexUsage } from './outcome.js';
import { readRequest } from './request.js';

interface State {
  calls: Calls;
  dialogue: Dialogue;
  /** The time of the current record. */
  at: number;
  opened?: true;
  /** When the last of the used-up rate-limit windows ends. */
  resetsAt?: number;
}

export function rolloutReader(): RecordReader {
  const state: State = { calls: new Calls(), dialogue: new Dialogue(), at: 0 };
  return {
    read: (record, at) => rolloutLine(record, Object.assign(state, { at })),
    finish: () => leftOpen(state),
  };
}

function leftOpen({ dialogue, calls }: State): AgentEvent[] {
  return [...dialogue.flush(), ...calls.abandon()];
}

const optionalText = maybe(z.string());
const anything = z.unknown().optional();
const itemId = { id: optionalText, call_id: optionalText };

const session: Rule<State> = rule(z.object({ id: z.string(), cwd: optionalText, source: anything }), (meta, state) => {
  // A fork repeats its parent's record further down.
  if (state.opened) return undefined;
  state.opened = true;
  const subagent = field(meta.source, 'subagent') !== undefined;
  return [{ kind: 'session', id: meta.id, cwd: meta.cwd, ...(subagent && { subagent }) }];
});

const command: Rule<State> = rule(
  z.object({ ...itemId, command: z.array(z.string()), exit_code: maybe(z.number()), aggregated_output: contentText }),
  ({ id = '', call_id = id, exit_code = null, aggregated_output, ...item }, { calls }) => {
    const command = commandOf(item.command);
    calls.commandRecorded(call_id, command);
    return [{ kind: 'command', command, exitCode: exit_code, output: aggregated_output }];
  },
);

const changes = z.record(z.string(), z.object({ move_path: optionalText }));
const fileChange: Rule<State> = rule(
  z.object({ ...itemId, changes, status: optionalText, success: maybe(z.boolean()) }),
  ({ id = '', call_id = id, changes, status = 'completed', success = status === 'completed' }, { calls }) => {
    calls.patchRecorded(call_id);
    const paths = Object.entries(changes).flatMap(([path, { move_path }]) => (move_path ? [path, move_path] : [path]));
    return [success ? { kind: 'edit', paths } : { kind: 'error', message: `A patch failed: ${paths.join(', ')}` }];
  },
);

const words = z
  .object({ message: optionalText, text: optionalText, content: contentText })
  .transform(({ message, text, content }) => message ?? text ?? content);
const typed: Rule<State> = rule(words, (text, { dialogue }) => dialogue.typed(text));
const said: Rule<State> = rule(words, (text, { dialogue }) => dialogue.said(text));

const window = maybe(z.object({ used_percent: z.number(), resets_at: maybe(z.number()) }));
const tokens: Rule<State> = rule(
  z.object({
    info: maybe(z.object({ total_token_usage: codexUsage })),
    rate_limits: maybe(z.object({ primary: window, secondary: window })),
  }),
  ({ info, rate_limits = {} }, state) => {
    const ends = Object.values(rate_limits).map(
      (limit) => (limit && limit.used_percent >= 100 && limit.resets_at) || 0,
    );
    const last = Math.max(0, ...ends) * 1000;
    state.resetsAt = last > state.at ? last : undefined;
    return info ? [info.total_token_usage] : [];
  },
);

const turnEnd: Rule<State> = rule(
  z.object({ error: maybe(z.object({ message: z.string(), codex_error_info: anything })) }),
  ({ error }, state) => {
    if (!error) return [...leftOpen(state), { kind: 'end' }];
    const { message, codex_error_info: code } = error;
    const { at, resetsAt } = state;
    return [...leftOpen(state), ...failureEvents({ message, cause: codexCause(message, code), at, resetsAt })];
  },
);

const call: Rule<State> = rule(
  z.object({ call_id: z.string(), name: optionalText, arguments: anything, input: anything, action: anything }),
  ({ call_id, name = 'local_shell', ...given }, { calls, dialogue }) => [
    ...dialogue.flush(),
    ...calls.start(call_id, readRequest(name, given.arguments ?? given.input ?? given.action)),
  ],
);

const answer: Rule<State> = rule(
  z.object({ call_id: z.string(), output: anything }),
  ({ call_id, output }, { calls }) => calls.answer(call_id, textsOf(output)),
);

const responseItem = byType<State>({
  message: rule(z.object({ role: z.string(), content: anything }), ({ role, content }, { dialogue }) => {
    if (role === 'user') return dialogue.shownToModel(textsOf(content));
    return role === 'assistant' ? dialogue.said(textsOf(content).join('\n')) : undefined;
  }),
  function_call: call,
  custom_tool_call: call,
  local_shell_call: call,
  function_call_output: answer,
  custom_tool_call_output: answer,
});

const item = byType({
  UserMessage: typed,
  AgentMessage: said,
  Plan: said,
  CommandExecution: command,
  FileChange: fileChange,
});

const eventMessage = byType<State>({
  item_completed: inside('item', item),
  user_message: typed,
  agent_message: said,
  exec_command_end: command,
  patch_apply_end: fileChange,
  token_count: tokens,
  task_complete: turnEnd,
  turn_aborted: (_, state) => [...leftOpen(state), { kind: 'end', failure: 'the turn was interrupted' }],
  error: rule(words, (message) => [{ kind: 'error', message }]),
});

const rolloutLine = byType<State>({
  session_meta: inside('payload', session),
  response_item: inside('payload', responseItem),
  event_msg: inside('payload', eventMessage),
  token_usage_record: inside(
    'payload',
    rule(z.object({ thread_token_usage: codexUsage }), (record) => [record.thread_token_usage]),
  ),
});
