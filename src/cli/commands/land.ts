import { Option } from 'commander';
import type { Dropped } from '../../commands/drop.js';
import type { Held, Landing } from '../../land/landing.js';
import { stopSignal } from '../../process/stop-signal.js';
import { oneLine } from '../../report/markdown.js';
import { count, unsignedLine } from '../../report/wording.js';
import { command, example, type Lines, printResult, program, projectOptions } from '../program.js';
import { stdoutColors } from '../terminal.js';

program.commandsGroup('Land:');

command('land [tasks...]', 'put completed tasks on one new branch, if they pass together (default: all that are ready)')
  .addHelpText('after', example('swarm land --only proven --fix'))
  .option('--all', 'take also the completed tasks that are not ready')
  .option('--onto <branch>', 'build on this (default: the branch that the tasks were based on)')
  .addOption(new Option('--only <proof>', 'take only tasks with at least this proof').choices(['proven', 'checked']))
  .option('--fix', 'have held tasks fixed, and land again until all have landed or failed')
  .option('--no-start', 'start no background worker for --fix')
  .option('--pr', 'push the branch, and open a pull request with gh')
  .action(async (tasks: string[], flags) => {
    const { land } = await import('../../commands/land.js');
    const landing = await land({ ...projectOptions(), ...flags, tasks, signal: stopSignal() });
    await printResult(landing, landingLines);
    if (landing.held.length > 0) process.exitCode ??= 1;
  });

command('drop <tasks...>', 'discard a task’s branch, snapshots and logs')
  .addHelpText('after', example('swarm drop fix-login'))
  .action(async (tasks: string[]) => {
    const { drop } = await import('../../commands/drop.js');
    await printResult(await drop({ ...projectOptions(), tasks }), droppedLines);
  });

function landingLines(landing: Landing): Lines {
  const { landed, held, skipped, warnings, branch, onto, command, unsigned, pullRequest, repositories } = landing;
  const { green, yellow } = stdoutColors;
  const tasks = [
    ...landed.map((id) => `${green('✓')} ${id} landed`),
    ...held.flatMap(heldLines),
    ...skipped.map(({ id, why }) => `- ${id} skipped: ${oneLine(why)}`),
    ...warnings.map((warning) => `${yellow('warning:')} ${oneLine(warning)}`),
  ];
  const nothing = held.length > 0 ? `Nothing landed on ${onto}.` : 'Nothing to land.';
  const fixable = held.some(
    ({ reason, fix, whyNoFix }) => !fix && !whyNoFix && (reason === 'conflict' || reason === 'check_failed'),
  );
  const awaitsFixes = !landing.goesOn && held.some(({ fix, whyNoFix }) => fix && !whyNoFix);
  return [
    ...tasks,
    tasks.length > 0 && '',
    branch ? `${branch} has ${count(landed.length, 'task')} on top of ${onto}. ${checksLine(landing)}` : nothing,
    unsigned !== undefined && `${yellow('warning:')} ${unsignedLine(unsigned)}`,
    repositories && `Pushed to ${repositories.from}, for a pull request in ${repositories.to}.`,
    pullRequest ? `↳ Review it: ${pullRequest}` : command && `↳ Take it: ${command}`,
    skipped.some(({ unready }) => unready) &&
      '↳ Once you have read those that are not ready, name them too, or add --all',
    fixable && '↳ Have the held tasks fixed: add --fix',
    landing.goesOn && '↳ swarm lands again as the fixes complete. For the last branch: swarm wait',
    awaitsFixes && '↳ When the fixes have completed: swarm land',
  ];
}

function heldLines({ id, message, logs, fix, whyNoFix }: Held): Lines {
  return [
    `${stdoutColors.red('✗')} ${id} held: ${oneLine(message)}`,
    logs && `  Logs: ${logs}`,
    whyNoFix ? `  Not fixed: ${whyNoFix}` : fix && `  Its fix is ${fix}`,
  ];
}

function checksLine({ checks }: Landing): string {
  const ran = checks.filter(({ runs }) => runs.length > 0);
  const hollow = ran.filter(({ standing }) => standing === 'hollow').length;
  const passed = ran.filter(({ standing }) => standing === 'passed' || standing === 'proves').length;
  const red = ran.length - passed - hollow;
  if (ran.length === 0) return 'No check ran on it.';
  const others = [hollow > 0 && `${hollow} tested nothing`, red > 0 && `${red} failed as before`].filter(Boolean);
  return `${[`${count(passed, 'check')} passed`, ...others].join(', and ')}.`;
}

function droppedLines({ dropped, reinstated, stranded }: Dropped): string[] {
  return [
    ...dropped.map(({ id, commit, landed, edited }) => {
      if (landed) return `Removed the branch and logs of ${id}. It has landed, so only git revert undoes it.`;
      return `Dropped ${id}${edited ? ', with the commits that you added to its branch' : ''}.${commit ? ` To get its work back: git branch NAME ${commit.slice(0, 12)}` : ''}`;
    }),
    ...reinstated.map((id) => `The earlier result, ${id}, stands again. To discard it too: swarm drop ${id}`),
    ...stranded.map((id) => `${id} builds on dropped work, and cannot land.`),
  ];
}
