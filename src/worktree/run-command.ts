import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import which from 'which';
import type { Settings } from '../config/settings.js';
import { allowedEnvironment, networkVariables, pickVariables } from '../process/environment.js';
import { type FairLock, withFairLock } from '../process/fair-lock.js';
import { readTail } from '../process/read-part.js';
import { describeExit, succeeded, supervise } from '../process/supervise.js';
import { type LinkSearch, repointVariables } from '../sandbox/checkout-links.js';
import { openSandbox, type Sandbox, type SandboxRequest } from '../sandbox/open.js';
import { sandboxed } from '../sandbox/sandboxed.js';
import {
  type ServicePorts,
  type ServicesRequest,
  servicesHaveOwnNetwork,
  withServices,
} from '../sandbox/services/services.js';
import { throughFilters } from '../shell/script.js';
import type { CommandRun } from '../task/check-result.js';
import type { AttemptContext } from './attempt-context.js';

const shortestDefaultTimeoutMs = 10 * 60_000;
const outputTailBytes = 6000;
const serviceTailBytes = 2000;

export interface ShellCommand {
  run: string;
  worktree: string;
  cwd?: string;
  timeoutMs?: number;
  /** The log's name. */
  log: string;
  /** Set-up and teardown reach the package registries, whatever `network` says. */
  installs?: boolean;
  setUp?: SandboxRequest['setUp'];
  /** No other check or set-up runs meanwhile. */
  alone?: boolean;
}

type SandboxOptions = Pick<ShellCommand, 'setUp' | 'installs'> &
  Pick<SandboxRequest, 'readOnly' | 'servicePorts' | 'agent'>;

/** Runs set-up or a check: in the sandbox, with an allow-listed environment. Throws if the attempt is aborted. */
export async function runShell(context: AttemptContext, shell: ShellCommand): Promise<CommandRun> {
  const { worktree, log, installs, setUp, alone } = shell;
  const lock = { name: 'load', group: alone ? undefined : 'any', signal: context.signal };
  if (setUp) return withFairLock(lock, () => runNow(context, shell));
  // Teardown cannot be aborted, so a wait would hold up a cancel.
  if (installs) return runNow(context, shell);
  const { lostService, ...run } = await withTaskServices(context, { worktree, log, lock }, async (servicePorts) => ({
    ...(await runNow(context, shell, servicePorts)),
    lostService: servicePorts?.lost?.(),
  }));
  if (lostService === undefined) return run;
  // Even if it exited with 0, since many suites skip what they cannot reach.
  const file = join(context.logs, `${log}.log`);
  const said = await readTail(join(context.logs, `${log}.services.log`), serviceTailBytes);
  await appendFile(file, `\nThis run lost ${lostService}. The services' log ends:\n${said}\n`);
  const output = await readTail(file, outputTailBytes);
  return { ...run, passed: false, ending: `lost ${lostService}`, output, lostService };
}

/**
 * Runs `use` with new services of its own, if the task has any. Throws `ServiceFailed` if one does not get ready.
 * `unconfined` is for a program that runs outside the sandbox. `lock` is taken before they start.
 */
export function withTaskServices<T>(
  context: AttemptContext,
  { worktree, log, unconfined, lock }: { worktree: string; log: string; unconfined?: boolean; lock?: FairLock },
  use: (servicePorts?: ServicePorts) => Promise<T>,
): Promise<T> {
  const { services = [], sandbox, network } = context.task.settings;
  const request: ServicesRequest = {
    ...{ services, worktree, shell: userShell(), log: join(context.logs, `${log}.services.log`) },
    env: { CI: 'true', NO_COLOR: '1', ...taskEnvironment(context, worktree) },
    forHost: unconfined === true || network === true,
    confine: (folder) => sandboxFor(context, worktree, { serviceFolder: folder }),
  };
  const start = (): Promise<T> => (services.length > 0 ? withServices(request, context, use) : use());
  const underLock = (): Promise<T> => (lock ? withFairLock(lock, start) : start());
  if (services.length === 0 || servicesHaveOwnNetwork(sandbox)) return underLock();
  // Always before `lock`, or two commands could each hold what the other waits for.
  return withFairLock({ name: 'services', signal: context.signal }, underLock);
}

/** As `runShell`, but it waits for no other command and starts no service. */
export async function runNow(
  context: AttemptContext,
  shell: ShellCommand,
  servicePorts?: ServicePorts,
): Promise<CommandRun> {
  const { run, worktree, cwd, timeoutMs, log, setUp } = shell;
  const { settings } = context.task;
  // The shell enters `cwd` itself, so that a folder that is gone is a failed command like any other.
  const plain = ['/bin/sh', '-c', 'cd "./$0" && exec "$@"', cwd ?? '.', ...userShell(), throughFilters(run)];
  const sandbox = await sandboxFor(context, worktree, { ...shell, servicePorts });
  const command = sandbox ? sandboxed(sandbox, sandbox.wrap(plain)) : plain;
  const outward = setUp?.trusted || (shell.installs && !sandbox) ? pickVariables(networkVariables) : {};
  const env = { CI: 'true', NO_COLOR: '1', ...outward, ...taskEnvironment(context, worktree), ...sandbox?.env };
  const file = join(context.logs, `${log}.log`);
  const program = { command, cwd: worktree, env, timeoutMs: timeoutMs ?? defaultTimeout(settings), log: file };
  const exit = await supervise(program, context).finally(sandbox?.close);
  context.signal.throwIfAborted();
  const refused = succeeded(exit) ? [] : (sandbox?.gate?.refused() ?? []);
  if (refused.length > 0) await appendFile(file, context.redact(`\n${refusal(refused, settings)}\n`));
  return {
    passed: succeeded(exit),
    exitCode: exit.code,
    ending: describeExit(exit),
    output: await readTail(file, outputTailBytes),
    durationMs: exit.durationMs,
  };
}

/** What set-up, the agent's commands and the checks all see. */
export function taskEnvironment(context: AttemptContext, worktree: string): Record<string, string> {
  const { task, attempt = 1 } = context;
  const { env, network, sandbox, services = [] } = task.settings;
  const allowed = allowedEnvironment([...env, ...(network === true ? networkVariables : [])]);
  // A sandbox has these among its own, since the agent's CLI runs outside it and must find no program in the worktree.
  const moved = sandbox ? {} : movedVariables(context, worktree);
  return {
    ...allowed,
    ...moved,
    ...Object.fromEntries(services.flatMap((service) => Object.entries(service.env))),
    ...context.variables?.(worktree),
    SWARM_TASK_ID: task.id,
    SWARM_BASE: task.base,
    SWARM_ATTEMPT: String(attempt),
  };
}

/** `undefined` with `sandbox: false`. The caller closes it. */
export async function sandboxFor(
  context: AttemptContext,
  worktree: string,
  { setUp, installs, readOnly, servicePorts, agent, serviceFolder }: SandboxOptions & { serviceFolder?: string } = {},
): Promise<Sandbox | undefined> {
  const { repo, checkout, copies } = context;
  const { sandbox, network: allowed } = context.task.settings;
  if (!sandbox) return undefined;
  const service = serviceFolder !== undefined;
  // On the machine's own network, a service's port would not be private.
  const network =
    service && allowed === true && servicesHaveOwnNetwork(sandbox)
      ? { hosts: [] }
      : allowed || (installs ? { hosts: [] } : false);
  const write = service ? [...sandbox.write, serviceFolder] : sandbox.write;
  const moved = movedVariables(context, worktree);
  const env = { ...taskEnvironment(context, worktree), ...moved };
  const opened = await openSandbox({
    repo,
    checkout,
    worktree,
    copies,
    ...sandbox,
    write,
    network,
    env,
    setUp,
    readOnly,
    service,
    servicePorts,
    agent,
    hide: context.task.settings.agentState,
  });
  return { ...opened, env: { ...moved, ...opened.env } };
}

/** Linux's sandbox shows the worktree at the checkout's path, so there a path to the checkout does no harm. */
export function linkSearch(
  { task: { settings }, checkout, copies }: AttemptContext,
  worktree: string,
): LinkSearch | undefined {
  if (settings.sandbox && process.platform === 'linux') return undefined;
  // The other variables that commands get name caches and toolchains, which CI often keeps in the checkout.
  const env = pickVariables(['PATH', 'LD_LIBRARY_PATH', ...settings.env]);
  return { worktree, checkout, env, folders: copies, visible: !settings.sandbox };
}

function movedVariables(context: AttemptContext, worktree: string): Record<string, string> {
  const search = linkSearch(context, worktree);
  return search ? repointVariables(search) : {};
}

function refusal(hosts: string[], { network }: Settings): string {
  const why = network ? '' : ', since it may run what an agent wrote';
  return `swarm let this command reach only the package registries${why}. It also asked for ${hosts.join(', ')}. To allow that, list the hosts under \`network\` in swarm.yaml.`;
}

/** A short limit on the agent is no reason to reject work for a slow suite. */
function defaultTimeout(settings: Settings): number {
  return Math.max(settings.timeoutMs, shortestDefaultTimeoutMs);
}

/** People write `source` and `[[`. With `-e`, a failure on any line of a longer command counts. */
function userShell(): string[] {
  return [which.sync('bash', { nothrow: true }) ?? '/bin/sh', '-e', '-c'];
}
