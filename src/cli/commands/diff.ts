import type { Command } from 'commander';
import { plain } from '../../report/markdown.js';
import { defineCommand, printResult, projectOptions, wholeNumber } from '../command.js';
import { isTerminal, print, say, stdoutColors } from '../terminal.js';

export const diffCommand: Command = defineCommand(
  'diff [tasks...]',
  'show what tasks changed, against their base',
  'swarm diff fix-login --stat',
)
  .option('--attempt <n>', 'what this attempt left', wholeNumber)
  .option('--since-last', 'for a revision, only what changed since the result that it revises')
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
      say(`The diff of ${id} is altered: secrets are redacted, and text is shown as UTF-8. For git apply, add --raw.`);
    }
  });

function colored(patch: string): string {
  const { green, red, cyan } = stdoutColors;
  return patch.replace(/^[-+@].*/gm, (line) =>
    line[0] === '+' ? green(line) : line[0] === '-' ? red(line) : cyan(line),
  );
}
