import type { Command } from 'commander';
import type { Dropped } from '../../commands/drop.js';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const dropCommand: Command = defineCommand(
  'drop <tasks...>',
  'discard a task’s branch, snapshots and logs',
  'swarm drop fix-login',
).action(async (tasks: string[], _flags, command: Command) => {
  const { drop } = await import('../../commands/drop.js');
  await printResult(command, await drop({ ...projectOptions(command), tasks }), droppedLines);
});

function droppedLines({ dropped, reinstated, stranded }: Dropped): string[] {
  return [
    ...dropped.map(({ id, commit, landed, edited }) => {
      if (landed) return `Removed the branch and logs of ${id}. It has landed, so only git revert undoes it.`;
      return `Dropped ${id}${edited ? ', with the commits that you added to its branch' : ''}.${commit ? ` To get its work back: git branch NAME ${commit.slice(0, 12)}` : ''}`;
    }),
    ...reinstated.map((id) => `The earlier result, ${id}, stands again. To discard it too: swarm drop ${id}`),
    ...stranded.map((id) => `${id} builds on dropped work, and cannot land.`),
  ];
}
