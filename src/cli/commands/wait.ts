import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { defineCommand, exitByOutcome, printRun, projectOptions } from '../command.js';

export const waitCommand: Command = defineCommand(
  'wait [tasks...]',
  'wait until tasks have settled; exit 1 if one failed',
  'swarm wait --json',
).action(async (tasks: string[], _flags, command: Command) => {
  const [{ wait }, { showProgress }] = await Promise.all([import('../../commands/wait.js'), import('../progress.js')]);
  const progress = await showProgress();
  const view = await wait({ ...projectOptions(command), ...progress, tasks, signal: stopSignal() }).finally(
    progress.close,
  );
  await printRun(command, view);
  exitByOutcome(view);
});
