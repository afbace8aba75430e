import type { Command } from 'commander';
import { concurrencyOption, defineCommand, printRun, projectOptions } from '../command.js';

export const retryCommand: Command = defineCommand(
  'retry [tasks...]',
  "queue failed tasks again (default: the latest run's)",
  'swarm retry fix-login -m "Keep the old signature"',
)
  .option('-m, --note <text>', 'tell the agent something')
  .addOption(concurrencyOption())
  .option('--no-start', 'start no background worker')
  .action(async (tasks: string[], flags, command: Command) => {
    const { retry } = await import('../../commands/retry.js');
    await printRun(command, await retry({ ...projectOptions(command), ...flags, tasks }));
  });
