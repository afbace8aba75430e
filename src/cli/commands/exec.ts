import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { oneLine } from '../../report/markdown.js';
import { defineCommand, printResult, projectOptions } from '../command.js';
import { say } from '../terminal.js';

export const execCommand: Command = defineCommand(
  'exec <task> <handoff> <status>',
  'one judged attempt in the current worktree, without Redis',
  'swarm exec task.md out/handoff.md out/status.md',
).action(async (task: string, handoff: string, status: string, _flags, command: Command) => {
  const [{ exec }, lines] = await Promise.all([import('../../commands/exec.js'), import('../task-lines.js')]);
  const view = await exec({ ...projectOptions(command), task, handoff, status, signal: stopSignal() });
  for (const { cause } of view.tasks) if (cause) say(`✗ ${oneLine(cause, 1000)}`);
  await printResult(command, view, ({ tasks }) =>
    tasks.map((ended) => `${oneLine(ended.name)}: ${lines.stateOf(ended)}`),
  );
  if (view.tasks.some(({ state }) => state !== 'completed')) process.exitCode ??= 1;
});
