import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { envFilePath } from '../../config/env-file.js';
import { secretsInFile } from '../../redact/known-secrets.js';
import { packageCaches } from './caches.js';

export type Access = 'write' | 'read' | 'deny';

/** All may be read and nothing written, except as `paths` says. The deepest path decides. */
export interface SandboxPolicy {
  /** Real paths that exist, parents before their children. */
  paths: [path: string, access: Access][];
  /** False: a private loopback only. */
  network: boolean;
  /** The folders or files in which unix sockets may be made and reached. No other may be. */
  sockets?: string[];
  /** The ports of a proxy on the host's loopback, which a command may reach without the network. */
  ports?: number[];
}

export interface SandboxRequest {
  worktree: string;
  /** The user's checkout and git folder. They stay read-only even inside a temporary folder. */
  protect: string[];
  /** swarm's own state. */
  hide: string[];
  /** Further writable paths, from the settings. */
  write: string[];
  /** Whether the user allowed the host's network and services. */
  network: boolean;
  /** Set-up gets the network and the registries' logins. */
  setup?: boolean;
}

const logins = ['.ssh', '.aws', '.azure', '.gnupg', '.kube', '.git-credentials', '.pgpass', '.docker/config.json'];
const configLogins = ['gh', 'gcloud', 'anthropic', 'git/credentials', 'swarm'];
const claudeFiles = ['.credentials.json', 'settings.json', 'projects', 'backups', 'history.jsonl'];
const shellHistories = ['.bash_history', '.zsh_history'];
const shellFiles = ['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile'];
const registryLogins = ['.npmrc', '.yarnrc.yml', '.netrc', '.pypirc', '.cargo/credentials.toml'];

export function sandboxPolicy(request: SandboxRequest): SandboxPolicy {
  const home = homedir();
  const write = request.write.map((path) => resolve(request.worktree, path.replace(/^~(?=\/|$)/, home)));
  const mayHoldSecrets = request.setup ? shellFiles : [...shellFiles, ...registryLogins];
  const rules: [Access, string[]][] = [
    ['read', [home]],
    ['write', ['/tmp', tmpdir(), ...packageCaches()]],
    ['read', request.protect],
    ['deny', [...request.hide, ...credentials(home), ...(request.network ? [] : controlSockets())]],
    ['deny', mayHoldSecrets.map((file) => join(home, file)).filter(holdsSecret)],
    ['write', [request.worktree, ...write]],
    // An agent's CLI runs git outside the sandbox, and would follow this file to a config that a command wrote.
    ['read', [join(request.worktree, '.git')]],
  ];
  const paths = new Map<string, Access>();
  for (const [access, listed] of rules) {
    for (const path of listed.filter(existsSync)) paths.set(realpathSync(path), access);
  }
  return {
    // Codex cannot start with a denied path inside a denied folder, so only rules that change something are kept.
    paths: [...paths]
      .filter(([path, access]) => access !== inherited(paths, path))
      .sort(([a], [b]) => a.length - b.length),
    network: request.network || request.setup === true,
  };
}

function inherited(paths: Map<string, Access>, path: string): Access | undefined {
  const parent = dirname(path);
  return parent === path ? undefined : (paths.get(parent) ?? inherited(paths, parent));
}

function credentials(home: string): string[] {
  const { XDG_CONFIG_HOME, CODEX_HOME, CLAUDE_CONFIG_DIR } = process.env;
  return [
    ...[...logins, ...shellHistories].map((path) => join(home, path)),
    ...configLogins.map((path) => join(XDG_CONFIG_HOME || join(home, '.config'), path)),
    ...['auth.json', 'config.toml', 'sessions'].map((path) => join(CODEX_HOME || join(home, '.codex'), path)),
    ...claudeFiles.map((path) => join(CLAUDE_CONFIG_DIR || join(home, '.claude'), path)),
    join(CLAUDE_CONFIG_DIR || home, '.claude.json'),
    envFilePath(),
  ];
}

/** Whoever can talk to one of these can run a command outside the sandbox. */
function controlSockets(): string[] {
  const uid = process.getuid?.();
  const fixed = ['/run/docker.sock', '/run/podman', '/run/dbus', '/run/WSL', '/run/screen', '/tmp/.X11-unix'];
  const session = ['bus', 'systemd', 'docker.sock', 'podman', 'keyring', 'gnupg'].map(
    (name) => `/run/user/${uid}/${name}`,
  );
  return [...fixed, ...session, `/tmp/tmux-${uid}`, process.env.SSH_AUTH_SOCK ?? ''];
}

function holdsSecret(file: string): boolean {
  return existsSync(file) && secretsInFile(readFileSync(file, 'utf8')).length > 0;
}
