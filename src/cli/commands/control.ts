import type { Stopped } from '../../commands/stop.js';
import { stopSignal } from '../../process/stop-signal.js';
import { count } from '../../report/wording.js';
import {
  command,
  concurrencyOption,
  example,
  exitByOutcome,
  printResult,
  printRun,
  program,
  projectOptions,
  wholeNumber,
} from '../program.js';

program.commandsGroup('Control:');

command('retry [tasks...]', "answer a task, revise its result, or queue failed ones again (default: the latest run's)")
  .addHelpText('after', example('swarm retry fix-login -m "Keep the old signature"'))
  .option('-m, --note <text>', 'the answer, the change to make, or a hint')
  .addOption(concurrencyOption())
  .option('--no-start', 'start no background worker')
  .action(async (tasks: string[], flags) => {
    const { retry } = await import('../../commands/retry.js');
    await printRun(await retry({ ...projectOptions(), ...flags, tasks }));
  });

command('cancel [tasks...]', 'end tasks, and keep their work')
  .addHelpText('after', example('swarm cancel fix-login'))
  .option('--all', 'every unsettled task')
  .action(async (tasks: string[], flags) => {
    const { cancel } = await import('../../commands/cancel.js');
    await printRun(await cancel({ ...projectOptions(), ...flags, tasks }));
  });

command('verify <task>', 'judge a settled task again, without its author')
  .addHelpText('after', example('swarm verify fix-login --check "npm test"'))
  .option('--check <command>', 'also run this check, this once; may be repeated', appended)
  .action(async (task: string, flags) => {
    const { verify } = await import('../../commands/verify.js');
    const view = await verify({ ...projectOptions(), task, checks: flags.check, signal: stopSignal() });
    await printRun(view);
    exitByOutcome(view);
  });

command('accept <task>', 'overrule a rejection, or take another candidate')
  .addHelpText('after', example('swarm accept fix-login -m "That test was obsolete"'))
  .option('-m, --why <text>', 'the reason, which is kept with the task; a verified candidate needs none')
  .option('--attempt <n>', 'take what this attempt left (default: the last)', wholeNumber)
  .option('--candidate <n>', 'take this candidate; a verified one keeps its own proof', wholeNumber)
  .action(async (task: string, { why, attempt, candidate }) => {
    const { accept } = await import('../../commands/accept.js');
    await printRun(await accept({ ...projectOptions(), task, why, attempt, candidate }));
  });

command('pause', 'start no further attempt, on any worker')
  .addHelpText('after', example('swarm pause'))
  .action(async () => {
    const { pause } = await import('../../commands/pause.js');
    await printResult(await pause(projectOptions()), ({ running }) => [
      `Paused.${running > 0 ? ` ${count(running, 'running attempt')} will finish.` : ''} Go on with: swarm resume`,
    ]);
  });

command('resume', 'end a pause, and any hold for a limit, a quota or a login')
  .addHelpText('after', example('swarm resume'))
  .option('--no-start', 'start no background worker')
  .action(async (flags) => {
    const { resume } = await import('../../commands/resume.js');
    await printResult(await resume({ ...projectOptions(), ...flags }), ({ lifted }) => [
      lifted.length > 0 ? `Resumed: ${lifted.join(', ')}` : 'Nothing was paused or held.',
    ]);
  });

command('clean [tasks...]', 'remove leftover worktrees, and the branches and logs of landed tasks')
  .addHelpText('after', example('swarm clean --dry-run'))
  .option('--force', 'also remove work that has not landed')
  .option('--dry-run', 'only say what would be removed')
  .action(async (tasks: string[], flags) => {
    const { clean } = await import('../../commands/clean.js');
    await printResult(await clean({ ...projectOptions(), ...flags, tasks }), ({ removed, kept }) => [
      ...removed.map(({ id, what }) => `${flags.dryRun ? 'Would remove' : 'Removed'} ${id}: ${what}`),
      ...kept.map(({ id, why }) => `Kept ${id}: ${why}`),
      removed.length + kept.length === 0 && 'Nothing to clean.',
    ]);
  });

const redisLines: Record<Stopped['redis'], string> = {
  stopped: 'Stopped the embedded Redis.',
  not_running: 'Nothing was running.',
  in_use: 'The embedded Redis stays up, since another worker uses it.',
  shared: 'The shared Redis stays up.',
};

command('stop', 'end the background worker and the embedded Redis')
  .addHelpText('after', example('swarm stop'))
  .action(async () => {
    const { stop } = await import('../../commands/stop.js');
    const stopped = await stop(projectOptions());
    const { workers, redis, unsettled } = stopped;
    const leavesWork = unsettled > 0 && (workers > 0 || redis === 'stopped');
    await printResult(stopped, () => [
      workers > 0 && 'Stopped the background worker.',
      redisLines[redis],
      leavesWork && `${count(unsettled, 'unsettled task')} will go on with the next: swarm worker --drain`,
    ]);
  });

function appended(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
