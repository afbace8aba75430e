import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { entryPoint } from '../../config/package.js';
import { stopSignal } from '../../process/stop-signal.js';
import { oneLine } from '../../report/markdown.js';
import { tellIfUnattended } from '../errors.js';
import {
  command,
  concurrencyOption,
  example,
  exitByOutcome,
  globalFlags,
  printResult,
  printRun,
  program,
  projectOptions,
  unlessStopped,
} from '../program.js';
import { say } from '../terminal.js';

program.commandsGroup('Work:');

command('plan <goal...>', 'have an agent turn a goal, or a file that holds one, into task files')
  .addHelpText('after', example('swarm plan "Add discount codes to the cart"'))
  .option('--out <dir>', "the folder to write to (default: the repository's tasks/)")
  .option('--agent <name>', "the agent that plans (default: the project's first)")
  .action(async (words: string[], flags) => {
    const { plan } = await import('../../commands/plan.js');
    const { planLines } = await import('../plan-lines.js');
    const signal = stopSignal();
    const planned = await unlessStopped(signal, plan({ ...projectOptions(), ...flags, goal: words.join(' '), signal }));
    if (!planned) return say('Stopped. No task was written.');
    await printResult(planned, () => planLines(planned, globalFlags().C));
    if (planned.tasks.length === 0) process.exitCode ??= 1;
  });

submitting('run <files...>', 'submit task files or GitHub issues, and work in the foreground until they have settled')
  .addHelpText('after', example('swarm run tasks/*.md -j 2'))
  .action(async (files: string[], flags) => {
    const { run } = await import('../../commands/run.js');
    const progress = await (await import('../progress.js')).showProgress();
    const signal = stopSignal(progress.onStop);
    const running = run({ ...projectOptions(), ...flags, ...progress, files, signal });
    const view = await running.finally(progress.close).catch(tellIfUnattended);
    await printRun(view);
    if (signal.aborted) say('Run the same command again to go on.');
    exitByOutcome(view);
  });

submitting('submit <files...>', 'queue task files or GitHub issues, and return')
  .addHelpText('after', example('swarm submit tasks/*.md && swarm wait'))
  .option('--no-start', 'start no background worker')
  .option('--dry-run', 'only say what would be queued or skipped, and why')
  .action(async (files: string[], flags) => {
    const { planSubmit, submit } = await import('../../commands/submit.js');
    const options = { ...projectOptions(), ...flags, files };
    if (!flags.dryRun) return printRun(await submit(options).catch(tellIfUnattended));
    await printResult(await planSubmit(options), ({ tasks, skipped, reasons, checks }) => [
      ...tasks.flatMap(({ name }) => [
        oneLine(`Would queue ${name}: ${reasons[name]}`),
        ...(checks[name] ?? []).map((run) => `  check: ${oneLine(run)}`),
      ]),
      ...skipped.map(({ file, why }) => oneLine(`Would skip ${file}: ${why}`)),
      tasks.length + skipped.length === 0 && 'No tasks.',
    ]);
  });

command('worker', "serve this clone's queue")
  .addHelpText('after', example('swarm worker -j 8 --drain'))
  .addOption(concurrencyOption())
  .option('--drain', 'exit once every task has settled')
  .action(async (flags) => {
    const { worker } = await import('../../commands/worker.js');
    const progress = await (await import('../progress.js')).showProgress();
    const signal = stopSignal(progress.onStop);
    const onReady = (): void => progress.onNotice('The worker is ready.');
    await worker({ ...projectOptions(), ...flags, ...progress, signal, onReady }).finally(progress.close);
  });

command('exec <task> <handoff> <status>', 'one judged attempt in the current worktree, without Redis')
  .addHelpText('after', example('swarm exec task.md out/handoff.md out/status.md'))
  .action(async (task: string, handoff: string, status: string) => {
    const { exec } = await import('../../commands/exec.js');
    const { stateOf } = await import('../task-lines.js');
    const view = await exec({ ...projectOptions(), task, handoff, status, signal: stopSignal() });
    for (const { cause } of view.tasks) if (cause) say(`✗ ${oneLine(cause, 1000)}`);
    await printResult(view, ({ tasks }) => tasks.map((ended) => `${oneLine(ended.name)}: ${stateOf(ended)}`));
    if (view.tasks.some(({ state }) => state !== 'completed')) process.exitCode ??= 1;
  });

command('mcp', 'let Codex or Claude Code queue tasks and read results: an MCP server on stdio')
  .addHelpText('after', example('codex mcp add swarm -- swarm mcp\n  claude mcp add --scope user swarm -- swarm mcp'))
  .action(async () => {
    // A program of its own, so that no other command loads the SDK, and an upgrade takes no part of it away.
    const { serveMcp }: typeof import('../../mcp/serve.js') = await import(pathToFileURL(entryPoint('mcp')).href);
    await serveMcp({ ...projectOptions(), signal: stopSignal() });
  });

function submitting(usage: string, description: string): Command {
  return command(usage, description)
    .addOption(concurrencyOption())
    .option('--force', 'queue a file even if it was submitted before')
    .option('--until <time>', 'end what has not finished by then, as in 07:00 or 6h')
    .option('--budget <amount>', 'for the whole run, as in 20usd or 5M (tokens)');
}
