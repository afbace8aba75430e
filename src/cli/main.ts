import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packageFile } from '../config/package.js';
import { SwarmError } from '../error/swarm-error.js';
import { projectOptions } from './command.js';
import { acceptCommand } from './commands/accept.js';
import { cancelCommand } from './commands/cancel.js';
import { cleanCommand } from './commands/clean.js';
import { completionCommand } from './commands/completion.js';
import { diffCommand } from './commands/diff.js';
import { doctorCommand } from './commands/doctor.js';
import { dropCommand } from './commands/drop.js';
import { execCommand } from './commands/exec.js';
import { initCommand } from './commands/init.js';
import { landCommand } from './commands/land.js';
import { logsCommand } from './commands/logs.js';
import { mcpCommand } from './commands/mcp.js';
import { newCommand } from './commands/new.js';
import { pauseCommand } from './commands/pause.js';
import { planCommand } from './commands/plan.js';
import { relayCommand } from './commands/relay.js';
import { reportCommand } from './commands/report.js';
import { resumeCommand } from './commands/resume.js';
import { retryCommand } from './commands/retry.js';
import { runCommand } from './commands/run.js';
import { scheduleCommand } from './commands/schedule.js';
import { schemaCommand } from './commands/schema.js';
import { statusCommand } from './commands/status.js';
import { stopCommand } from './commands/stop.js';
import { submitCommand } from './commands/submit.js';
import { uiCommand } from './commands/ui.js';
import { verifyCommand } from './commands/verify.js';
import { waitCommand } from './commands/wait.js';
import { workerCommand } from './commands/worker.js';
import { reportError, tellIfUnattended } from './errors.js';
import { flush, watchOutput } from './terminal.js';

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
    // It reads the env file at each call, where an error reaches the user.
    if (command === mcpCommand) return;
    const readsMuch = [command, command.parent].some((each) => ['run', 'worker', 'relay'].includes(each?.name() ?? ''));
    if (readsMuch) (await import('../process/lean-heap.js')).keepHeapLean();
    const { loadEnvFile } = await import('../config/env-file.js');
    const loading = loadEnvFile(projectOptions(command));
    const startsANight = ['run', 'submit'].includes(command.name()) && !command.opts().dryRun;
    await (startsANight ? loading.catch(tellIfUnattended(command)) : loading);
  })
  .exitOverride();

const groups = {
  'Work:': [planCommand, runCommand, submitCommand, workerCommand, execCommand, mcpCommand],
  'Look:': [statusCommand, waitCommand, logsCommand, diffCommand, reportCommand, uiCommand],
  'Control:': [
    retryCommand,
    cancelCommand,
    verifyCommand,
    acceptCommand,
    pauseCommand,
    resumeCommand,
    cleanCommand,
    stopCommand,
  ],
  'Land:': [landCommand, dropCommand],
  'Change agents:': [relayCommand],
  'Set up:': [initCommand, newCommand, doctorCommand, scheduleCommand, completionCommand, schemaCommand],
};
for (const [heading, commands] of Object.entries(groups)) {
  for (const command of commands) program.addCommand(command.helpGroup(heading));
}

watchOutput();

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode ??= reportError(error, program.opts());
}
const lost = await flush();
if (lost) {
  const message = `The output could not be written: ${lost.message}`;
  const code = reportError(new SwarmError('missing', { message }), {});
  process.exitCode ||= code;
  await flush();
}
process.exit();
