import type { Command } from 'commander';
import { concurrencyOption, defineCommand, printRun, projectOptions } from '../command.js';

export const retryCommand: Command = defineCommand(
  'retry [tasks...]',
  "answer a task, revise its result, or queue failed ones again (default: the latest run's)",
  'swarm retry fix-login -m "Keep the old signature"',
)
  .option('-m, --note <text>', 'the answer, the change to make, or a hint')
  .addOption(concurrencyOption())
  .option('--no-start', 'start no background worker')
  .action(async (tasks: string[], flags, command: Command) => {
    const { retry } = await import('../../commands/retry.js');
    await printRun(command, await retry({ ...projectOptions(command), ...flags, tasks }));
  });
