import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findBubblewrap } from '../../sandbox/bubblewrap.js';
import { requireSandbox } from '../../sandbox/sandboxed.js';
import type { AgentRequest, BuiltInAgent } from '../agent.js';
import { askCli, type Cli, findProgram, requireCli, unavailable, unknownModel } from '../cli.js';
import { cliHealth } from '../health.js';
import { jsonSchema } from '../schema.js';
import { codexSessions } from './rollout.js';
import { confineCommands, inCodexSandbox, sandboxArguments } from './sandbox.js';
import { codexHome, codexProvider, codexSettings, codexVariables, configFile, readConfig } from './settings.js';
import { codexStreamReader } from './stream.js';

const withoutUserSettings = ['--ignore-user-config', '--ignore-rules'];

const cli: Cli = {
  name: 'codex',
  install: 'npm install -g @openai/codex',
  help: ['exec', '--help'],
  flags: ['--json', '--color', '-C', '-m', '-c', '--output-schema', '--enable', '--disable', ...withoutUserSettings],
  noPrompt: /No prompt provided/,
};

const setVariable = 'Codex’s provider needs its key, where the worker starts or in swarm’s env file';

export const codex: BuiltInAgent = {
  title: 'Codex',
  cli,
  sandboxed: true,
  takesSchema: true,
  needsPrices: true,
  sessions: codexSessions,
  reader: codexStreamReader,
  login,
  loginFiles: () => [join(codexHome(), 'auth.json')],
  health: (sandbox = true, use) => cliHealth(codex, use, sandbox ? startSandbox : undefined),
  inOwnSandbox: (request, command) => inCodexSandbox(cli, request, command),

  async require(_checkout, sandbox = true) {
    await Promise.all([requireCli(cli), codexVariables()]);
    // With a broken sandbox Codex does nothing, and still exits 0. It uses this same bubblewrap.
    if (sandbox && findBubblewrap() !== undefined) await requireSandbox();
  },

  async invocation(request) {
    const { worktree, model, env, resume } = request;
    const own = await codexSettings(request);
    const settings = [
      ...own.settings,
      'approval_policy="never"',
      'agents.enabled=false',
      ...projectSettings(request),
      // A login shell would replace PATH.
      'allow_login_shell=false',
    ];
    const { args, PATH } = await confineCommands(request);
    return {
      command: [
        ...[await findProgram(cli), 'exec', '--json', '--color', 'never', '-C', worktree],
        ...withoutUserSettings,
        ...(model === undefined ? [] : ['-m', model]),
        ...settings.flatMap((setting) => ['-c', setting]),
        ...args,
        ...['--disable', 'unbounded_connection_retries', '--disable', 'shell_snapshot'],
        ...(await schemaArguments(request)),
        ...(resume === undefined ? ['-'] : ['resume', resume, '-']),
      ],
      env: { ...own.env, ...env, PATH },
    };
  },

  diagnose({ exitCode, failure = '', started, stderr }) {
    if (!started && (exitCode === 2 || /unknown feature flag/i.test(stderr)))
      return `Codex refused its arguments. Update it: ${cli.install}`;
    if (!started && /config\.toml|error loading config|CODEX_HOME|model provider/i.test(stderr))
      return `Codex cannot load its settings. Correct ${configFile()}`;
    if (/^Missing environment variable/.test(failure)) return setVariable;
    return unknownModel.test(failure) ? 'Correct `model` in the task, swarm.yaml or Codex’s config.toml' : undefined;
  },
};

function projectSettings({ worktree, role }: AgentRequest): string[] {
  // A worktree inherits the checkout's trust, so Codex would start the servers that an attempt put in `.codex/`.
  const distrust = `projects={${JSON.stringify(worktree)}={trust_level="untrusted"}}`;
  // A skill is loaded when the prompt names it, as a diff in the prompt can.
  if (role !== 'author') return [distrust, 'project_doc_max_bytes=0', 'features.skip_host_skill_discovery=true'];
  if (!existsSync(join(worktree, '.codex'))) return [];
  // It does not load that file in an untrusted project.
  return [distrust, 'developer_instructions="First read AGENTS.md, if the project has one."'];
}

async function schemaArguments({ schema, promptFile }: AgentRequest): Promise<string[]> {
  if (schema === undefined) return [];
  const file = join(dirname(promptFile), 'schema.json');
  await writeFile(file, jsonSchema(schema, 'strict'));
  return ['--output-schema', file];
}

async function startSandbox(): Promise<void> {
  await requireSandbox();
  const args = ['sandbox', ...sandboxArguments({ paths: [], network: false }), '--', 'true'];
  const { ok, lastLine } = await askCli(cli, args, await codexVariables());
  const hint = `Update Codex (${cli.install}), or set \`sandbox: false\` in swarm.yaml to run without one`;
  if (!ok) throw unavailable(`Codex’s sandbox cannot start (${lastLine})`, hint);
}

/** `codex login status` knows neither of CODEX_API_KEY nor of another provider's key. */
async function login(): Promise<string> {
  const { name, provider } = codexProvider(await readConfig());
  const key = provider.text('env_key');
  if (process.env[key ?? 'CODEX_API_KEY']) return `${key ?? 'CODEX_API_KEY'} is set`;
  if (key) throw unavailable(`${key} is not set`, setVariable);
  if (name !== 'openai' && provider.get('requires_openai_auth') !== true) return `left to the provider ${name}`;
  if ((await askCli(cli, ['login', 'status'], await codexVariables())).ok) return 'logged in';
  throw unavailable('not logged in', 'Run codex login, or set your provider’s API key');
}
