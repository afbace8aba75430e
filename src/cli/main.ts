#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packageFile } from '../config/package.js';
import { projectOptions } from './command.js';
import { addControlCommands } from './commands/control.js';
import { addLandCommands } from './commands/land.js';
import { addLookCommands } from './commands/look.js';
import { addRelayCommands } from './commands/relay.js';
import { addReportCommand } from './commands/report.js';
import { addSetupCommands } from './commands/set-up.js';
import { addUiCommand } from './commands/ui.js';
import { addWorkCommands } from './commands/work.js';
import { reportError, tellIfUnattended } from './errors.js';
import { flush } from './terminal.js';

const { version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));

const program = new Command('swarm')
  .description('Runs task files through coding agents in git worktrees, and verifies every "done".')
  .version(version)
  .option('-C <dir>', 'work as if started in this folder')
  .option('--json', 'print the result as JSON')
  .option('--verbose', 'show stack traces')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', '\nExample:\n  swarm run tasks/*.md')
  .hook('preAction', async (_program, command) => {
    const readsMuch = [command, command.parent].some((each) => ['run', 'worker', 'relay'].includes(each?.name() ?? ''));
    if (readsMuch) (await import('../process/lean-heap.js')).keepHeapLean();
    const { loadEnvFile } = await import('../config/env-file.js');
    const loading = loadEnvFile(projectOptions(command));
    const startsANight = ['run', 'submit'].includes(command.name()) && !command.opts().dryRun;
    await (startsANight ? loading.catch(tellIfUnattended(command)) : loading);
  })
  .exitOverride();

addWorkCommands(program);
addLookCommands(program);
addReportCommand(program);
addUiCommand(program);
addControlCommands(program);
addLandCommands(program);
addRelayCommands(program);
addSetupCommands(program);

// A reader that has seen enough, such as `head`, or a terminal that was closed, is no reason to drop running work.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode ??= reportError(error, program.opts());
}
await flush();
process.exit();
