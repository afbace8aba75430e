import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { envFilePath } from '../../config/env-file.js';
import { requireSandbox } from '../../sandbox/sandboxed.js';
import type { BuiltInAgent } from '../agent.js';
import { askCli, type Cli, findProgram, requireCli, unavailable } from '../cli.js';
import { cliHealth } from '../health.js';
import { Json } from '../json.js';
import { jsonSchema } from '../schema.js';
import { claudeStreamReader } from './conversation.js';
import { claudeSessions } from './session.js';
import { claudeHome, claudeInstructions, claudeServers, claudeSettings, claudeVariables } from './settings.js';
import { requireOwnShellPrefix, writeCommandWrapper, writeServerWrapper } from './shell.js';

const options = [
  ...['--print', '--output-format', 'stream-json', '--verbose'],
  // No settings file is read, since an earlier attempt may have written it, and the file tools stay in the worktree.
  ...['--restricted', '--strict-mcp-config', '--disable-slash-commands'],
  ...['--permission-mode', 'acceptEdits', '--permission-prompts', 'none'],
  ...['--allowedTools', 'Bash'],
];

const tools = { write: 'Bash,Read,Edit,Write,Glob,Grep', read: 'Bash,Read,Glob,Grep' };

const cli: Cli = {
  name: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  help: ['--help'],
  flags: [
    ...options.filter((word) => word.startsWith('--')),
    ...['--tools', '--add-dir', '--settings', '--model', '--json-schema', '--resume'],
  ],
  noPrompt: /Input must be provided/,
};

/** An attachment is a file that the prompt names after an `@`, as a diff in the prompt can. */
const withoutInstructions = { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1', CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' };

const logIn = 'Run claude auth login, or set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from claude setup-token';

export const claude: BuiltInAgent = {
  title: 'Claude Code',
  cli,
  sandboxed: true,
  takesSchema: true,
  sessions: claudeSessions,
  reader: claudeStreamReader,
  login,
  loginFiles: () => ['.oauth_refresh.lock', '.credentials.json'].map((name) => join(claudeHome(), name)),
  health: (sandbox = true, use) => cliHealth(claude, use, sandbox ? startSandbox : undefined),

  async require(_checkout, sandbox = true) {
    await requireCli(cli);
    await findBash();
    if (sandbox) await startSandbox();
  },

  async scheduleWarning() {
    if (process.platform !== 'darwin' || (await loginMethod().catch(() => undefined)) !== 'claude.ai') return undefined;
    return {
      detail:
        'Claude Code keeps its login in the macOS keychain, which a scheduled job may not reach. A rehearsal from a terminal cannot show that',
      fix: `Run claude setup-token, and add the token to ${envFilePath()} as CLAUDE_CODE_OAUTH_TOKEN=…`,
    };
  },

  async invocation(request) {
    const { worktree, promptFile, model, env, mcp = [], role, access, schema, resume } = request;
    const folder = dirname(promptFile);
    const bash = await findBash();
    const variables = {
      ...(role !== 'author' && withoutInstructions),
      CLAUDE_CODE_SHELL: bash,
      // Its commands tell it their last folder through a file there.
      ...(request.sandbox && { CLAUDE_CODE_TMPDIR: request.sandbox.shared }),
      CLAUDE_CODE_SHELL_PREFIX: await writeCommandWrapper(join(folder, 'run-command'), bash, request),
    };
    // Files, because the user's settings can hold a key, and arguments are public.
    const inFile = async (name: string, text: string): Promise<string> => {
      await writeFile(join(folder, name), text, { mode: 0o600 });
      return join(folder, name);
    };
    const servers = await claudeServers(request);
    const serverTools = ['--allowedTools', ...mcp.map((name) => `mcp__${name}`)];
    if (mcp.length > 0) await writeServerWrapper(variables.CLAUDE_CODE_SHELL_PREFIX);
    return {
      command: [
        ...[await findProgram(cli), ...options, '--tools', tools[access]],
        ...(mcp.length === 0 ? [] : ['--mcp-config', await inFile('claude-mcp.json', servers), ...serverTools]),
        // Restricted mode reads CLAUDE.md only from a folder that is added by name.
        ...(role === 'author' ? ['--add-dir', worktree] : []),
        ...['--settings', await inFile('claude-settings.json', await claudeSettings(request, variables))],
        ...['--append-system-prompt-file', await inFile('claude-instructions.md', await claudeInstructions(role))],
        ...(model === undefined ? [] : ['--model', model]),
        ...(schema === undefined ? [] : ['--json-schema', jsonSchema(schema, 'lenient')]),
        ...(resume === undefined ? [] : ['--resume', resume]),
      ],
      env: { ...env, ...(await claudeVariables(servers)), ...variables },
    };
  },

  diagnose({ failure = '', started, stderr }) {
    if (!started && /unknown option|option .* is invalid/i.test(stderr))
      return `Claude Code refused its arguments. Update it: ${cli.install}`;
    if (!started && /settings|configuration (error|file)/i.test(stderr))
      return `Claude Code cannot load its settings. Correct ${join(claudeHome(), 'settings.json')}`;
    if (/issue with the selected model|model\b.{0,100}(not exist|not found|not available)/i.test(failure))
      return 'Correct `model` in the task, swarm.yaml or Claude Code’s settings.json';
    if (/API Error: 403\b/.test(failure)) return 'The provider refuses this account. Check its access to the model';
    return undefined;
  },
};

function findBash(): Promise<string> {
  return findProgram({ name: 'bash', install: 'sudo apt install bash' });
}

async function startSandbox(): Promise<void> {
  await Promise.all([requireSandbox(), requireOwnShellPrefix()]);
}

async function login(): Promise<string> {
  const method = await loginMethod();
  if (method !== undefined) return `logged in (${method})`;
  throw unavailable('not logged in', logIn);
}

async function loginMethod(): Promise<string | undefined> {
  const status = Json.parse((await askCli(cli, ['auth', 'status'], await claudeVariables())).output);
  return status.get('loggedIn') === true ? String(status.get('authMethod')) : undefined;
}
