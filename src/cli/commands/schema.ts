import type { Command } from 'commander';
import { plain } from '../../report/markdown.js';
import { defineCommand, printResult, projectOptions } from '../command.js';
import { printJson } from '../terminal.js';

export const schemaCommand: Command = defineCommand(
  'schema',
  'print the JSON Schema of swarm.yaml, for editors',
  'swarm schema --write',
)
  .option('--write', 'write it to .swarm/schema.json, which a swarm.yaml from init points to')
  .action(async (flags, command: Command) => {
    if (!flags.write) return printJson((await import('../../config/json-schema.js')).configSchema());
    const { writeSchema } = await import('../../setup/schema.js');
    await printResult(command, await writeSchema(projectOptions(command)), ({ file }) => [`Wrote ${plain(file)}`]);
  });
