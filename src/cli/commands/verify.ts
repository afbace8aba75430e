import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { defineCommand, exitByOutcome, printRun, projectOptions } from '../command.js';

export const verifyCommand: Command = defineCommand(
  'verify <task>',
  'judge a settled task again, with no agent',
  'swarm verify fix-login --check "npm test"',
)
  .option('--check <command>', 'also run this check, this once; may be repeated', (run: string, all: string[] = []) => [
    ...all,
    run,
  ])
  .action(async (task: string, flags, command: Command) => {
    const { verify } = await import('../../commands/verify.js');
    const view = await verify({ ...projectOptions(command), task, checks: flags.check, signal: stopSignal() });
    await printRun(command, view);
    exitByOutcome(view);
  });
