import type { Command } from 'commander';
import { defineCommand, printRun, projectOptions } from '../command.js';

export const cancelCommand: Command = defineCommand(
  'cancel [tasks...]',
  'end tasks, and keep their work',
  'swarm cancel fix-login',
)
  .option('--all', 'every unsettled task')
  .action(async (tasks: string[], flags, command: Command) => {
    const { cancel } = await import('../../commands/cancel.js');
    await printRun(command, await cancel({ ...projectOptions(command), ...flags, tasks }));
  });
