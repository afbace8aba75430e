import type { Command } from 'commander';
import { defineCommand, printRun, projectOptions, wholeNumber } from '../command.js';

export const acceptCommand: Command = defineCommand(
  'accept <task>',
  'overrule a rejection; it is shown as accepted',
  'swarm accept fix-login -m "That test was obsolete"',
)
  .requiredOption('-m, --why <text>', 'the reason, which is kept with the task')
  .option('--attempt <n>', 'take what this attempt left (default: the last)', wholeNumber)
  .action(async (task: string, { why, attempt }, command: Command) => {
    const { accept } = await import('../../commands/accept.js');
    await printRun(command, await accept({ ...projectOptions(command), task, why, attempt }));
  });
