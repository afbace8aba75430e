import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { networkVariables, pickVariables } from '../../process/environment.js';
import type { AgentRequest, Role } from '../agent.js';
import { serverNamed } from '../cli.js';
import { readText } from '../files.js';
import { Json } from '../json.js';
import { serverMark } from './shell.js';

/** The provider, the model and the login. Without `cleanupPeriodDays`, a run would delete the user's older sessions. */
const isPassedOn = picomatch([
  '{apiKeyHelper,proxyAuthHelper,awsAuthRefresh,awsCredentialExport,gcpAuthRefresh,forceLogin*}',
  '{model,fallbackModel,modelOverrides,availableModels,effortLevel,alwaysThinkingEnabled}',
  'cleanupPeriodDays',
]);

/** Not all of `CLAUDE_*`: a swarm that was started from a Claude Code session would pass on that session's own. */
const providerVariables = [
  '{ANTHROPIC_*,API_TIMEOUT_MS,MAX_THINKING_TOKENS,BASH_*_TIMEOUT_MS,DISABLE_*}',
  'CLAUDE_CODE_{OAUTH_*,USE_*,SKIP_*_AUTH,CLIENT_*,CERT_STORE,API_KEY_*,MAX_*,EFFORT_LEVEL,DISABLE_*}',
  '{AWS_*,AZURE_*,GOOGLE_*,GCLOUD_*,CLOUDSDK_*,CLOUD_ML_REGION,VERTEX_*}',
  '{NODE_EXTRA_CA_CERTS,SSL_CERT_*,DO_NOT_TRACK}',
];

const defaults = {
  // About 15 seconds. The usual ten retries take three minutes, even for a wrong key.
  CLAUDE_CODE_MAX_RETRIES: '5',
  // The usual two minutes would cut a test suite short. The task's `timeout` still applies.
  BASH_DEFAULT_TIMEOUT_MS: '600000',
  BASH_MAX_TIMEOUT_MS: '7200000',
};

const fixed = {
  // A background command would keep the CLI alive after its answer.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  // That memory is shared with the user's own sessions.
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1',
  CLAUDE_CODE_RETRY_WATCHDOG: '0',
  CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: '0',
};

export function claudeHome(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));
}

/** The JSON for `--settings`. Of the user's own it has the login, the provider, the model, and what they deny. */
export async function claudeSettings(request: AgentRequest, variables: Record<string, string>): Promise<string> {
  const { passedOn, env, deny } = await readSettings();
  return JSON.stringify({
    ...passedOn,
    env: { ...env, ...fixed, ...variables },
    permissions: { deny: [...deny, ...deniedInWorktree(request)] },
    sandbox: { enabled: false },
    disableAllHooks: true,
  });
}

/** The JSON for `--mcp-config`. A project's `.mcp.json` is no source, since an earlier attempt may have written it. */
export async function claudeServers({ mcp = [], checkout }: AgentRequest): Promise<string> {
  const file = join(process.env.CLAUDE_CONFIG_DIR ? claudeHome() : homedir(), '.claude.json');
  const user = Json.parse(mcp.length > 0 ? await readText(file) : '{}');
  const known = { ...user.table('mcpServers'), ...user.table('projects', checkout, 'mcpServers') };
  const servers = mcp.map((name) => {
    const server = serverNamed(name, known, file);
    return [name, 'command' in server ? { ...server, env: { ...Object(server.env), [serverMark]: '1' } } : server];
  });
  return JSON.stringify({ mcpServers: Object.fromEntries(servers) });
}

/** For Claude Code itself, not for its commands: its login, and any variable that a helper or a server names. */
export async function claudeVariables(servers = ''): Promise<Record<string, string>> {
  const named = variablesIn(JSON.stringify((await readSettings()).passedOn) + servers);
  return {
    ...defaults,
    ...pickVariables([...providerVariables, ...networkVariables, ...named]),
    // Claude Code runs in the worktree, where a relative path would mean another folder.
    ...(process.env.CLAUDE_CONFIG_DIR && { CLAUDE_CONFIG_DIR: claudeHome() }),
    ...fixed,
  };
}

/** Restricted mode loads the project's top CLAUDE.md and its rules, but not the user's, nor those further down. */
export async function claudeInstructions(role: Role): Promise<string> {
  const processes = 'A process ends with the command that started it, so start a server and use it in one command.';
  if (role !== 'author') return processes;
  const notes = [
    'Before you change a file, read any CLAUDE.md or AGENTS.md in its folder or above it that you have not been shown.',
    'The file tools work only inside the working directory, and do not write tool settings such as .npmrc or .vscode.',
    'You may use Bash to read other files, and to change such settings when the task calls for it.',
    processes,
  ];
  return `${notes.join('\n')}\n\n${await readText(join(claudeHome(), 'CLAUDE.md'))}`;
}

/** The file tools run outside the sandbox and cannot leave the worktree, so only the paths inside it need rules. */
function deniedInWorktree({ worktree, sandbox }: AgentRequest): string[] {
  const tools = { write: [], read: ['Edit'], deny: ['Edit', 'Read'] };
  return (sandbox?.paths ?? [])
    .filter(([path]) => path.startsWith(worktree + sep))
    .flatMap(([path, access]) => tools[access].map((tool) => `${tool}(/${path.replace(/[\\*?[\]]/g, '\\$&')})`));
}

async function readSettings(): Promise<{ passedOn: object; env: object; deny: string[] }> {
  const user = Json.parse(await readText(join(claudeHome(), 'settings.json')));
  const pick = (from: object, isWanted: (name: string) => boolean): object =>
    Object.fromEntries(Object.entries(from).filter(([name]) => isWanted(name)));
  const passedOn = pick(user.table(), isPassedOn);
  const isWanted = picomatch([...providerVariables, ...networkVariables, ...variablesIn(JSON.stringify(passedOn))]);
  return { passedOn, env: pick(user.table('env'), isWanted), deny: user.texts('permissions', 'deny') };
}

function variablesIn(text: string): string[] {
  return text.match(/(?<=\$\{?)[A-Za-z_]\w*/g) ?? [];
}
