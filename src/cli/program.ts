import { Command, InvalidArgumentError, Option } from 'commander';
import type { RunView, TaskView } from '../publish/views.js';
import { plain } from '../report/markdown.js';
import type { ProjectOptions } from '../store/project.js';
import { print, printJson, say } from './terminal.js';

/** Its commands import their operations only when they run, so that `--help` and `status` do not pay for the rest. */
export const program: Command = new Command('swarm').configureHelp({ showGlobalOptions: true }).exitOverride();

export function command(usage: string, description: string, parent: Command = program): Command {
  return parent.command(usage).description(description);
}

export function example(line: string): string {
  return `\nExample:\n  ${line}`;
}

export function globalFlags(): { C?: string; json?: boolean; verbose?: boolean } {
  return program.opts();
}

export function projectOptions(): ProjectOptions {
  return { cwd: globalFlags().C, onNotice: (message) => say(plain(message)) };
}

export function concurrencyOption(): Option {
  return new Option('-j, --concurrency <n>', 'how many agents run at once').argParser(wholeNumber);
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 to 9999.');
}

/** Gives nothing if the work failed because the user stopped it. */
export function unlessStopped<T>(signal: AbortSignal, work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
}

/** One that does not apply is `false`, `null` or `undefined`. */
export type Lines = (string | false | null | undefined)[];

/** Prints a result as JSON if that was asked for, and otherwise as `render` has it. */
export async function printResult<T>(result: T, render: (result: T) => Lines | Promise<Lines>): Promise<void> {
  if (globalFlags().json) return printJson(result);
  const lines = (await render(result)).filter((line) => typeof line === 'string');
  if (lines.length > 0) print(lines.join('\n'));
}

export function printRun(view: RunView): Promise<void> {
  return printResult(view, async () => [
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
