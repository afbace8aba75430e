import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { defineCommand, type GlobalFlags, printResult, projectOptions } from '../command.js';
import { say } from '../terminal.js';

export const planCommand: Command = defineCommand(
  'plan <goal...>',
  'have an agent turn a goal, or a file that holds one, into task files',
  'swarm plan "Add discount codes to the cart"',
)
  .option('--out <dir>', "the folder to write to (default: the repository's tasks/)")
  .option('--agent <name>', "the agent that plans (default: the project's first)")
  .action(async (words: string[], flags, command: Command) => {
    const [{ plan }, { planLines }] = await Promise.all([import('../../commands/plan.js'), import('../plan-lines.js')]);
    const signal = stopSignal();
    const planned = await plan({ ...projectOptions(command), ...flags, goal: words.join(' '), signal }).catch(
      (error: unknown) => {
        if (!signal.aborted) throw error;
      },
    );
    if (!planned) return say('Stopped. No task was written.');
    await printResult(command, planned, () => planLines(planned, command.optsWithGlobals<GlobalFlags>().C));
    if (planned.tasks.length === 0) process.exitCode ??= 1;
  });
