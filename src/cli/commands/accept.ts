import type { Command } from 'commander';
import { defineCommand, printRun, projectOptions } from '../command.js';

export const acceptCommand: Command = defineCommand(
  'accept <task>',
  'overrule a rejection; it is shown as accepted',
  'swarm accept fix-login -m "That test was obsolete"',
)
  .requiredOption('-m, --why <text>', 'the reason, which is kept with the task')
  .action(async (task: string, { why }, command: Command) => {
    const { accept } = await import('../../commands/accept.js');
    await printRun(command, await accept({ ...projectOptions(command), task, why }));
  });
