import type { Command } from 'commander';
import type { Stopped } from '../../commands/stop.js';
import { count } from '../../report/wording.js';
import { defineCommand, printResult, projectOptions } from '../command.js';

const redisLines: Record<Stopped['redis'], string> = {
  stopped: 'Stopped the embedded Redis.',
  not_running: 'Nothing was running.',
  in_use: 'The embedded Redis stays up, since another worker uses it.',
  shared: 'The shared Redis stays up.',
};

export const stopCommand: Command = defineCommand(
  'stop',
  'end the background worker and the embedded Redis',
  'swarm stop',
).action(async (_flags, command: Command) => {
  const { stop } = await import('../../commands/stop.js');
  await printResult(command, await stop(projectOptions(command)), ({ workers, redis, unsettled }) => [
    ...(workers > 0 ? ['Stopped the background worker.'] : []),
    redisLines[redis],
    ...(unsettled > 0 && (workers > 0 || redis === 'stopped')
      ? [`${count(unsettled, 'unsettled task')} will go on with the next: swarm worker --drain`]
      : []),
  ]);
});
