import type { Command } from 'commander';
import type { RunView, TaskView } from '../publish/views.js';
import { printResult } from './command.js';

export function printRun(command: Command, view: RunView): Promise<void> {
  return printResult(command, view, async () => [
    ...(await import('./task-lines.js')).runLines(view),
    ...(view.landing ? (await import('../publish/notices/digest.js')).landingLines(view.landing) : []),
  ]);
}

/** For the commands that see tasks to their end: exit 3 if an agent, its login or its quota is missing, else 1 unless all completed. */
export function exitByOutcome({ tasks }: RunView): void {
  const lacksAgent = ({ waiting, reason, attempts }: TaskView): boolean =>
    waiting?.on === 'login' ||
    waiting?.on === 'quota' ||
    (reason === 'agent_failed' && attempts.at(-1)?.outcome === 'agent_unavailable');
  if (tasks.some(lacksAgent)) process.exitCode ??= 3;
  if (tasks.some(({ state }) => state !== 'completed')) process.exitCode ??= 1;
}
