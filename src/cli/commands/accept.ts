import type { Command } from 'commander';
import { defineCommand, printRun, projectOptions, wholeNumber } from '../command.js';

export const acceptCommand: Command = defineCommand(
  'accept <task>',
  'overrule a rejection, or take another candidate',
  'swarm accept fix-login -m "That test was obsolete"',
)
  .option('-m, --why <text>', 'the reason, which is kept with the task; a verified candidate needs none')
  .option('--attempt <n>', 'take what this attempt left (default: the last)', wholeNumber)
  .option('--candidate <n>', 'take this candidate; a verified one keeps its own proof', wholeNumber)
  .action(async (task: string, { why, attempt, candidate }, command: Command) => {
    const { accept } = await import('../../commands/accept.js');
    await printRun(command, await accept({ ...projectOptions(command), task, why, attempt, candidate }));
  });
