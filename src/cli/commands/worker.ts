import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { concurrencyOption, defineCommand, projectOptions } from '../command.js';

export const workerCommand: Command = defineCommand('worker', "serve this clone's queue", 'swarm worker -j 8 --drain')
  .addOption(concurrencyOption())
  .option('--drain', 'exit once every task has settled')
  .action(async (flags, command: Command) => {
    const [{ worker }, { showProgress }] = await Promise.all([
      import('../../commands/worker.js'),
      import('../progress.js'),
    ]);
    const progress = await showProgress();
    const signal = stopSignal(progress.onStop);
    const onReady = (): void => progress.onNotice('The worker is ready.');
    await worker({ ...projectOptions(command), ...flags, ...progress, signal, onReady }).finally(progress.close);
  });
