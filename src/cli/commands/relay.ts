import { Argument, InvalidArgumentError, Option } from 'commander';
import type { PreviewOptions } from '../../commands/relay/preview.js';
import { BUILT_IN_AGENTS, type BuiltInName } from '../../config/agents.js';
import { plain } from '../../report/markdown.js';
import { command, example, printResult, program, projectOptions } from '../program.js';
import { say } from '../terminal.js';

program.commandsGroup('Change agents:');

const takeOverOption = new Option('--task <task>', 'take over a swarm task, in a worktree at its last snapshot');
const targetArgument = new Argument('<target>', 'the agent that gets the relay').choices(BUILT_IN_AGENTS);

const relay = command('relay', 'hand a session to the other agent')
  .addHelpText('after', example('swarm relay claude'))
  .option('--pick <id>', 'the session whose id holds this, from any repository', someText)
  .option('--grep <text>', 'the sessions whose original task holds this, in any case', someText)
  .addOption(takeOverOption.conflicts(['pick', 'grep', 'all', 'withDiff']))
  .option('--all', "also other repositories' sessions, and in a list swarm's own attempts")
  .option('--with-diff', 'add the uncommitted changes, untracked files too')
  .option('--max-chars <n>', 'the largest size of the relay (default: 12000)', Number)
  .option('--dry-run', 'print the relay, and start nothing')
  .option('--no-redact', 'leave secrets in')
  .option('--debug', 'tell on stderr what was found and skipped');

for (const target of BUILT_IN_AGENTS) {
  command(target, `start ${target} from the other agent's newest session here`, relay)
    .addHelpText('after', example(`swarm relay ${target} --with-diff`))
    .action(async () => {
      const { dryRun, task } = relay.opts();
      if (dryRun) return preview(target);
      const options = { ...relayOptions(), target };
      process.exitCode =
        task === undefined
          ? await (await import('../../commands/relay/open.js')).relay(options)
          : await (await import('../../commands/relay/take-over.js')).takeOver({ ...options, task });
    });
}

command('preview', 'print the relay that an agent would get', relay)
  .addHelpText('after', example('swarm relay preview codex --max-chars 6000'))
  .addArgument(targetArgument)
  .action(preview);

command('list', 'show the sessions that could be handed to an agent', relay)
  .addHelpText('after', example('swarm relay list codex --grep login'))
  .addArgument(targetArgument)
  .action(async (target: BuiltInName) => {
    const { listSessions } = await import('../../commands/relay/list.js');
    const list = await listSessions({ ...relayOptions(), target });
    await printResult(list, (await import('../relay-lines.js')).sessionLines);
    if (list.sessions.length === 0) say('No session was found. --all looks beyond this repository.');
  });

command('inspect', 'show the repository, sessions and programs that swarm finds', relay)
  .addHelpText('after', example('swarm relay inspect'))
  .action(async () => {
    const { inspectRelay } = await import('../../commands/relay/list.js');
    await printResult(await inspectRelay(relayOptions()), (await import('../relay-lines.js')).inspectionLines);
  });

async function preview(target: BuiltInName): Promise<void> {
  const { task } = relay.opts();
  const options = { ...relayOptions(), target };
  const result =
    task === undefined
      ? await (await import('../../commands/relay/preview.js')).previewRelay(options)
      : await (await import('../../commands/relay/take-over.js')).previewTakeOver({ ...options, task });
  await printResult(result, ({ text }) => [text.trimEnd()]);
}

function relayOptions(): Omit<PreviewOptions, 'target'> {
  const onDebug = relay.opts().debug ? (message: string) => say(`debug: ${plain(message)}`) : undefined;
  return { ...relay.opts(), ...projectOptions(), onDebug };
}

function someText(text: string): string {
  if (text.trim() !== '') return text;
  throw new InvalidArgumentError('Give some text.');
}
