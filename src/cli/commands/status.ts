import type { Command } from 'commander';
import { plain } from '../../report/markdown.js';
import { describeHold } from '../../task/hold.js';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const statusCommand: Command = defineCommand(
  'status [tasks...]',
  'show how tasks stand',
  'swarm status fix-login',
).action(async (tasks: string[], _flags, command: Command) => {
  const { status } = await import('../../commands/status.js');
  await printResult(command, await status({ ...projectOptions(command), tasks }), async (view) => {
    const { detailLines, runLines, waitLine } = await import('../task-lines.js');
    const waiting = view.tasks.some(({ state }) => state === 'queued' || state === 'running');
    const workers = view.workers.map(
      ({ host, pid, concurrency }) => `Worker: ${plain(host)}, process ${pid}, ${concurrency} at once`,
    );
    const nobody = waiting && workers.length === 0 ? ['No worker is running. Start one with: swarm worker'] : [];
    const holds = view.holds.map((hold) =>
      waitLine({ why: describeHold(hold.agent, hold), until: hold.until ?? undefined }),
    );
    const paused = view.paused ? ['The queue is paused. Go on with: swarm resume'] : [];
    return [
      ...(tasks.length > 0 ? view.tasks.flatMap(detailLines) : runLines(view)),
      ...paused,
      ...holds,
      ...workers,
      ...nobody,
    ];
  });
});
