import { existsSync, realpathSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { agentFor } from '../../agents/agents.js';
import { agentsOfAll } from '../../config/agents.js';
import { readEnvFile, type Variables } from '../../config/env-file.js';
import { swarmHome } from '../../config/home.js';
import type { AgentChoice, Settings } from '../../config/settings.js';
import { allowedEnvironment, networkVariables, pickVariables } from '../../process/environment.js';
import { secretValues } from '../../redact/known-secrets.js';
import { createRedactor } from '../../redact/redact.js';
import { looksRandom } from '../../redact/values.js';

const FOLDERS = ['CODEX_HOME', 'CLAUDE_CONFIG_DIR', 'XDG_CONFIG_HOME'];
const PLAIN = [...FOLDERS, 'SWARM_ENV_FILE', 'GIT_CONFIG_GLOBAL', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'];
const GITHUB = ['GH_REPO', 'GH_HOST', 'GH_CONFIG_DIR', 'GITHUB_API_URL'];
const ADDRESSES = ['SWARM_REDIS_URL', ...networkVariables];
/** These describe the terminal or the task that swarm was started from. */
const TRANSIENT = /^(?:TERM|TMPDIR|LC_TERMINAL\w*|SWARM_(?:TASK_ID|BASE|ATTEMPT|ROLE|PROCESS_MARK))$/;

/** The variables of this process that a night needs too, by where it gets them. */
interface NightEnvironment {
  /** Fit for a crontab, which `ps`, the system log and cron's mail all show. */
  pinned: Variables;
  /** Possible secrets that the env file does not hold. */
  lacking: Variables;
  /** Possible secrets for which the env file holds another value. */
  differing: string[];
}

export async function nightEnvironment(
  root: string,
  settings: Settings[],
  usesGitHub = false,
): Promise<NightEnvironment> {
  const saved = await readEnvFile();
  const agents = agentsOfAll(settings);
  const declared = [...settings, ...agents].flatMap(({ env = [] }) => env);
  const mcp = [...new Set(settings.flatMap(({ mcp = [] }) => mcp))];
  const ofAgents = await Promise.all(agents.map((agent) => agentVariables(agent, root, mcp)));
  const ofGitHub = usesGitHub ? [...GITHUB, '{GH,GITHUB}_{ENTERPRISE_TOKEN,TOKEN}'] : [];
  const own = [...PLAIN, ...ADDRESSES, 'SWARM_*', 'SLACK_WEBHOOK*'];
  const wanted = allowedEnvironment([...own, ...ofGitHub, ...declared, ...ofAgents.flat()]);
  const isPublic = publicTest(declared);

  const night: NightEnvironment = { pinned: essentials(saved), lacking: {}, differing: [] };
  for (const [name, value] of Object.entries(wanted)) {
    // What the env file gives is left to it, so that editing it is enough.
    if (name in night.pinned || TRANSIENT.test(name) || value === (saved[name] ?? '')) continue;
    if (isPublic(name, value)) night.pinned[name] = FOLDERS.includes(name) && value ? resolve(value) : value;
    else if (name in saved) night.differing.push(name);
    else night.lacking[name] = value;
  }
  return night;
}

/** A name that is not known to be harmless counts as a secret. */
function publicTest(declared: string[]): (name: string, value: string) => boolean {
  const [plain, addresses] = [allowedEnvironment(PLAIN), pickVariables([...ADDRESSES, ...GITHUB])];
  const redact = createRedactor(secretValues(process.env));
  const holdsLogin = (address: string): boolean =>
    /[@?]/.test(address) || address.split('/').some((part) => looksRandom(part));
  return (name, value) =>
    !declared.includes(name) && redact(value) === value && (name in plain || (name in addresses && !holdsLogin(value)));
}

/** Each adapter knows which variables its agent gets. One that is not installed is reported elsewhere. */
async function agentVariables(choice: AgentChoice, root: string, mcp: string[]): Promise<string[]> {
  const scratch = await mkdtemp(join(swarmHome(), 'invocation-'));
  const call = { role: 'author', access: 'write', promptFile: join(scratch, 'prompt') } as const;
  const { env } = await agentFor(choice)
    .invocation({ ...call, mcp, worktree: scratch, checkout: root, env: {} })
    .catch(() => ({ env: {} }))
    .finally(() => rm(scratch, { recursive: true }));
  return Object.entries(env).flatMap(([name, value]) => (process.env[name] === value ? [name] : []));
}

function essentials(saved: Variables): Variables {
  const { USER, LOGNAME, PWD = '' } = process.env;
  return {
    PATH: stablePath(),
    HOME: homedir(),
    // Claude Code finds its login in the macOS keychain by this, and not every cron sets it.
    USER: USER || LOGNAME || userInfo().username,
    ...(process.env.SWARM_HOME !== saved.SWARM_HOME || !saved.SWARM_HOME ? { SWARM_HOME: swarmHome() } : {}),
    // Task files may spell the checkout's path through the same link as this shell.
    ...(existsSync(PWD) && realpathSync(PWD) !== PWD && { PWD }),
  };
}

function stablePath(): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter), dirname(process.execPath), '/usr/bin', '/bin']
    .filter((folder) => isAbsolute(folder) && existsSync(folder))
    // fnm makes a link for each shell, which is gone by the night.
    .map((folder) => (folder.includes('/fnm_multishells/') ? realpathSync(folder) : folder));
  return [...new Set(folders)].join(delimiter);
}
