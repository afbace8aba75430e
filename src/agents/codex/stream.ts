import { z } from 'zod';
import { unwrapCommand } from '../../shell/script.js';
import type { AgentEvent } from '../event.js';
import { failureEvents } from '../transcript/limit.js';
import { byType, contentText, field, inside, maybe, parseJson, rule } from '../transcript/rules.js';
import { codexCause, codexUsage } from './transcript/outcome.js';

/** The events in one line of `codex exec --json`. */
export function codexStreamEvents(line: string): AgentEvent[] {
  return streamLine(parseJson(line), undefined) ?? [];
}

const withMessage = z.object({ message: z.string() });
const error = rule(withMessage, ({ message }) => [{ kind: 'error', message }]);

const todoList = rule(
  z.object({ items: z.array(z.object({ text: z.string(), completed: z.boolean() })) }),
  ({ items }) => [{ kind: 'todos', open: items.filter(({ completed }) => !completed).map(({ text }) => text) }],
);

const completedItem = byType({
  agent_message: rule(z.object({ text: z.string(), phase: maybe(z.string()) }), ({ text, phase }) => [
    { kind: 'message', text, ...(phase === 'commentary' && { commentary: true }) },
  ]),
  command_execution: rule(
    z.object({ command: z.string(), exit_code: maybe(z.number()), aggregated_output: contentText }),
    ({ command, exit_code = null, aggregated_output }) => [
      { kind: 'command', command: unwrapCommand(command), exitCode: exit_code, output: aggregated_output },
    ],
  ),
  file_change: rule(
    z.object({ changes: z.array(z.object({ path: z.string() })), status: z.literal('completed') }),
    ({ changes }) => [{ kind: 'edit', paths: changes.map(({ path }) => path) }],
  ),
  todo_list: todoList,
  error,
});

const openItem = inside('item', byType({ todo_list: todoList }));

const streamLine = byType({
  'thread.started': rule(z.object({ thread_id: z.string() }), ({ thread_id }) => [{ kind: 'session', id: thread_id }]),
  'item.started': openItem,
  'item.updated': openItem,
  'item.completed': inside('item', completedItem),
  'turn.completed': rule(z.object({ usage: maybe(codexUsage) }), ({ usage }) => [
    ...(usage ? [usage] : []),
    { kind: 'end' },
  ]),
  'turn.failed': rule(
    z.object({ error: withMessage.catch({ message: 'the turn failed' }) }),
    ({ error: { message } }) => failureEvents({ message, cause: codexCause(message), at: Date.now() }),
  ),
  error: rule(withMessage, ({ message }) => {
    const why = /^Reconnecting\.\.\. \d+\/\d+ \((.*)\)$/s.exec(message)?.[1];
    return [{ kind: 'error', message, ...(why && codexCause(why) === 'outage' && { outage: true }) }];
  }),
});

const codexCommand = z.object({
  type: z.enum(['item.started', 'item.completed']),
  item: z.object({ id: z.string(), type: z.literal('command_execution') }),
});

/** Says after each line of `codex exec --json` whether a command is running. */
export function codexWorking(): (line: string) => boolean {
  const running = new Set<string>();
  return (line) => {
    const json = parseJson(line);
    const command = codexCommand.safeParse(json).data;
    if (command?.type === 'item.started') running.add(command.item.id);
    if (command?.type === 'item.completed') running.delete(command.item.id);
    // A command that outlives the turn is never reported as completed.
    if (['turn.completed', 'turn.failed'].includes(String(field(json, 'type')))) running.clear();
    return running.size > 0;
  };
}
