import type { Command } from 'commander';
import { stopSignal } from '../../process/stop-signal.js';
import { oneLine } from '../../report/markdown.js';
import { addCommand, concurrencyOption, exitByOutcome, printResult, printRun, projectOptions } from '../command.js';
import { tellIfUnattended } from '../errors.js';
import { say } from '../terminal.js';

const stopping = 'Stopping: saving the work in hand. A second signal exits at once.';

/** The commands that start work. */
export function addWorkCommands(program: Command): void {
  program.commandsGroup('Work:');

  addCommand(
    program,
    'run <files...>',
    'submit task files, and work in the foreground until they have settled',
    'swarm run tasks/*.md -j 2',
  )
    .addOption(concurrencyOption())
    .option('--force', 'queue a file even if it was submitted before')
    .option('--until <time>', 'end what has not finished by then, as in 07:00 or 6h')
    .option('--budget <amount>', 'for the whole run, as in 20usd or 5M (tokens)')
    .action(async (files: string[], flags, command: Command) => {
      const [{ run }, { showProgress }] = await Promise.all([
        import('../../commands/run.js'),
        import('../progress.js'),
      ]);
      const progress = await showProgress();
      const signal = stopSignal(() => progress.onNotice(stopping));
      const view = await run({ ...projectOptions(command), ...flags, ...progress, files, signal })
        .finally(progress.close)
        .catch(tellIfUnattended(command));
      await printRun(command, view);
      if (signal.aborted) say('Run the same command again to go on.');
      exitByOutcome(view);
    });

  addCommand(program, 'submit <files...>', 'queue task files, and return', 'swarm submit tasks/*.md && swarm wait')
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

  addCommand(program, 'worker', "serve this clone's queue", 'swarm worker -j 8 --drain')
    .addOption(concurrencyOption())
    .option('--drain', 'exit once every task has settled')
    .action(async (flags, command: Command) => {
      const [{ worker }, { showProgress }] = await Promise.all([
        import('../../commands/worker.js'),
        import('../progress.js'),
      ]);
      const progress = await showProgress();
      const signal = stopSignal(() => progress.onNotice(stopping));
      const onReady = (): void => progress.onNotice('The worker is ready.');
      await worker({ ...projectOptions(command), ...flags, ...progress, signal, onReady }).finally(progress.close);
    });

  addCommand(
    program,
    'exec <task> <handoff> <status>',
    'one judged attempt in the current worktree, without Redis',
    'swarm exec task.md out/handoff.md out/status.md',
  ).action(async (task: string, handoff: string, status: string, _flags, command: Command) => {
    const [{ exec }, lines] = await Promise.all([import('../../commands/exec.js'), import('../task-lines.js')]);
    const view = await exec({ ...projectOptions(command), task, handoff, status, signal: stopSignal() });
    for (const { cause } of view.tasks) if (cause) say(`✗ ${oneLine(cause, 1000)}`);
    await printResult(command, view, ({ tasks }) =>
      tasks.map((ended) => `${oneLine(ended.name)}: ${lines.stateOf(ended)}`),
    );
    if (view.tasks.some(({ state }) => state !== 'completed')) process.exitCode ??= 1;
  });
}
