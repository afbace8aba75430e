import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { concurrencyOption, defineCommand, exitByOutcome, printRun, projectOptions } from '../command.js';
import { tellIfUnattended } from '../errors.js';
import { say } from '../terminal.js';

export const runCommand: Command = defineCommand(
  'run <files...>',
  'submit task files or GitHub issues, and work in the foreground until they have settled',
  'swarm run tasks/*.md -j 2',
)
  .addOption(concurrencyOption())
  .option('--force', 'queue a file even if it was submitted before')
  .option('--until <time>', 'end what has not finished by then, as in 07:00 or 6h')
  .option('--budget <amount>', 'for the whole run, as in 20usd or 5M (tokens)')
  .action(async (files: string[], flags, command: Command) => {
    const [{ run }, { showProgress }] = await Promise.all([import('../../commands/run.js'), import('../progress.js')]);
    const progress = await showProgress();
    const signal = stopSignal(progress.onStop);
    const view = await run({ ...projectOptions(command), ...flags, ...progress, files, signal })
      .finally(progress.close)
      .catch(tellIfUnattended(command));
    await printRun(command, view);
    if (signal.aborted) say('Run the same command again to go on.');
    exitByOutcome(view);
  });
