import type { Command } from 'commander';
import { count } from '../../report/wording.js';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const pauseCommand: Command = defineCommand(
  'pause',
  'start no further attempt, on any worker',
  'swarm pause',
).action(async (_flags, command: Command) => {
  const { pause } = await import('../../commands/pause.js');
  await printResult(command, await pause(projectOptions(command)), ({ running }) => [
    `Paused.${running > 0 ? ` ${count(running, 'running attempt')} will finish.` : ''} Go on with: swarm resume`,
  ]);
});
