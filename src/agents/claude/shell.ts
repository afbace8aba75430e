import { writeFile } from 'node:fs/promises';
import { glob } from 'tinyglobby';
import { sandboxed } from '../../sandbox/sandboxed.js';
import { quoteWord } from '../../shell/script.js';
import type { AgentRequest } from '../agent.js';
import { unavailable } from '../cli.js';
import { readText } from '../files.js';

/**
 * Writes the script through which Claude Code runs each command, and gives it as a shell prefix. Commands so
 * get the checks' sandbox and variables. Claude Code's own sandbox would leave the user's branches writable, put
 * placeholder files in the worktree, and cut off local services even with `network: true`.
 */
export async function writeCommandWrapper(file: string, bash: string, { env, sandbox }: AgentRequest): Promise<string> {
  const shell = [bash, '-c'];
  const script = [
    '#!/bin/sh',
    // Starts over with no variables. The values are not arguments, which every user of the machine could read.
    '[ "$1" = clean ] || exec /usr/bin/env -i /bin/sh "$0" clean "$2"',
    ...Object.entries({ ...env, ...sandbox?.env })
      .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
      .map(([name, value]) => `export ${name}=${quoteWord(value)}`),
    `exec ${(sandbox ? sandboxed(sandbox, sandbox.wrap(shell)) : shell).map(quoteWord).join(' ')} "$2"`,
  ];
  await writeFile(file, `${script.join('\n')}\n`, { mode: 0o700 });
  // Claude Code cuts a prefix at its last " -", which must not be one in the path.
  return `${file} -c`;
}

/** In an MCP server's variables, and never in a command's. */
export const serverMark = 'SWARM_MCP_SERVER';

/** Claude Code starts an MCP server through the prefix too, but takes all of the prefix for the program's path. */
export async function writeServerWrapper(prefix: string): Promise<void> {
  // In the worktree, `npx` or `python -m` would run what an earlier attempt left there.
  await writeFile(prefix, `#!/bin/sh\n[ -n "$${serverMark}" ] && cd && exec /bin/sh -c "exec $1"\n`, { mode: 0o700 });
}

/** An organization's settings outrank swarm's, and a prefix of theirs would run the commands outside the sandbox. */
export async function requireOwnShellPrefix(): Promise<void> {
  const cwd = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';
  for (const file of await glob(['managed-settings.json', 'managed-settings.d/*.json'], { cwd, absolute: true })) {
    if (!(await readText(file)).includes('CLAUDE_CODE_SHELL_PREFIX')) continue;
    const message = `${file} sets CLAUDE_CODE_SHELL_PREFIX, so swarm cannot sandbox Claude Code’s commands`;
    throw unavailable(message, 'Use another agent, or set `sandbox: false` in swarm.yaml');
  }
}
