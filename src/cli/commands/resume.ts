import type { Command } from 'commander';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const resumeCommand: Command = defineCommand(
  'resume',
  'end a pause, and any hold for a limit, a quota or a login',
  'swarm resume',
)
  .option('--no-start', 'start no background worker')
  .action(async (flags, command: Command) => {
    const { resume } = await import('../../commands/resume.js');
    await printResult(command, await resume({ ...projectOptions(command), ...flags }), ({ lifted }) => [
      lifted.length > 0 ? `Resumed: ${lifted.join(', ')}` : 'Nothing was paused or held.',
    ]);
  });
