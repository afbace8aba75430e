import type { Command } from 'commander';
import type { LogLine } from '../../commands/logs.js';
import { stopSignal } from '../../process/stop-signal.js';
import { plain } from '../../report/markdown.js';
import { describeHold } from '../../task/hold.js';
import {
  addCommand,
  exitByOutcome,
  type GlobalFlags,
  printResult,
  printRun,
  projectOptions,
  wholeNumber,
} from '../command.js';
import { isTerminal, print, say, stdoutColors } from '../terminal.js';

/** The commands that only look. With no task named, each takes the latest run and anything unsettled. */
export function addLookCommands(program: Command): void {
  program.commandsGroup('Look:');

  addCommand(program, 'status [tasks...]', 'show how tasks stand', 'swarm status fix-login').action(
    async (tasks: string[], _flags, command: Command) => {
      const { status } = await import('../../commands/status.js');
      await printResult(command, await status({ ...projectOptions(command), tasks }), async (view) => {
        const { detailLines, runLines, waitLine } = await import('../task-lines.js');
        const waiting = view.tasks.some(({ state }) => state === 'queued' || state === 'running');
        const workers = view.workers.map(
          ({ host, pid, concurrency }) => `Worker: ${plain(host)}, process ${pid}, ${concurrency} at once`,
        );
        const nobody = waiting && workers.length === 0 ? ['No worker is running. Start one with: swarm worker'] : [];
        const holds = view.holds.map((hold) =>
          waitLine({ why: describeHold(hold.agent, hold), until: hold.until ?? undefined }),
        );
        const paused = view.paused ? ['The queue is paused. Go on with: swarm resume'] : [];
        return [
          ...(tasks.length > 0 ? view.tasks.flatMap(detailLines) : runLines(view)),
          ...paused,
          ...holds,
          ...workers,
          ...nobody,
        ];
      });
    },
  );

  addCommand(
    program,
    'wait [tasks...]',
    'wait until tasks have settled; exit 1 if one failed',
    'swarm wait --json',
  ).action(async (tasks: string[], _flags, command: Command) => {
    const [{ wait }, { showProgress }] = await Promise.all([
      import('../../commands/wait.js'),
      import('../progress.js'),
    ]);
    const progress = await showProgress();
    const view = await wait({ ...projectOptions(command), ...progress, tasks, signal: stopSignal() }).finally(
      progress.close,
    );
    await printRun(command, view);
    exitByOutcome(view);
  });

  addCommand(
    program,
    'logs [tasks...]',
    'show what set-up, the agent and the checks printed',
    'swarm logs -f fix-login',
  )
    .option('-f, --follow', 'go on until the tasks have settled')
    .option('--attempt <n>', 'only this attempt', wholeNumber)
    .option('--raw', "the prompt, and the agent's output as it was printed")
    .action(async (tasks: string[], flags, command: Command) => {
      const { logs } = await import('../../commands/logs.js');
      const readerGone = new AbortController();
      process.stdout.on('error', () => readerGone.abort());
      const signal = AbortSignal.any([stopSignal(), readerGone.signal]);
      let heading = '';
      const onLine = (line: LogLine): void => {
        const before = heading;
        heading = `── ${line.id}, attempt ${line.attempt}: ${line.source}`;
        if (command.optsWithGlobals<GlobalFlags>().json) print(JSON.stringify({ schema: 1, ...line }));
        else print(heading === before ? line.text : `${stdoutColors.dim(heading)}\n${line.text}`);
      };
      await logs({ ...projectOptions(command), ...flags, tasks, onLine, signal });
      if (heading === '') say('There are no logs yet.');
    });

  addCommand(program, 'diff [tasks...]', 'show what tasks changed, against their base', 'swarm diff fix-login --stat')
    .option('--attempt <n>', 'what this attempt left', wholeNumber)
    .option('--stat', 'only the files and line counts')
    .option('--raw', 'the exact bytes, secrets included, for git apply')
    .action(async (tasks: string[], flags, command: Command) => {
      const { diff } = await import('../../commands/diff.js');
      const result = await diff({ ...projectOptions(command), ...flags, tasks });
      await printResult(command, result, ({ diffs }) => {
        for (const { id, commit, text, base64 } of diffs) {
          if (text === '') say(commit === null ? `${id} has no saved work.` : `${id} changed nothing.`);
          else if (diffs.length > 1) print(stdoutColors.bold(`# ${id}`));
          // On a terminal, a file's content must not act on the screen.
          if (isTerminal(process.stdout)) process.stdout.write(colored(plain(text)));
          else process.stdout.write(base64 === undefined ? text : Buffer.from(base64, 'base64'));
        }
        return [];
      });
      for (const { id } of result.diffs.filter(({ altered }) => altered && !flags.raw)) {
        say(
          `The diff of ${id} is altered: secrets are redacted, and text is shown as UTF-8. For git apply, add --raw.`,
        );
      }
    });
}

function colored(patch: string): string {
  const { green, red, cyan } = stdoutColors;
  return patch.replace(/^[-+@].*/gm, (line) =>
    line[0] === '+' ? green(line) : line[0] === '-' ? red(line) : cyan(line),
  );
}
