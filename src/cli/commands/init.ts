import type { Command } from 'commander';
import { plain } from '../../report/markdown.js';
import { defineCommand, printResult, projectOptions } from '../command.js';

export const initCommand: Command = defineCommand(
  'init',
  "write a swarm.yaml with this project's set-up and checks",
  'swarm init',
)
  .option('--force', 'replace an existing one')
  .action(async (flags, command: Command) => {
    const [{ init }, { writeSchema }] = await Promise.all([
      import('../../setup/init.js'),
      import('../../setup/schema.js'),
    ]);
    const result = await init({ ...projectOptions(command), ...flags });
    await writeSchema(projectOptions(command));
    await printResult(command, result, ({ file, setup, checks, notes }) =>
      [
        `Wrote ${file}`,
        ...setup.map((run) => `  set-up: ${run}`),
        ...checks.map(({ run }) => `  check: ${run}`),
        ...notes,
      ].map(plain),
    );
  });
