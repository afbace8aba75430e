// In the order of `--help`.
import { keepHeapLean, keepWorkerLean } from '../process/lean-heap.js';
import './commands/work.js';
import './commands/look.js';
import './commands/control.js';
import './commands/land.js';
import './commands/relay.js';
import './commands/set-up.js';
import { readFileSync } from 'node:fs';
import { packageFile } from '../config/package.js';
import { SwarmError } from '../error/swarm-error.js';
import { reportError, tellIfUnattended } from './errors.js';
import { example, globalFlags, program, projectOptions } from './program.js';
import { flush, watchOutput } from './terminal.js';

program
  .description('Runs task files through coding agents in git worktrees, and verifies every "done".')
  .version(JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version)
  .option('-C <dir>', 'work as if started in this folder')
  .option('--json', 'print the result as JSON')
  .option('--verbose', 'show stack traces')
  .addHelpText('after', example('swarm run tasks/*.md'))
  .hook('preAction', async ({ args: [name = ''] }, command) => {
    // The MCP server reads the env file at each call, where an error reaches the user. Completion has no use for it.
    if (name === 'mcp' || name === 'completion') return;
    if (name === 'relay') keepHeapLean();
    if (name === 'run' || name === 'worker') keepWorkerLean();
    const loading = (await import('../config/env-file.js')).loadEnvFile(projectOptions());
    const startsANight = ['run', 'submit'].includes(name) && !command.opts().dryRun;
    await (startsANight ? loading.catch(tellIfUnattended) : loading);
  });

watchOutput();

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode ??= reportError(error, globalFlags());
}
const lost = await flush();
if (lost) {
  const message = `The output could not be written: ${lost.message}`;
  const code = reportError(new SwarmError('missing', { message }), {});
  process.exitCode ||= code;
  await flush();
}
process.exit();
