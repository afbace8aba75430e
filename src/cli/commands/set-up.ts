import { Argument, InvalidArgumentError, Option } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { oneLine, output, plain } from '../../report/markdown.js';
import type { Result, Status } from '../../setup/doctor/result.js';
import type { InitResult } from '../../setup/init.js';
import type { Scheduled } from '../../setup/schedule/schedule.js';
import type { Tried } from '../../setup/trial/try-plan.js';
import {
  command,
  concurrencyOption,
  example,
  printResult,
  program,
  projectOptions,
  unlessStopped,
} from '../program.js';
import { printJson, say, stdoutColors } from '../terminal.js';

program.commandsGroup('Set up:');

const shownOutputLines = { init: 8, doctor: 10 };

command('init', "find this project's set-up and checks, try them, and write swarm.yaml")
  .addHelpText('after', example('swarm init'))
  .option('--force', 'replace an existing one')
  .option('--no-trial', 'write what was found without running it')
  .action(async (flags) => {
    const { init } = await import('../../setup/init.js');
    const result = await init({ ...projectOptions(), ...flags, signal: stopSignal() });
    await (await import('../../setup/schema.js')).writeSchema(projectOptions());
    await printResult(result, (written) => initLines(written).map(plain));
  });

command('new [template]', 'write task files from a template, or list the templates')
  .addHelpText('after', example('swarm new add-tests --each "src/**/*.ts" --set check="npm test"'))
  .option('--set <key=value>', 'fill {{key}}; give it once for each key', withValue)
  .option('--each <globs...>', 'write one task for each file, with its path as {{file}}')
  .option('--name <name>', 'the name of a single task')
  .option('--out <dir>', "the folder to write to (default: the repository's tasks/)")
  .option('--force', 'replace task files that exist')
  .action(async (template: string | undefined, flags, self) => {
    const { shortPath, table } = await import('../task-lines.js');
    if (template !== undefined) {
      const { newTasks } = await import('../../setup/new/new-tasks.js');
      const written = await newTasks({ ...projectOptions(), ...flags, template });
      return printResult(written, ({ files }) => files.map(shortPath));
    }
    if (Object.keys(flags).length > 0) self.error('error: name the template first, right after "new"');
    const list = await (await import('../../setup/new/templates.js')).listTemplates(projectOptions());
    const rows = list.templates.map(({ name, title, required, optional }) => {
      return [name, [...required, ...optional.map((key) => `[${key}]`)].join(' '), title];
    });
    await printResult(list, () => table([['TEMPLATE', 'VALUES', 'TITLE'], ...rows]).map(plain));
  });

const looks = {
  ok: { mark: '✓', color: 'green', exitCode: 0 },
  warning: { mark: '!', color: 'yellow', exitCode: 0 },
  failing: { mark: '✗', color: 'red', exitCode: 1 },
  input: { mark: '✗', color: 'red', exitCode: 2 },
  missing: { mark: '✗', color: 'red', exitCode: 3 },
} as const satisfies Record<Status, object>;

command('doctor [files...]', 'check all that a run needs, and name each fix')
  .addHelpText('after', example('swarm doctor --rehearse "tasks/*.md"'))
  .option('--rehearse', "also run set-up and the checks on the base, in cron's environment; it spends no tokens")
  .option('--here', "rehearse in this shell's environment instead")
  .action(async (files: string[], flags) => {
    const { doctor } = await import('../../setup/doctor/doctor.js');
    const rehearse = Boolean(flags.rehearse || flags.here);
    if (rehearse) say('Rehearsing. This takes as long as set-up and the checks.');
    const signal = stopSignal();
    const options = { ...projectOptions(), ...flags, rehearse, files, signal };
    const diagnosis = await unlessStopped(signal, doctor(options));
    if (diagnosis === undefined) return;
    await printResult(diagnosis, ({ results }) => doctorLines(results));
    process.exitCode ??= Math.max(...diagnosis.results.map(({ status }) => looks[status].exitCode));
  });

const making = ['install', 'until', 'concurrency'];

command('schedule [when] [files...]', 'print or install a crontab line that runs task files')
  .addHelpText('after', example('swarm schedule "0 2 * * *" "tasks/*.md" --until 07:00 --install'))
  .option('--until <HH:MM>', 'end each night at this time')
  .addOption(concurrencyOption())
  .option('--install', 'add the line to your crontab, and the secrets that it needs to the env file')
  .addOption(new Option('--list', "show swarm's lines in your crontab").conflicts([...making, 'remove']))
  .addOption(new Option('--remove [id]', "remove this repository's lines, or the one with this id").conflicts(making))
  .action(async (when: string | undefined, files: string[], flags, self) => {
    const managing = flags.list || flags.remove !== undefined;
    if (managing === (when !== undefined)) self.error('error: give either a schedule and files, or --list or --remove');
    if (flags.list) return printSchedules();
    if (managing) return unschedule(flags.remove === true ? undefined : flags.remove);
    const { schedule } = await import('../../setup/schedule/schedule.js');
    const scheduled = await schedule({ ...projectOptions(), ...flags, when, files });
    await printResult(scheduled, ({ line }) => [line]);
    for (const remark of scheduleRemarks(scheduled)) say(plain(remark));
  });

command('completion', 'print a script that completes swarm in a shell')
  .addHelpText('after', example('eval "$(swarm completion bash)"'))
  .addArgument(new Argument('[shell]').choices(['bash', 'zsh', 'fish']))
  .addOption(new Option('--offer').hideHelp())
  .action(async (shell: 'bash' | 'zsh' | 'fish' | undefined, flags, self) => {
    const { printOffers, scripts } = await import('../completion.js');
    if (flags.offer) return printOffers();
    if (shell === undefined) return self.error('error: name a shell: bash, zsh or fish');
    await printResult({ schema: 1, shell, script: scripts[shell] }, ({ script }) => [script]);
  });

command('schema', 'print the JSON Schema of swarm.yaml, for editors')
  .addHelpText('after', example('swarm schema --write'))
  .option('--write', 'write it to .swarm/schema.json, which a swarm.yaml from init points to')
  .action(async (flags) => {
    if (!flags.write) return printJson((await import('../../config/json-schema.js')).configSchema());
    const { writeSchema } = await import('../../setup/schema.js');
    await printResult(await writeSchema(projectOptions()), ({ file }) => [`Wrote ${plain(file)}`]);
  });

function initLines({ file, setup, checks, trial, notes }: InitResult): string[] {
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
    ...tail.slice(-shownOutputLines.init).map((line) => `    ${line.slice(0, 200)}`),
    ...(fix ? [`  ↳ ${fix}`] : []),
  ];
}

function withValue(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Write it as key=value.');
  return { ...earlier, [key.trim()]: value.replace(/\r\n?/g, '\n') };
}

function doctorLines(results: Result[]): string[] {
  const width = Math.max(...results.map(({ name }) => name.length));
  return results.flatMap(({ name, status, detail, output: printed, fix }) => [
    `${stdoutColors[looks[status].color](looks[status].mark)} ${oneLine(name).padEnd(width)}  ${oneLine(detail)}`,
    ...(printed ? output(printed).split('\n').slice(-shownOutputLines.doctor) : []),
    ...(fix ? [`  ↳ ${oneLine(fix, 1000)}`] : []),
  ]);
}

async function printSchedules(): Promise<void> {
  const { listSchedules } = await import('../../setup/schedule/crontab.js');
  const installed = await listSchedules();
  await printResult(installed, ({ schedules }) => schedules.map(({ line }) => plain(line)));
  if (installed.schedules.length === 0) say('Your crontab has no line of swarm’s.');
}

async function unschedule(id: string | undefined): Promise<void> {
  const { removeSchedules } = await import('../../setup/schedule/crontab.js');
  const result = await removeSchedules({ ...projectOptions(), id: id?.replace(/^swarm:/, '') });
  await printResult(result, ({ removed }) =>
    removed.length > 0 ? removed.map((entry) => `Removed ${entry.id}`) : ['Nothing to remove.'],
  );
}

const crontabLines = {
  added: 'Added to your crontab.',
  replaced: 'Replaced the earlier line for these task files in your crontab.',
  unchanged: 'Your crontab already has this line.',
};

function scheduleRemarks({ crontab, next, log, script, envFile, warnings }: Scheduled): string[] {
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
