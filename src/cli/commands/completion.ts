import { Argument, type Command, Option } from 'commander';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const completionCommand: Command = defineCommand(
  'completion',
  'print a script that completes swarm in a shell',
  'eval "$(swarm completion bash)"',
)
  .addArgument(new Argument('[shell]').choices(['bash', 'zsh', 'fish']))
  // The scripts call this.
  .addOption(new Option('--names <kind>').choices(['tasks', 'templates']).hideHelp())
  .action(async (shell: 'bash' | 'zsh' | 'fish' | undefined, flags, command: Command) => {
    if (flags.names) return printResult(command, await names(flags.names, command), (all) => all);
    if (shell === undefined) command.error('error: name a shell: bash, zsh or fish');
    const [{ placesOf }, { bashScript, zshScript }, { fishScript }] = await Promise.all([
      import('../completion/tree.js'),
      import('../completion/bash-and-zsh.js'),
      import('../completion/fish.js'),
    ]);
    const script = { bash: bashScript, zsh: zshScript, fish: fishScript }[shell](placesOf(command.parent ?? command));
    await printResult(command, { schema: 1, shell, script }, () => [script]);
  });

async function names(kind: 'tasks' | 'templates', command: Command): Promise<string[]> {
  const options = projectOptions(command);
  if (kind === 'tasks') return (await import('../completion/task-names.js')).taskNames(options.cwd);
  const { listTemplates } = await import('../../setup/new/templates.js');
  return (await listTemplates(options)).templates.map(({ name }) => name);
}
