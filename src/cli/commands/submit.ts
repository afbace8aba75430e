import type { Command } from 'commander';
import { oneLine } from '../../report/markdown.js';
import { concurrencyOption, defineCommand, printResult, printRun, projectOptions } from '../command.js';
import { tellIfUnattended } from '../errors.js';

export const submitCommand: Command = defineCommand(
  'submit <files...>',
  'queue task files or GitHub issues, and return',
  'swarm submit tasks/*.md && swarm wait',
)
  .addOption(concurrencyOption())
  .option('--force', 'queue a file even if it was submitted before')
  .option('--until <time>', 'end what has not finished by then, as in 07:00 or 6h')
  .option('--budget <amount>', 'for the whole run, as in 20usd or 5M (tokens)')
  .option('--no-start', 'start no background worker')
  .option('--dry-run', 'only say what would be queued or skipped, and why')
  .action(async (files: string[], flags, command: Command) => {
    const { planSubmit, submit } = await import('../../commands/submit.js');
    const options = { ...projectOptions(command), ...flags, files };
    if (!flags.dryRun) return printRun(command, await submit(options).catch(tellIfUnattended(command)));
    await printResult(command, await planSubmit(options), ({ tasks, skipped, reasons, checks }) => [
      ...tasks.flatMap(({ name }) => [
        oneLine(`Would queue ${name}: ${reasons[name]}`),
        ...(checks[name] ?? []).map((run) => `  check: ${oneLine(run)}`),
      ]),
      ...skipped.map(({ file, why }) => oneLine(`Would skip ${file}: ${why}`)),
      ...(tasks.length + skipped.length === 0 ? ['No tasks.'] : []),
    ]);
  });
