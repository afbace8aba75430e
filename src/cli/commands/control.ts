import type { Command } from 'commander';
import type { Stopped } from '../../commands/stop.js';
import { stopSignal } from '../../process/stop-signal.js';
import { count } from '../../report/wording.js';
import { addCommand, concurrencyOption, exitByOutcome, printResult, printRun, projectOptions } from '../command.js';

const redisLines: Record<Stopped['redis'], string> = {
  stopped: 'Stopped the embedded Redis.',
  not_running: 'Nothing was running.',
  in_use: 'The embedded Redis stays up, since another worker uses it.',
  shared: 'The shared Redis stays up.',
};

/** The commands that change tasks which are already there. */
export function addControlCommands(program: Command): void {
  program.commandsGroup('Control:');

  addCommand(
    program,
    'retry [tasks...]',
    "queue failed tasks again (default: the latest run's)",
    'swarm retry fix-login -m "Keep the old signature"',
  )
    .option('-m, --note <text>', 'tell the agent something')
    .addOption(concurrencyOption())
    .option('--no-start', 'start no background worker')
    .action(async (tasks: string[], flags, command: Command) => {
      const { retry } = await import('../../commands/retry.js');
      await printRun(command, await retry({ ...projectOptions(command), ...flags, tasks }));
    });

  addCommand(program, 'cancel [tasks...]', 'end tasks, and keep their work', 'swarm cancel fix-login')
    .option('--all', 'every unsettled task')
    .action(async (tasks: string[], flags, command: Command) => {
      const { cancel } = await import('../../commands/cancel.js');
      await printRun(command, await cancel({ ...projectOptions(command), ...flags, tasks }));
    });

  addCommand(
    program,
    'verify <task>',
    'judge a settled task again, with no agent',
    'swarm verify fix-login --check "npm test"',
  )
    .option(
      '--check <command>',
      'also run this check, this once; may be repeated',
      (run: string, all: string[] = []) => [...all, run],
    )
    .action(async (task: string, flags, command: Command) => {
      const { verify } = await import('../../commands/verify.js');
      const view = await verify({ ...projectOptions(command), task, checks: flags.check, signal: stopSignal() });
      await printRun(command, view);
      exitByOutcome(view);
    });

  addCommand(
    program,
    'accept <task>',
    'overrule a rejection; it is shown as accepted',
    'swarm accept fix-login -m "That test was obsolete"',
  )
    .requiredOption('-m, --why <text>', 'the reason, which is kept with the task')
    .action(async (task: string, { why }, command: Command) => {
      const { accept } = await import('../../commands/accept.js');
      await printRun(command, await accept({ ...projectOptions(command), task, why }));
    });

  addCommand(program, 'pause', 'start no further attempt, on any worker', 'swarm pause').action(
    async (_flags, command: Command) => {
      const { pause } = await import('../../commands/pause.js');
      await printResult(command, await pause(projectOptions(command)), ({ running }) => [
        `Paused.${running > 0 ? ` ${count(running, 'running attempt')} will finish.` : ''} Go on with: swarm resume`,
      ]);
    },
  );

  addCommand(program, 'resume', 'end a pause, and any hold for a limit, a quota or a login', 'swarm resume')
    .option('--no-start', 'start no background worker')
    .action(async (flags, command: Command) => {
      const { resume } = await import('../../commands/resume.js');
      await printResult(command, await resume({ ...projectOptions(command), ...flags }), ({ lifted }) => [
        lifted.length > 0 ? `Resumed: ${lifted.join(', ')}` : 'Nothing was paused or held.',
      ]);
    });

  addCommand(
    program,
    'clean [tasks...]',
    'remove leftover worktrees, and the branches and logs of landed tasks',
    'swarm clean --dry-run',
  )
    .option('--force', 'also remove work that has not landed')
    .option('--dry-run', 'only say what would be removed')
    .action(async (tasks: string[], flags, command: Command) => {
      const { clean } = await import('../../commands/clean.js');
      await printResult(command, await clean({ ...projectOptions(command), ...flags, tasks }), ({ removed, kept }) => [
        ...removed.map(({ id, what }) => `${flags.dryRun ? 'Would remove' : 'Removed'} ${id}: ${what}`),
        ...kept.map(({ id, why }) => `Kept ${id}: ${why}`),
        ...(removed.length + kept.length === 0 ? ['Nothing to clean.'] : []),
      ]);
    });

  addCommand(program, 'stop', 'end the background worker and the embedded Redis', 'swarm stop').action(
    async (_flags, command: Command) => {
      const { stop } = await import('../../commands/stop.js');
      await printResult(command, await stop(projectOptions(command)), ({ workers, redis, unsettled }) => [
        ...(workers > 0 ? ['Stopped the background worker.'] : []),
        redisLines[redis],
        ...(unsettled > 0 && (workers > 0 || redis === 'stopped')
          ? [`${count(unsettled, 'unsettled task')} will go on with the next: swarm worker --drain`]
          : []),
      ]);
    },
  );
}
