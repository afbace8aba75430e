import type { Command } from 'commander';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const cleanCommand: Command = defineCommand(
  'clean [tasks...]',
  'remove leftover worktrees, and the branches and logs of landed tasks',
  'swarm clean --dry-run',
)
  .option('--force', 'also remove work that has not landed')
  .option('--dry-run', 'only say what would be removed')
  .action(async (tasks: string[], flags, command: Command) => {
    const { clean } = await import('../../commands/clean.js');
    await printResult(command, await clean({ ...projectOptions(command), ...flags, tasks }), ({ removed, kept }) => [
      ...removed.map(({ id, what }) => `${flags.dryRun ? 'Would remove' : 'Removed'} ${id}: ${what}`),
      ...kept.map(({ id, why }) => `Kept ${id}: ${why}`),
      ...(removed.length + kept.length === 0 ? ['Nothing to clean.'] : []),
    ]);
  });
