import type { Command } from 'commander';
import { plain } from '../../report/markdown.js';
import { addCommand, printResult, projectOptions } from '../command.js';
import { printJson } from '../terminal.js';
import { addCompletionCommand } from './completion.js';
import { addDoctorCommand } from './doctor.js';
import { addNewCommand } from './new.js';
import { addScheduleCommand } from './schedule.js';

/** The commands that prepare a repository or a machine. */
export function addSetupCommands(program: Command): void {
  program.commandsGroup('Set up:');

  addCommand(program, 'init', "write a swarm.yaml with this project's set-up and checks", 'swarm init')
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

  addNewCommand(program);
  addDoctorCommand(program);
  addScheduleCommand(program);
  addCompletionCommand(program);

  addCommand(program, 'schema', 'print the JSON Schema of swarm.yaml, for editors', 'swarm schema --write')
    .option('--write', 'write it to .swarm/schema.json, which a swarm.yaml from init points to')
    .action(async (flags, command: Command) => {
      if (!flags.write) return printJson((await import('../../config/json-schema.js')).configSchema());
      const { writeSchema } = await import('../../setup/schema.js');
      await printResult(command, await writeSchema(projectOptions(command)), ({ file }) => [`Wrote ${plain(file)}`]);
    });
}
