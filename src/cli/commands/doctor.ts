import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { oneLine, output } from '../../report/markdown.js';
import type { Result, Status } from '../../setup/doctor/result.js';
import { defineCommand, printResult, projectOptions } from '../command.js';
import { say, stdoutColors } from '../terminal.js';

const shownOutputLines = 10;
const looks = {
  ok: { mark: '✓', color: 'green', exitCode: 0 },
  warning: { mark: '!', color: 'yellow', exitCode: 0 },
  failing: { mark: '✗', color: 'red', exitCode: 1 },
  input: { mark: '✗', color: 'red', exitCode: 2 },
  missing: { mark: '✗', color: 'red', exitCode: 3 },
} as const satisfies Record<Status, object>;

export const doctorCommand: Command = defineCommand(
  'doctor [files...]',
  'check all that a run needs, and name each fix',
  'swarm doctor --rehearse "tasks/*.md"',
)
  .option('--rehearse', "also run set-up and the checks on the base, in cron's environment; it spends no tokens")
  .option('--here', "rehearse in this shell's environment instead")
  .action(async (files: string[], flags, command: Command) => {
    const { doctor } = await import('../../setup/doctor/doctor.js');
    const rehearse = Boolean(flags.rehearse || flags.here);
    if (rehearse) say('Rehearsing. This takes as long as set-up and the checks.');
    const signal = stopSignal();
    const diagnosis = await doctor({ ...projectOptions(command), ...flags, rehearse, files, signal }).catch(
      (error: unknown) => {
        if (!signal.aborted) throw error;
      },
    );
    if (diagnosis === undefined) return;
    await printResult(command, diagnosis, ({ results }) => {
      const width = Math.max(...results.map(({ name }) => name.length));
      return results.flatMap((result) => linesOf(result, width));
    });
    process.exitCode ??= Math.max(...diagnosis.results.map(({ status }) => looks[status].exitCode));
  });

function linesOf(result: Result, width: number): string[] {
  const { mark, color } = looks[result.status];
  return [
    `${stdoutColors[color](mark)} ${oneLine(result.name).padEnd(width)}  ${oneLine(result.detail)}`,
    ...(result.output ? output(result.output).split('\n').slice(-shownOutputLines) : []),
    ...(result.fix ? [`  ↳ ${oneLine(result.fix, 1000)}`] : []),
  ];
}
