import type { Command } from 'commander';
import type { LogLine } from '../../commands/logs.js';
import { stopSignal } from '../../process/stop-signal.js';
import { defineCommand, type GlobalFlags, projectOptions, wholeNumber } from '../command.js';
import { print, say, stdoutColors } from '../terminal.js';

export const logsCommand: Command = defineCommand(
  'logs [tasks...]',
  'show what set-up, the agent and the checks printed',
  'swarm logs -f fix-login',
)
  .option('-f, --follow', 'go on until the tasks have settled')
  .option('--attempt <n>', 'only this attempt', wholeNumber)
  .option('--raw', "the prompt, and the agent's output as it was printed")
  .action(async (tasks: string[], flags, command: Command) => {
    const { logs } = await import('../../commands/logs.js');
    const readerGone = new AbortController();
    process.stdout.on('error', () => readerGone.abort());
    const signal = AbortSignal.any([stopSignal(), readerGone.signal]);
    let heading = '';
    const onLine = (line: LogLine): void => {
      const before = heading;
      heading = `── ${line.id}, attempt ${line.attempt}: ${line.source}`;
      if (command.optsWithGlobals<GlobalFlags>().json) print(JSON.stringify({ schema: 1, ...line }));
      else print(heading === before ? line.text : `${stdoutColors.dim(heading)}\n${line.text}`);
    };
    await logs({ ...projectOptions(command), ...flags, tasks, onLine, signal });
    if (heading === '') say('There are no logs yet.');
  });
