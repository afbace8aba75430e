import { Command, InvalidArgumentError, Option } from 'commander';
import type { RunView, TaskView } from '../publish/views.js';
import { plain } from '../report/markdown.js';
import type { ProjectOptions } from '../store/project.js';
import { print, printJson, say } from './terminal.js';

export interface GlobalFlags {
  C?: string;
  json?: boolean;
  verbose?: boolean;
}

/** Commands load their operation when they run, so that `--help` and `status` do not pay for the rest. */
export function defineCommand(usage: string, description: string, example: string): Command {
  const [name, ...operands] = usage.split(' ');
  const command = new Command(name).description(description).addHelpText('after', `\nExample:\n  ${example}`);
  for (const operand of operands) command.argument(operand);
  return command.configureHelp({ showGlobalOptions: true }).exitOverride();
}

export function projectOptions(command: Command): ProjectOptions {
  return { cwd: command.optsWithGlobals<GlobalFlags>().C, onNotice: (message) => say(plain(message)) };
}

/** Prints a result as JSON if that was asked for, and otherwise as `render` has it. */
export async function printResult<T>(
  command: Command,
  result: T,
  render: (result: T) => string[] | Promise<string[]>,
): Promise<void> {
  if (command.optsWithGlobals<GlobalFlags>().json) return printJson(result);
  const lines = await render(result);
  if (lines.length > 0) print(lines.join('\n'));
}

export function concurrencyOption(): Option {
  return new Option('-j, --concurrency <n>', 'how many agents run at once').argParser(wholeNumber);
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 9999.');
}

export function printRun(command: Command, view: RunView): Promise<void> {
  return printResult(command, view, async () => [
    ...(await import('./task-lines.js')).runLines(view),
    ...(view.landing ? (await import('../publish/notices/text.js')).landingLines(view.landing) : []),
  ]);
}

/** For the commands that see tasks to their end: exit 3 if an agent, its login or its quota is missing, else 1 unless all completed. */
export function exitByOutcome({ tasks }: RunView): void {
  const lacksAgent = ({ waiting, reason, attempts }: TaskView): boolean =>
    waiting?.on === 'login' ||
    waiting?.on === 'quota' ||
    (reason === 'agent_failed' && attempts.at(-1)?.outcome === 'agent_unavailable');
  if (tasks.some(lacksAgent)) process.exitCode ??= 3;
  if (tasks.some(({ state }) => state !== 'completed')) process.exitCode ??= 1;
}
