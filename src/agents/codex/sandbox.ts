import { readdirSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Sandbox } from '../../sandbox/open.js';
import { isWithin, type PathRule, type SandboxPolicy } from '../../sandbox/policy.js';
import { quoteWord } from '../../shell/script.js';
import type { AgentRequest, Invocation, SandboxedRequest } from '../agent.js';
import { type Cli, findProgram, readHelp } from '../cli.js';

const proxyVariable = '[a-z_]*(https?|all|ftp|wss?|pip|npm_config|use_env|get_use)_proxy';

export function sandboxArguments(policy?: SandboxPolicy): string[] {
  if (!policy) return ['-c', 'default_permissions=":danger-full-access"', '--disable', 'network_proxy'];
  return [
    ...['-c', 'default_permissions="swarm"', '-c', `permissions.swarm=${permissionProfile(policy)}`],
    // With no domain allowed, the proxy gives commands a loopback of their own. With the network simply
    // off, they could neither listen on a port nor, in Node, start a child.
    ...[policy.network ? '--disable' : '--enable', 'network_proxy'],
  ];
}

/**
 * The arguments that confine Codex's commands and choose their variables, and the PATH for Codex itself. On Linux it
 * finds the sandbox's script there as its bubblewrap, which adds the checks' mounts to those of Codex's own profile.
 */
export async function confineCommands(
  request: Pick<AgentRequest, 'worktree' | 'env' | 'sandbox'>,
): Promise<{ args: string[]; PATH: string }> {
  const { worktree, env, sandbox } = request;
  const bwrapFolder = sandbox?.bwrapScript ? [dirname(sandbox.bwrapScript)] : [];
  const { PATH = env.PATH ?? '', ...set } = { ...sandbox?.env, ...(await startupFile(sandbox)) };
  const variables = [
    'inherit="all"',
    'ignore_default_excludes=true',
    `include_only=${JSON.stringify(Object.keys({ ...env, ...set }))}`,
    ...Object.entries(set).map(([name, value]) => `set.${name}=${JSON.stringify(value)}`),
    // Codex itself must run no program from the worktree.
    ...(PATH === env.PATH ? [] : [`set.PATH=${JSON.stringify([...bwrapFolder, PATH].join(delimiter))}`]),
  ].flatMap((setting) => ['-c', `shell_environment_policy.${setting}`]);
  const policy =
    sandbox && !sandbox.bwrapScript ? { ...sandbox, paths: aroundShown(sandbox.paths, worktree) } : sandbox;
  return { args: [...variables, ...sandboxArguments(policy)], PATH: [...bwrapFolder, env.PATH].join(delimiter) };
}

/** `undefined` if Codex is missing, or is a script that does not know `codex sandbox` and would take it for a task. */
export async function inCodexSandbox(
  cli: Cli,
  request: SandboxedRequest,
  command: string[],
): Promise<Invocation | undefined> {
  const program = await findProgram(cli).catch(() => undefined);
  if (!program) return undefined;
  const help = await readHelp(program, ['sandbox', '--help']);
  if (!/^Usage: \S+ sandbox /m.test(help.output)) return undefined;
  const { args, PATH } = await confineCommands(request);
  // A task runs without the user's settings, and this subcommand has no flag for that.
  const CODEX_HOME = join(request.sandbox.shared, 'codex');
  await mkdir(CODEX_HOME);
  return { command: [program, 'sandbox', ...args, '--', ...command], env: { ...request.env, PATH, CODEX_HOME } };
}

/**
 * Codex ends a whole command at the first request that its proxy refuses, be it only npm looking for an update. So
 * the shell forgets that proxy, and a request just fails, as it does in a check. With a gate or services, it starts again behind their bridge.
 */
async function startupFile(sandbox?: Sandbox): Promise<Record<string, string>> {
  if (!sandbox || sandbox.network) return {};
  const folder = join(sandbox.shared, 'shell');
  const text = '$BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING';
  const gated = sandbox.wrap([]).map(quoteWord).join(' ');
  const lines = [
    // A script that starts bubblewrap reads this file too, and Codex still needs its proxy after that.
    `[ -n "${text}" ] || return 0`,
    `unset ZDOTDIR BASH_ENV $(env | cut -d= -f1 | grep -Eix '${proxyVariable}')`,
    gated ? `exec ${gated} "\${BASH:-zsh}" -c "${text}"` : '',
  ];
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, '.zshenv'), lines.join('\n'));
  // zsh finds the file by its folder, and bash expands the name.
  return { ZDOTDIR: folder, BASH_ENV: '$ZDOTDIR/.zshenv' };
}

/**
 * The same rules, with no path that is shown inside a denied folder. On macOS, Codex takes even the metadata from a
 * denied folder, and no path through it would resolve. So the folder's other entries are denied in its place.
 */
export function aroundShown(paths: PathRule[], worktree: string): PathRule[] {
  const shown = paths.flatMap(([path, access]) => (access === 'deny' ? [] : path));
  const around = (path: string): string[] => {
    if (shown.includes(path)) return [];
    if (!shown.some((each) => isWithin(path, each))) return [path];
    const pattern = path.replace(/[*?[\]{}\\]/g, '?');
    if (path === dirname(worktree)) return otherNames(basename(worktree)).map((name) => `${pattern}/${name}/**`);
    // A denied link would deny its target.
    const entries = readdirSync(path, { withFileTypes: true }).filter((entry) => !entry.isSymbolicLink());
    return entries.flatMap(({ name }) => around(join(path, name)));
  };
  return paths.flatMap(([path, access]): PathRule[] =>
    access === 'deny' ? around(path).map((each) => [each, 'deny']) : [[path, access]],
  );
}

/** Patterns for the other worktrees, also those that are made later. */
function otherNames(name: string): string[] {
  const starts = [...name].map((_, index) => name.slice(0, index));
  return [...starts.slice(1), ...starts.map((start, index) => `${start}[!${name[index]}]*`), `${name}?*`];
}

function permissionProfile({ paths, sockets = [] }: SandboxPolicy): string {
  const table = (entries: string[][]): string =>
    `{${entries.map(([key, value]) => `${JSON.stringify(key)}="${value}"`).join(',')}}`;
  // Test runners talk to their children over unix sockets. On Linux, the mounts leave no others in reach.
  const own =
    process.platform === 'linux'
      ? 'dangerously_allow_all_unix_sockets=true'
      : `unix_sockets=${table(sockets.map((path) => [path, 'allow']))}`;
  return `{extends=":read-only",filesystem=${table(paths)},network={enabled=true,allow_local_binding=true,${own}}}`;
}
