import { type Command, Option } from 'commander';
import { plain } from '../../report/markdown.js';
import type { Scheduled } from '../../setup/schedule/schedule.js';
import { concurrencyOption, defineCommand, printResult, projectOptions } from '../command.js';
import { say } from '../terminal.js';

const crontabLines = {
  added: 'Added to your crontab.',
  replaced: 'Replaced the earlier line for these task files in your crontab.',
  unchanged: 'Your crontab already has this line.',
};

const making = ['install', 'until', 'concurrency'];

export const scheduleCommand: Command = defineCommand(
  'schedule [when] [files...]',
  'print or install a crontab line that runs task files',
  'swarm schedule "0 2 * * *" "tasks/*.md" --until 07:00 --install',
)
  .option('--until <HH:MM>', 'end each night at this time')
  .addOption(concurrencyOption())
  .option('--install', 'add the line to your crontab, and the secrets that it needs to the env file')
  .addOption(new Option('--list', "show swarm's lines in your crontab").conflicts([...making, 'remove']))
  .addOption(new Option('--remove [id]', "remove this repository's lines, or the one with this id").conflicts(making))
  .action(async (when: string | undefined, files: string[], flags, command: Command) => {
    const managing = flags.list || flags.remove !== undefined;
    if (managing === (when !== undefined))
      command.error('error: give either a schedule and files, or --list or --remove');
    if (flags.list) return list(command);
    if (managing) return remove(command, flags.remove === true ? undefined : flags.remove);
    const { schedule } = await import('../../setup/schedule/schedule.js');
    const scheduled = await schedule({ ...projectOptions(command), ...flags, when, files });
    await printResult(command, scheduled, ({ line }) => [line]);
    for (const remark of remarks(scheduled)) say(plain(remark));
  });

async function list(command: Command): Promise<void> {
  const { listSchedules } = await import('../../setup/schedule/crontab.js');
  const installed = await listSchedules();
  await printResult(command, installed, ({ schedules }) => schedules.map(({ line }) => plain(line)));
  if (installed.schedules.length === 0) say('Your crontab has no line of swarm’s.');
}

async function remove(command: Command, id: string | undefined): Promise<void> {
  const { removeSchedules } = await import('../../setup/schedule/crontab.js');
  const result = await removeSchedules({ ...projectOptions(command), id: id?.replace(/^swarm:/, '') });
  await printResult(command, result, ({ removed }) =>
    removed.length > 0 ? removed.map((entry) => `Removed ${entry.id}`) : ['Nothing to remove.'],
  );
}

function remarks({ crontab, next, log, script, envFile, warnings }: Scheduled): string[] {
  const { path, saved, lacking, differing } = envFile;
  const about = (names: string[], text: string): string[] => (names.length > 0 ? [`${text}: ${names.join(', ')}`] : []);
  return [
    crontab ? crontabLines[crontab] : 'Add this line with crontab -e, or repeat the command with --install.',
    `Next run: ${new Date(next).toString().slice(0, 21)}. Log: ${log}`,
    ...(script ? [`The command is too long for cron, so it is in ${script}`] : []),
    ...about(saved, `Saved to ${path}, which every swarm command reads`),
    ...about(lacking, `! Set now, but kept out of the line and not in ${path} (--install saves them there)`),
    ...about(differing, `! The night uses the value in ${path}, not this shell's`),
    ...warnings.map((warning) => `! ${warning}`),
  ];
}
