import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { ReportView } from '../../commands/report.js';
import { messageOf, SwarmError } from '../../error/swarm-error.js';
import { defineCommand, type GlobalFlags, printResult, projectOptions } from '../command.js';
import { print, say } from '../terminal.js';

export const reportCommand: Command = defineCommand(
  'report [tasks...]',
  'sum up tasks, with what needs a decision first',
  'swarm report --since 12h',
)
  .option('--since <time>', 'every task that changed within this time, as in 12h')
  .option('--all', 'every project on this Redis')
  .addOption(new Option('--agents', 'compare the agents and models (default: --since 30d)').conflicts('html'))
  .addOption(new Option('--markdown', 'print Markdown').conflicts('html'))
  .option('--html [file]', 'one self-contained page, to this file or to stdout')
  .action(async (tasks: string[], { since, all, agents, markdown, html }, command: Command) => {
    const { json, C: folder = '.' } = command.optsWithGlobals<GlobalFlags>();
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
    if (agents) {
      const view = await reportAgents({ ...projectOptions(command), tasks, since, all });
      return printResult(command, view, async () =>
        markdown
          ? [(await import('../../report/report-markdown.js')).renderAgents(view)]
          : (await import('../report-lines.js')).agentLines(view),
      );
    }
    const view = await report({ ...projectOptions(command), tasks, since, all });
    if (html) await writePage(view, html === true ? undefined : resolve(folder, html));
    await printResult(command, view, async () => {
      if (markdown) return [(await import('../../report/report-markdown.js')).renderMarkdown(view)];
      return html ? [] : (await import('../report-lines.js')).reportLines(view);
    });
  });

async function writePage(view: ReportView, file?: string): Promise<void> {
  const page = (await import('../../report/report-html.js')).renderHtml(view);
  if (file === undefined) return print(page);
  const { writeWhole } = await import('../../publish/status-files.js');
  await writeWhole(file, page).catch((error) => {
    throw new SwarmError('input', { file, message: `Cannot write here (${messageOf(error)})` });
  });
  say(`Wrote ${file}`);
}
