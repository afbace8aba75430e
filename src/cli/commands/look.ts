import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { LogLine } from '../../commands/logs.js';
import type { ReportView } from '../../commands/report.js';
import { messageOf, SwarmError } from '../../error/swarm-error.js';
import { stopSignal } from '../../process/stop-signal.js';
import { plain } from '../../report/markdown.js';
import {
  command,
  example,
  exitByOutcome,
  globalFlags,
  printResult,
  printRun,
  program,
  projectOptions,
  wholeNumber,
} from '../program.js';
import { isTerminal, print, say, stdoutColors } from '../terminal.js';

program.commandsGroup('Look:');

command('status [tasks...]', 'show how tasks stand')
  .addHelpText('after', example('swarm status fix-login'))
  .action(async (tasks: string[]) => {
    const { status } = await import('../../commands/status.js');
    const view = await status({ ...projectOptions(), tasks });
    await printResult(view, async () => (await import('../task-lines.js')).statusLines(view, tasks.length > 0));
  });

command('wait [tasks...]', 'wait until tasks have settled; exit 1 if one failed')
  .addHelpText('after', example('swarm wait --json'))
  .action(async (tasks: string[]) => {
    const { wait } = await import('../../commands/wait.js');
    const progress = await (await import('../progress.js')).showProgress();
    const view = await wait({ ...projectOptions(), ...progress, tasks, signal: stopSignal() }).finally(progress.close);
    await printRun(view);
    exitByOutcome(view);
  });

command('logs [tasks...]', 'show what set-up, the agent and the checks printed')
  .addHelpText('after', example('swarm logs -f fix-login'))
  .option('-f, --follow', 'go on until the tasks have settled')
  .option('--attempt <n>', 'only this attempt', wholeNumber)
  .option('--raw', "the prompt, and the agent's output as it was printed")
  .action(async (tasks: string[], flags) => {
    const { logs } = await import('../../commands/logs.js');
    const readerGone = new AbortController();
    process.stdout.on('error', () => readerGone.abort());
    const signal = AbortSignal.any([stopSignal(), readerGone.signal]);
    let heading = '';
    const onLine = (line: LogLine): void => {
      const before = heading;
      heading = `── ${line.id}, attempt ${line.attempt}: ${line.source}`;
      if (globalFlags().json) print(JSON.stringify({ schema: 1, ...line }));
      else print(heading === before ? line.text : `${stdoutColors.dim(heading)}\n${line.text}`);
    };
    await logs({ ...projectOptions(), ...flags, tasks, onLine, signal });
    if (heading === '') say('There are no logs yet.');
  });

command('diff [tasks...]', 'show what tasks changed, against their base')
  .addHelpText('after', example('swarm diff fix-login --stat'))
  .option('--attempt <n>', 'what this attempt left', wholeNumber)
  .option('--since-last', 'for a revision, only what changed since the result that it revises')
  .option('--stat', 'only the files and line counts')
  .option('--raw', 'the exact bytes, secrets included, for git apply')
  .action(async (tasks: string[], flags) => {
    const { diff } = await import('../../commands/diff.js');
    const result = await diff({ ...projectOptions(), ...flags, tasks });
    await printResult(result, ({ diffs }) => {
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
      say(`The diff of ${id} is altered: secrets are redacted, and text is shown as UTF-8. For git apply, add --raw.`);
    }
  });

command('report [tasks...]', 'sum up tasks, with what needs a decision first')
  .addHelpText('after', example('swarm report --since 12h'))
  .option('--since <time>', 'every task that changed within this time, as in 12h')
  .option('--all', 'every project on this Redis')
  .addOption(new Option('--agents', 'compare the agents and models (default: --since 30d)').conflicts('html'))
  .addOption(new Option('--markdown', 'print Markdown').conflicts('html'))
  .option('--html [file]', 'one self-contained page, to this file or to stdout')
  .action(async (tasks: string[], { since, all, agents, markdown, html }) => {
    const { json, C: folder = '.' } = globalFlags();
    if (json && (markdown || html === true)) {
      throw new SwarmError('input', { message: 'Only one of --json, --markdown and --html can go to stdout' });
    }
    // Or `--html fix-login`, or `--html tasks/fix-login.md`, would write over what it was meant to select.
    if (typeof html === 'string' && !/\.html?$/i.test(html)) {
      throw new SwarmError('input', {
        message: `The file for --html must end in .html, and ${html} does not`,
        hint: 'Name tasks before --html',
      });
    }
    const { report, reportAgents } = await import('../../commands/report.js');
    const { agentLines, reportLines } = await import('../report-lines.js');
    const { renderAgents, renderMarkdown } = await import('../../report/report-markdown.js');
    if (agents) {
      const view = await reportAgents({ ...projectOptions(), tasks, since, all });
      return printResult(view, () => (markdown ? [renderAgents(view)] : agentLines(view)));
    }
    const view = await report({ ...projectOptions(), tasks, since, all });
    if (html) await writePage(view, html === true ? undefined : resolve(folder, html));
    await printResult(view, () => (markdown ? [renderMarkdown(view)] : html ? [] : reportLines(view)));
  });

command('ui', 'show tasks in a local page: timeline, evidence, diffs and logs')
  .addHelpText('after', example('swarm ui --port 7777'))
  .option('--port <number>', 'listen on this port of 127.0.0.1 (default: any that is free)', portNumber)
  .option('--no-open', 'only print the address')
  .action(async ({ port, open }) => {
    const { ui } = await import('../../web/serve.js');
    const onReady = async (url: string): Promise<void> => {
      await printResult({ schema: 1, url }, () => [url]);
      if (!isTerminal(process.stdout)) return;
      say('Whoever has this address can act on your tasks. Ctrl-C stops the page, and no task.');
      if (!open) return;
      const opening = import('open').then((browser) => browser.default(url));
      await opening.catch(() => say('No browser could be started. Open the address yourself.'));
    };
    await ui({ ...projectOptions(), port, onReady, signal: stopSignal() });
  });

function colored(patch: string): string {
  const { green, red, cyan } = stdoutColors;
  return patch.replace(/^[-+@].*/gm, (line) =>
    line[0] === '+' ? green(line) : line[0] === '-' ? red(line) : cyan(line),
  );
}

async function writePage(view: ReportView, file?: string): Promise<void> {
  const page = (await import('../../report/report-html.js')).renderHtml(view);
  if (file === undefined) return print(page);
  const { writeWhole } = await import('../../publish/status-files.js');
  await writeWhole(file, page).catch((error) => {
    throw new SwarmError('input', { file, message: `Cannot write here (${messageOf(error)})` });
  });
  say(`Wrote ${file}`);
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a port from 0 to 65535.');
}
