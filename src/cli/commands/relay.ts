import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { PreviewOptions } from '../../commands/relay/preview.js';
import { BUILT_IN_AGENTS, type BuiltInName } from '../../config/agents.js';
import { RelayError } from '../../relay/sessions/relay-error.js';
import { plain } from '../../report/markdown.js';
import { defineCommand, type GlobalFlags, printResult, projectOptions } from '../command.js';
import { reportError } from '../errors.js';
import { say } from '../terminal.js';

interface RelayFlags extends GlobalFlags, Omit<PreviewOptions, 'target'> {
  task?: string;
  dryRun?: boolean;
  debug?: boolean;
}

export const relayCommand: Command = defineCommand('relay', 'hand a session to the other agent', 'swarm relay claude')
  .option('--pick <id>', 'the session whose id holds this, from any repository', someText)
  .option('--grep <text>', 'the sessions whose original task holds this, in any case', someText)
  .addOption(
    new Option('--task <task>', 'take over a swarm task, in a worktree at its last snapshot').conflicts([
      'pick',
      'grep',
      'all',
      'withDiff',
    ]),
  )
  .option('--all', "also other repositories' sessions, and in a list swarm's own attempts")
  .option('--with-diff', 'add the uncommitted changes, untracked files too')
  .option('--max-chars <n>', 'the largest size of the relay (default: 12000)', Number)
  .option('--dry-run', 'print the relay, and start nothing')
  .option('--no-redact', 'leave secrets in')
  .option('--debug', 'tell on stderr what was found and skipped');

for (const target of BUILT_IN_AGENTS) {
  const description = `start ${target} from the other agent's newest session here`;
  addSubcommand(target, description, `swarm relay ${target} --with-diff`).action((_flags, command: Command) =>
    withExitCode(command, async () => {
      const { dryRun, task } = command.optsWithGlobals<RelayFlags>();
      if (dryRun) return preview(target, command);
      const options = { ...relayOptions(command), target };
      process.exitCode =
        task === undefined
          ? await (await import('../../commands/relay/open.js')).relay(options)
          : await (await import('../../commands/relay/take-over.js')).takeOver({ ...options, task });
    }),
  );
}

addSubcommand('preview', 'print the relay that an agent would get', 'swarm relay preview codex --max-chars 6000')
  .addArgument(targetArgument())
  .action((target: BuiltInName, _flags, command: Command) => withExitCode(command, () => preview(target, command)));

addSubcommand('list', 'show the sessions that could be handed to an agent', 'swarm relay list codex --grep login')
  .addArgument(targetArgument())
  .action(async (target: BuiltInName, _flags, command: Command) => {
    const { listSessions } = await import('../../commands/relay/list.js');
    const { sessionLines } = await import('../relay-lines.js');
    const list = await listSessions({ ...relayOptions(command), target });
    await printResult(command, list, sessionLines);
    if (list.sessions.length === 0) say('No session was found. --all looks beyond this repository.');
  });

addSubcommand('inspect', 'show the repository, sessions and programs that swarm finds', 'swarm relay inspect').action(
  async (_flags, command: Command) => {
    const { inspectRelay } = await import('../../commands/relay/list.js');
    const { inspectionLines } = await import('../relay-lines.js');
    await printResult(command, await inspectRelay(relayOptions(command)), inspectionLines);
  },
);

function addSubcommand(usage: string, description: string, example: string): Command {
  const command = defineCommand(usage, description, example);
  relayCommand.addCommand(command);
  return command;
}

async function preview(target: BuiltInName, command: Command): Promise<void> {
  const { task } = command.optsWithGlobals<RelayFlags>();
  const options = { ...relayOptions(command), target };
  const relay =
    task === undefined
      ? await (await import('../../commands/relay/preview.js')).previewRelay(options)
      : await (await import('../../commands/relay/take-over.js')).previewTakeOver({ ...options, task });
  await printResult(command, relay, ({ text }) => [text.trimEnd()]);
}

function relayOptions(command: Command): Omit<PreviewOptions, 'target'> {
  const flags = command.optsWithGlobals<RelayFlags>();
  const onDebug = flags.debug ? (message: string) => say(`debug: ${plain(message)}`) : undefined;
  return { ...flags, ...projectOptions(command), onDebug };
}

async function withExitCode(command: Command, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof RelayError)) throw error;
    reportError(error, command.optsWithGlobals());
    process.exitCode = error.exitCode;
  }
}

function targetArgument(): Argument {
  return new Argument('<target>', 'the agent that gets the relay').choices(BUILT_IN_AGENTS);
}

function someText(text: string): string {
  if (text.trim() !== '') return text;
  throw new InvalidArgumentError('Give some text.');
}
