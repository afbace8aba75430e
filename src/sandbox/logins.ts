import { existsSync, readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { glob } from 'tinyglobby';
import { envFilePath } from '../config/env-file.js';
import { fields, tryGit } from '../git/git.js';
import { secretsInFile } from '../redact/known-secrets.js';
import { usersCargoHome, usersGradleHome } from './caches.js';

const logins = ['.ssh', '.aws', '.azure', '.gnupg', '.kube', '.git-credentials', '.pgpass', '.docker/config.json'];
const configLogins = ['gh', 'gcloud', 'anthropic', 'git/credentials', 'swarm', 'fish'];
const codexFiles = ['auth.json', '.credentials.json', 'config.toml', 'sessions', 'shell_snapshots', 'history.jsonl'];
const claudeFiles = ['.credentials.json', 'settings.json', 'projects', 'backups', 'history.jsonl'];
const shellHistories = ['.bash_history', '.zsh_history', '.zsh_sessions', '.local/share/fish/fish_history'];
const shellFiles = [
  ...['.bashrc', '.bash_profile', '.bash_login', '.bash_aliases', '.profile'],
  ...['.zshrc', '.zshenv', '.zprofile', '.zlogin'],
];
const registryLogins = ['.netrc', '.pypirc', '.cargo/credentials.toml', '.cargo/credentials', '.gem/credentials'];
const toolSettings = [
  ...['.npmrc', '.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.config/pnpm/rc', '.gitconfig', '.config/git/config'],
  ...['.config/pip/pip.conf', '.pip/pip.conf', '.config/uv/uv.toml', '.config/pypoetry/auth.toml', '.config/go/env'],
  ...['.cargo/config.toml', '.m2/settings.xml', '.gradle/gradle.properties', '.bundle/config'],
];
/** These keys hold a login whatever their value looks like. */
const loginKey = /_auth|npmAuth|extraheader *=|password *[=:>]/i;
/** In Maven's settings. `value` is that of a header, such as a token's. */
const loginElement = /(?<=<(password|passphrase|value)>)(?:[^<]|<!\[CDATA\[.*?\]\]>)+(?=<\/\1>)/gs;

/** What no sandboxed command may read. */
export function credentials(): string[] {
  const home = homedir();
  const { XDG_CONFIG_HOME, CODEX_HOME, CLAUDE_CONFIG_DIR } = process.env;
  return [
    ...[...logins, ...shellHistories].map((path) => join(home, path)),
    ...configLogins.map((path) => join(XDG_CONFIG_HOME || join(home, '.config'), path)),
    ...codexFiles.map((path) => join(CODEX_HOME || join(home, '.codex'), path)),
    ...claudeFiles.map((path) => join(CLAUDE_CONFIG_DIR || join(home, '.claude'), path)),
    join(CLAUDE_CONFIG_DIR || home, '.claude.json'),
    ...[geminiHome(), openCodeFolder('config'), openCodeFolder('data'), openCodeFolder('state')],
    ...shellFiles.map((path) => join(home, path)).filter((file) => withoutSecrets(file) !== undefined),
    envFilePath(),
  ];
}

export function geminiHome(): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

export function openCodeFolder(kind: 'config' | 'data' | 'state' | 'cache'): string {
  const usual = { config: '.config', data: '.local/share', state: '.local/state', cache: '.cache' }[kind];
  return join(process.env[`XDG_${kind.toUpperCase()}_HOME`] || join(homedir(), usual), 'opencode');
}

/** Files that hold nothing but the logins of package registries. */
export function registryCredentials(): string[] {
  const { CARGO_HOME } = process.env;
  return [...registryLogins.map((path) => join(homedir(), path)), CARGO_HOME ? `${CARGO_HOME}/credentials.toml` : ''];
}

/**
 * The dotfiles that only their owner may read, which is how tools store a login that no list here names. In a home
 * whose shell start-up or git settings are as private, the mode says nothing, and hiding them all would break every tool.
 */
export async function privateFiles(): Promise<string[]> {
  const cwd = homedir();
  const isPrivate = (file: string): boolean =>
    ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0o044) & 0o144) === 0;
  const ordinary = [...shellFiles, '.gitconfig'].map((path) => join(cwd, path)).filter(existsSync);
  if (ordinary.length > 0 && ordinary.every(isPrivate)) return [];
  // A file that is gone when the sandbox starts would stop it.
  const ignore = ['.{cache,codex,claude,Trash}', '**/*{tmp,lock,.sw?,-wal,-shm,-journal}*'];
  const files = await glob(['.*', '.*/*', '.config/*/*'], {
    cwd,
    ignore,
    absolute: true,
    dot: true,
    followSymbolicLinks: false,
    expandDirectories: false,
  });
  const settings = new Set([...settingsFiles(), ...ordinary]);
  return files.filter((file) => !settings.has(file) && isPrivate(file));
}

/** Files that hold a tool's settings, and sometimes a login among them. */
export function settingsFiles(): string[] {
  const moved = [join(usersCargoHome(), 'config.toml'), join(usersGradleHome(), 'gradle.properties')];
  return [...new Set([...toolSettings.map((path) => join(homedir(), path)), ...moved])];
}

/** A file's text without its secrets. `undefined` if it has none. */
export function withoutSecrets(file: string): string | undefined {
  if (!existsSync(file) || !statSync(file).isFile()) return undefined;
  const text = readFileSync(file, 'utf8');
  const secrets = secretsInFile(text).flatMap((secret) => secret.split('\n').filter(Boolean));
  const plain = text.replace(/(?<=https?:\/\/)[^/\s]+@/g, '');
  // XML that has lost a line may no longer parse.
  const kept = file.endsWith('.xml')
    ? secrets.reduce((rest, secret) => rest.replaceAll(secret, ''), plain.replace(loginElement, ''))
    : plain
        .split('\n')
        .filter((line) => !loginKey.test(line) && !secrets.some((secret) => line.includes(secret)))
        .join('\n');
  return kept === text ? undefined : kept;
}

const searches = new LRUCache<string, Promise<string[]>>({ max: 64, noUpdateTTL: true });

/** The `.env` files of the user's other projects: those near the checkout, and in the home. */
export async function nearbyEnvFiles(checkout: string): Promise<string[]> {
  // On macOS, looking into Documents or Desktop would raise a dialog.
  const roots = new Set([dirname(checkout), ...(process.platform === 'darwin' ? [] : [homedir()])]);
  return (await Promise.all([...roots].map((cwd) => recentEnvFilesIn(cwd, 3, 30_000)))).flat();
}

/** The checkout's `.env` files that git ignores. */
export async function ignoredEnvFiles(checkout: string): Promise<string[]> {
  const input = (await envFilesIn(checkout, 3)).map((file) => `${file}\0`).join('');
  return fields((await tryGit({ cwd: checkout }, ['check-ignore', '-z', '--stdin'], { input })).stdout);
}

/** A custom agent runs outside the sandbox and can read the checkout's `.env` files, so their secrets are watched for. */
export async function secretsInEnvFiles(checkout: string): Promise<string[]> {
  const texts = (await recentEnvFilesIn(checkout, 2, 1000)).map((file) => readFile(file, 'utf8').catch(() => ''));
  return (await Promise.all(texts)).flatMap(secretsInFile);
}

function recentEnvFilesIn(cwd: string, deep: number, ttl: number): Promise<string[]> {
  const files = searches.get(`${deep} ${cwd}`) ?? envFilesIn(cwd, deep);
  searches.set(`${deep} ${cwd}`, files, { ttl });
  return files;
}

function envFilesIn(cwd: string, deep: number): Promise<string[]> {
  const ignore = ['**/node_modules', 'proc', 'sys', 'usr', 'Library', '**/*.{example,sample,template}'];
  return glob('**/.env{,rc,.*}', { cwd, deep, absolute: true, followSymbolicLinks: false, ignore });
}
