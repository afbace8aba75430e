import { type Command, InvalidArgumentError } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { defineCommand, printResult, projectOptions } from '../command.js';
import { isTerminal, say } from '../terminal.js';

export const uiCommand: Command = defineCommand(
  'ui',
  'show tasks in a local page: timeline, evidence, diffs and logs',
  'swarm ui --port 7777',
)
  .option('--port <number>', 'listen on this port of 127.0.0.1 (default: any that is free)', portNumber)
  .option('--no-open', 'only print the address')
  .action(async ({ port, open }, command: Command) => {
    const { ui } = await import('../../web/serve.js');
    const onReady = async (url: string): Promise<void> => {
      await printResult(command, { schema: 1, url }, () => [url]);
      if (!isTerminal(process.stdout)) return;
      say('Whoever has this address can act on your tasks. Ctrl-C stops the page, and no task.');
      if (open) await openBrowser(url).catch(() => say('No browser could be started. Open the address yourself.'));
    };
    await ui({ ...projectOptions(command), port, onReady, signal: stopSignal() });
  });

async function openBrowser(url: string): Promise<void> {
  await (await import('open')).default(url);
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 0 to 65535.');
}
