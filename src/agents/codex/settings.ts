import { readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'smol-toml';
import { networkVariables, pickVariables } from '../../process/environment.js';
import { secretValues } from '../../redact/known-secrets.js';
import { quoteWord } from '../../shell/script.js';
import type { AgentRequest } from '../agent.js';
import { serverNamed, unavailable } from '../cli.js';
import { resolveFrom } from '../files.js';
import { isObject, Json } from '../json.js';

type Table = Record<string, unknown>;
type Variables = Record<string, string>;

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
export async function codexSettings(request: AgentRequest): Promise<{ settings: string[]; env: Variables }> {
  const [config, keys, servers] = [await readConfig(), {}, {} as Table];
  const chosen = providerSettings(config, keys);
  for (const [index, name] of (request.mcp ?? []).entries()) {
    const server = withoutKeys(serverNamed(name, config.table('mcp_servers'), configFile()), keys);
    const definition = await withLauncher(server, join(dirname(request.promptFile), `mcp-${index}.sh`));
    // Nobody is there to approve a call, so Codex would refuse it.
    servers[name] = { default_tools_approval_mode: 'approve', ...definition, enabled: true };
  }
  const off = [...featuresOff.map((feature) => `features.${feature}`), 'skills.include_instructions'];
  const given = Object.entries({ ...chosen, mcp_servers: servers }).filter(([, value]) => value !== undefined);
  return {
    settings: [...given.map(([name, value]) => `${name}=${toml(value)}`), ...off.map((name) => `${name}=false`)],
    env: { ...variablesFor({ ...chosen, servers }), ...keys },
  };
}

/** For asking Codex about itself. */
export async function codexVariables(): Promise<Variables> {
  return variablesFor(providerSettings(await readConfig(), {}));
}

export function codexProvider(config: Json): { name: string; provider: Json } {
  const name = config.text('model_provider') ?? 'openai';
  return { name, provider: config.at('model_providers', name) };
}

function providerSettings(config: Json, keys: Variables): Table {
  const { name, provider } = codexProvider(config);
  const [table, catalog] = [provider.table(), config.text('model_catalog_json')];
  // Given as an argument, a relative path would lead into the worktree.
  const inHome = (path = '.'): string => resolveFrom(codexHome(), path);
  if (table.auth) table.auth = { ...provider.table('auth'), cwd: inHome(provider.text('auth', 'cwd')) };
  refuseKeysInAddresses(config.table());
  return {
    ...Object.fromEntries(Object.entries(config.table()).filter(([key]) => isPassedOn(key))),
    model_providers: Object.keys(table).length > 0 ? { [name]: withoutKeys(table, keys) } : undefined,
    model_catalog_json: catalog && inHome(catalog),
    web_search: config.get('web_search') === 'disabled' ? 'disabled' : undefined,
    otel: config.get('otel', 'metrics_exporter') === 'none' ? { metrics_exporter: 'none' } : undefined,
  };
}

/** Moves the token and headers of a provider or a server to `keys`, and names those variables in their place. */
function withoutKeys(table: Table, keys: Variables): Table {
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
    const named = Object.entries(rest.env_http_headers ?? {});
    const set = named.filter(([, name]) => process.env[String(name)]);
    rest.env_http_headers = Object.fromEntries([...named, ...moved, ...set]);
  }
  return rest;
}

/** Codex reads no address from a variable. */
function refuseKeysInAddresses(table: Table): void {
  const addresses = Object.entries(table).filter(([key]) => key.endsWith('url'));
  const queries = addresses.flatMap(([, url]) => [...new URLSearchParams(String(url).split('?')[1])]);
  const parts = [...addresses, ...queries, ...Object.entries(table.query_params ?? {})];
  const [name] = parts.find(([key, value]) => secretValues({ [key]: String(value) }).length > 0) ?? [];
  const message = `An address in ${configFile()} holds a key (${name}), which other users would see in Codex’s arguments`;
  if (name) throw unavailable(message, 'Give the key by `env_key`, `bearer_token_env_var` or `http_headers`');
}

/** A server's arguments and variables often hold a key, so a private script has them. */
async function withLauncher({ command, args, env, ...rest }: Table, script: string): Promise<Table> {
  if (command === undefined) return rest;
  const exports = Object.entries(env ?? {}).map(([name, value]) => `export ${quoteWord(`${name}=${value}`)}\n`);
  const words = [command, args ?? []].flat().map(String).map(quoteWord);
  await writeFile(script, `${exports.join('')}exec ${words.join(' ')}\n`, { mode: 0o600 });
  // In the worktree, `npx` or `python -m` would run what an earlier attempt left there.
  return { cwd: homedir(), ...rest, command: '/bin/sh', args: [script] };
}

/** For Codex itself, not for its commands: its login, and any variable that the settings name, such as a provider's key. */
function variablesFor(settings: Table): Variables {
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
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`)}}`;
}

export function configFile(): string {
  return join(codexHome(), 'config.toml');
}

export async function readConfig(): Promise<Json> {
  try {
    const config = new Json(parse(new TextDecoder().decode(await readFile(configFile()))));
    // A default profile can name the provider, and without it the code would go to another one.
    return new Json({ ...config.table(), ...config.table('profiles', String(config.get('profile'))) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return new Json({});
    // The parser's message quotes the file, which can hold a key.
    throw unavailable('Codex’s settings cannot be read as TOML', `Correct ${configFile()}`);
  }
}
