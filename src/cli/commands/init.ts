import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { plain } from '../../report/markdown.js';
import type { InitResult } from '../../setup/init.js';
import type { Tried } from '../../setup/trial/try-plan.js';
import { defineCommand, printResult, projectOptions } from '../command.js';

const shownOutputLines = 8;

export const initCommand: Command = defineCommand(
  'init',
  "find this project's set-up and checks, try them, and write swarm.yaml",
  'swarm init',
)
  .option('--force', 'replace an existing one')
  .option('--no-trial', 'write what was found without running it')
  .action(async (flags, command: Command) => {
    const [{ init }, { writeSchema }] = await Promise.all([
      import('../../setup/init.js'),
      import('../../setup/schema.js'),
    ]);
    const result = await init({ ...projectOptions(command), ...flags, signal: stopSignal() });
    await writeSchema(projectOptions(command));
    await printResult(command, result, (written) => resultLines(written).map(plain));
  });

function resultLines({ file, setup, checks, trial, notes }: InitResult): string[] {
  const failure = trial?.setupFailure;
  const results = [...(failure ? [failure] : []), ...(trial?.checks ?? [])];
  return [
    `Wrote ${file}`,
    ...setup.map((run) => `  set-up: ${run}`),
    ...checks.map(({ run }) => `  check: ${run}`),
    ...(trial && !failure && setup.length > 0 ? ['✓ set-up passed'] : []),
    ...results.flatMap(triedLines),
    ...(results.some(({ fix }) => fix) ? [`Logs: ${trial?.logs}`] : []),
    ...notes,
  ];
}

function triedLines({ run, cwd, status, detail, fix, output = '' }: Tried): string[] {
  const sign = { passed: '✓', flaky: '!', no_tests: '!', red: '✗', failed: '✗' }[status];
  const tail = output.split('\n').filter((line) => line.trim() !== '');
  return [
    `${sign} ${run}${cwd ? ` (in ${cwd})` : ''} ${detail}`,
    ...tail.slice(-shownOutputLines).map((line) => `    ${line.slice(0, 200)}`),
    ...(fix ? [`  ↳ ${fix}`] : []),
  ];
}
