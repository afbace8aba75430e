import { type Command, Option } from 'commander';
import type { Held, Landing } from '../../land/landing.js';
import { stopSignal } from '../../process/stop-signal.js';
import { oneLine } from '../../report/markdown.js';
import { count, unsignedLine } from '../../report/wording.js';
import { defineCommand, printResult, projectOptions } from '../command.js';
import { stdoutColors } from '../terminal.js';

export const landCommand: Command = defineCommand(
  'land [tasks...]',
  'put completed tasks on one new branch, if they pass together (default: all that are ready)',
  'swarm land --only proven --fix',
)
  .option('--all', 'take also the completed tasks that are not ready')
  .option('--onto <branch>', 'build on this (default: the branch that the tasks were based on)')
  .addOption(new Option('--only <proof>', 'take only tasks with at least this proof').choices(['proven', 'checked']))
  .option('--fix', 'have held tasks fixed, and land again until all have landed or failed')
  .option('--no-start', 'start no background worker for --fix')
  .option('--pr', 'push the branch, and open a pull request with gh')
  .action(async (tasks: string[], flags, command: Command) => {
    const { land } = await import('../../commands/land.js');
    const landing = await land({ ...projectOptions(command), ...flags, tasks, signal: stopSignal() });
    await printResult(command, landing, landingLines);
    if (landing.held.length > 0) process.exitCode ??= 1;
  });

function landingLines(landing: Landing): string[] {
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
  return [
    ...tasks,
    ...(tasks.length > 0 ? [''] : []),
    branch ? `${branch} has ${count(landed.length, 'task')} on top of ${onto}. ${checksLine(landing)}` : nothing,
    ...(unsigned === undefined ? [] : [`${yellow('warning:')} ${unsignedLine(unsigned)}`]),
    ...(repositories ? [`Pushed to ${repositories.from}, for a pull request in ${repositories.to}.`] : []),
    ...(pullRequest ? [`↳ Review it: ${pullRequest}`] : []),
    ...(command && !pullRequest ? [`↳ Take it: ${command}`] : []),
    ...(skipped.some(({ unready }) => unready)
      ? ['↳ Once you have read those that are not ready, name them too, or add --all']
      : []),
    ...(fixable ? ['↳ Have the held tasks fixed: add --fix'] : []),
    ...(landing.goesOn ? ['↳ swarm lands again as the fixes complete. For the last branch: swarm wait'] : []),
    ...(!landing.goesOn && held.some(({ fix, whyNoFix }) => fix && !whyNoFix)
      ? ['↳ When the fixes have completed: swarm land']
      : []),
  ];
}

function heldLines({ id, message, logs, fix, whyNoFix }: Held): string[] {
  return [
    `${stdoutColors.red('✗')} ${id} held: ${oneLine(message)}`,
    ...(logs ? [`  Logs: ${logs}`] : []),
    ...(whyNoFix ? [`  Not fixed: ${whyNoFix}`] : fix ? [`  Its fix is ${fix}`] : []),
  ];
}

function checksLine({ checks }: Landing): string {
  const ran = checks.filter(({ runs }) => runs.length > 0);
  const hollow = ran.filter(({ standing }) => standing === 'hollow').length;
  const passed = ran.filter(({ standing }) => standing === 'passed' || standing === 'proves').length;
  const red = ran.length - passed - hollow;
  if (ran.length === 0) return 'No check ran on it.';
  const parts = [
    `${count(passed, 'check')} passed`,
    ...(hollow > 0 ? [`${hollow} tested nothing`] : []),
    ...(red > 0 ? [`${red} failed as before`] : []),
  ];
  return `${parts.join(', and ')}.`;
}
