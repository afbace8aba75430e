import { z } from 'zod';
import { field, parseJson } from './transcript/rules.js';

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

const claudeMessage = z.object({ message: z.object({ content: z.array(z.unknown()) }) });

/** Says after each line of Claude Code's `stream-json` whether a command is running. */
export function claudeWorking(): (line: string) => boolean {
  const running = new Set<unknown>();
  return (line) => {
    const json = parseJson(line);
    for (const block of claudeMessage.safeParse(json).data?.message.content ?? []) {
      if (field(block, 'type') === 'tool_use' && field(block, 'name') === 'Bash') running.add(field(block, 'id'));
      if (field(block, 'type') === 'tool_result') running.delete(field(block, 'tool_use_id'));
    }
    if (field(json, 'type') === 'result') running.clear();
    return running.size > 0;
  };
}
