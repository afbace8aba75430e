import { type Command, InvalidArgumentError } from 'commander';
import { plain } from '../../report/markdown.js';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const newCommand: Command = defineCommand(
  'new [template]',
  'write task files from a template, or list the templates',
  'swarm new add-tests --each "src/**/*.ts" --set check="npm test"',
)
  .option('--set <key=value>', 'fill {{key}}; give it once for each key', withValue)
  .option('--each <globs...>', 'write one task for each file, with its path as {{file}}')
  .option('--name <name>', 'the name of a single task')
  .option('--out <dir>', "the folder to write to (default: the repository's tasks/)")
  .option('--force', 'replace task files that exist')
  .action(async (template: string | undefined, flags, command: Command) => {
    if (template === undefined && Object.keys(flags).length > 0)
      command.error('error: name the template first, right after "new"');
    if (template === undefined) return list(command);
    const [{ newTasks }, { shortPath }] = await Promise.all([
      import('../../setup/new/new-tasks.js'),
      import('../task-lines.js'),
    ]);
    const written = await newTasks({ ...projectOptions(command), ...flags, template });
    await printResult(command, written, ({ files }) => files.map(shortPath));
  });

async function list(command: Command): Promise<void> {
  const [{ listTemplates }, { table }] = await Promise.all([
    import('../../setup/new/templates.js'),
    import('../task-lines.js'),
  ]);
  await printResult(command, await listTemplates(projectOptions(command)), ({ templates }) => {
    const rows = templates.map(({ name, title, required, optional }) => [
      name,
      [...required, ...optional.map((key) => `[${key}]`)].join(' '),
      title,
    ]);
    return table([['TEMPLATE', 'VALUES', 'TITLE'], ...rows]).map(plain);
  });
}

function withValue(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Write it as key=value.');
  return { ...earlier, [key.trim()]: value.replace(/\r\n?/g, '\n') };
}
