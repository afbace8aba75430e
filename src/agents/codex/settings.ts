import { readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'smol-toml';
import { SwarmError } from '../../error/swarm-error.js';
import { networkVariables, pickVariables } from '../../process/environment.js';
import { secretValues } from '../../redact/known-secrets.js';
import { quoteWord } from '../../shell/script.js';
import type { AgentRequest } from '../agent.js';
import { chooseServers } from '../cli.js';
import { field } from '../transcript/rules.js';

type Table = Record<string, unknown>;

export interface Provider {
  name: string;
  /** The variable that holds its key. */
  key?: string;
  /** Whether it takes the login of `codex login`. */
  usesLogin: boolean;
}

/** The provider, the model and the login, and the user's choice not to be measured. */
const isPassedOn = picomatch([
  '{model_provider,oss_provider,openai_base_url,chatgpt_base_url,service_tier}',
  '{model,model_reasoning_*,model_supports_*,model_verbosity,model_context_window,model_auto_compact_*}',
  '{cli_auth_*,forced_login_method,forced_chatgpt_workspace_id,mcp_oauth_credentials_store}',
  '{analytics,feedback}',
]);

/** These come from the user's account or from other files than config.toml, or they outlive the run. */
const featuresOff = [
  ...['hooks', 'plugins', 'remote_plugin', 'apps', 'tool_suggest', 'skill_mcp_dependency_install', 'memories'],
  ...['daemon_auto_start', 'daemon_updates', 'in_app_updates'],
];

export function codexHome(): string {
  return resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));
}

/**
 * Stands in for the user's config.toml: values for `-c`, and variables for Codex itself. Arguments are public, so a
 * key goes in a variable. A home of swarm's own would not do: the keyring files a login under its home's path.
 */
export async function codexSettings(
  request: AgentRequest,
): Promise<{ settings: string[]; env: Record<string, string> }> {
  const config = await readConfig();
  const keys: Record<string, string> = {};
  const chosen = providerSettings(config, keys);
  const servers: Table = {};
  for (const [index, [name, server]] of chooseServers(config.mcp_servers, request.mcp ?? [], configFile()).entries()) {
    const launcher = join(dirname(request.promptFile), `mcp-${index}.sh`);
    const definition = await withLauncher(withoutKeys({ ...server }, keys), launcher);
    // Nobody is there to approve a call, so Codex would refuse it.
    servers[name] = { default_tools_approval_mode: 'approve', ...definition, enabled: true };
  }
  const settings: Table = {
    ...chosen,
    mcp_servers: servers,
    ...Object.fromEntries(featuresOff.map((feature) => [`features.${feature}`, false])),
    'skills.include_instructions': false,
  };
  return {
    settings: Object.entries(settings).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${toml(value)}`,
    ),
    env: { ...variablesFor(settings), ...keys },
  };
}

/** For asking Codex about itself. */
export async function codexVariables(): Promise<Record<string, string>> {
  return variablesFor(providerSettings(await readConfig(), {}));
}

export async function codexProvider(): Promise<Provider> {
  const config = await readConfig();
  const name = String(config.model_provider ?? 'openai');
  const provider = field(config.model_providers, name);
  const key = field(provider, 'env_key');
  const usesLogin = name === 'openai' || field(provider, 'requires_openai_auth') === true;
  return { name, key: typeof key === 'string' ? key : undefined, usesLogin };
}

function providerSettings(config: Table, keys: Record<string, string>): Table {
  const name = String(config.model_provider ?? 'openai');
  const provider = tableOf(field(config.model_providers, name));
  // Given as an argument, a relative path would lead into the worktree.
  const inHome = (path: unknown): string => resolve(codexHome(), String(path).replace(/^~(?=\/)/, homedir()));
  if (provider.auth) provider.auth = { ...tableOf(provider.auth), cwd: inHome(field(provider.auth, 'cwd') ?? '.') };
  refuseKeysInAddresses(config);
  return {
    ...Object.fromEntries(Object.entries(config).filter(([key]) => isPassedOn(key))),
    model_providers: Object.keys(provider).length > 0 ? { [name]: withoutKeys(provider, keys) } : undefined,
    model_catalog_json: config.model_catalog_json && inHome(config.model_catalog_json),
    web_search: config.web_search === 'disabled' ? 'disabled' : undefined,
    otel: field(config.otel, 'metrics_exporter') === 'none' ? { metrics_exporter: 'none' } : undefined,
  };
}

/** Moves the token and headers of a provider or a server to `keys`, and names those variables in their place. */
function withoutKeys(table: Table, keys: Record<string, string>): Table {
  const { experimental_bearer_token: token, http_headers: headers, ...rest } = table;
  const variable = (value: unknown): string => {
    const name = `SWARM_CODEX_KEY_${Object.keys(keys).length}`;
    keys[name] = String(value);
    return name;
  };
  refuseKeysInAddresses(rest);
  if (token) rest.env_key ??= variable(token);
  if (headers) {
    const moved = Object.entries(headers).map(([header, value]) => [header, variable(value)]);
    const set = Object.entries(tableOf(rest.env_http_headers)).filter(([, name]) => process.env[String(name)]);
    rest.env_http_headers = Object.fromEntries([...Object.entries(tableOf(rest.env_http_headers)), ...moved, ...set]);
  }
  return rest;
}

/** Codex reads no address from a variable. */
function refuseKeysInAddresses(table: Table): void {
  const addresses = Object.entries(table).filter(([key]) => key.endsWith('url'));
  const queries = addresses.flatMap(([, url]) => [...new URLSearchParams(String(url).split('?')[1])]);
  const parts = [...addresses, ...queries, ...Object.entries(tableOf(table.query_params))];
  const [name] = parts.find(([key, value]) => secretValues({ [key]: String(value) }).length > 0) ?? [];
  if (name === undefined) return;
  throw new SwarmError('missing', {
    message: `An address in ${configFile()} holds a key (${name}), which other users would see in Codex’s arguments`,
    hint: 'Give the key by `env_key`, `bearer_token_env_var` or `http_headers`',
  });
}

/** A server's arguments and variables often hold a key, so a private script has them. */
async function withLauncher({ command, args, env, ...rest }: Table, script: string): Promise<Table> {
  if (command === undefined) return rest;
  const exports = Object.entries(tableOf(env)).map(([name, value]) => `export ${quoteWord(`${name}=${value}`)}\n`);
  await writeFile(
    script,
    `${exports.join('')}exec ${[command, args ?? []].flat().map(String).map(quoteWord).join(' ')}\n`,
    {
      mode: 0o600,
    },
  );
  // In the worktree, `npx` or `python -m` would run what an earlier attempt left there.
  return { cwd: homedir(), ...rest, command: '/bin/sh', args: [script] };
}

/** For Codex itself, not for its commands: its login, and any variable that the settings name, such as a provider's key. */
function variablesFor(settings: Table): Record<string, string> {
  const text = JSON.stringify(settings);
  const named = text.match(/(?<=")[A-Za-z_]\w*(?="[^:])/g) ?? [];
  const cloud = text.includes('bedrock') ? ['AWS_*'] : [];
  const keyring = ['DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR'];
  const variables = pickVariables(['CODEX_*', 'OPENAI_*', ...named, ...cloud, ...keyring, ...networkVariables]);
  // Codex runs in the worktree, where a relative home would mean another folder.
  return variables.CODEX_HOME ? { ...variables, CODEX_HOME: codexHome() } : variables;
}

/** On one line, as `-c` takes it. */
function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`)}}`;
}

function tableOf(value: unknown): Table {
  return typeof value === 'object' ? { ...value } : {};
}

function configFile(): string {
  return join(codexHome(), 'config.toml');
}

async function readConfig(): Promise<Table> {
  try {
    const config = parse(new TextDecoder().decode(await readFile(configFile())));
    // A default profile can name the provider, and without it the code would go to another one.
    return { ...config, ...tableOf(field(config.profiles, String(config.profile))) };
  } catch (error) {
    if (field(error, 'code') === 'ENOENT') return {};
    // The parser's message quotes the file, which can hold a key.
    throw new SwarmError('missing', {
      message: 'Codex’s settings cannot be read as TOML',
      hint: `Correct ${configFile()}`,
    });
  }
}
