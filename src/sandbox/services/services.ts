import { mkdir, mkdtemp, readdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Service } from '../../config/settings.js';
import { SwarmError } from '../../error/swarm-error.js';
import { removeFolder } from '../../process/folders.js';
import { newMark } from '../../process/mark.js';
import { readTail } from '../../process/read-part.js';
import { type Supervision, supervise } from '../../process/supervise.js';
import { asOrdinaryUser, requireBubblewrap } from '../bubblewrap.js';
import type { Sandbox } from '../open.js';
import { requireSandbox, sandboxed } from '../sandboxed.js';
import { scratchOf } from '../scratch.js';
import { hostPorts } from '../seatbelt.js';
import { onHostPorts, PortTaken } from './host-ports.js';
import { type RunnerReport, runnerCommand } from './runner.js';

const logTailBytes = 2000;
const endInMessage = 400;
/** The services end with the command that they serve, which has a limit of its own. */
const longestLifeMs = 8 * 24 * 3_600_000;

export interface ServicesRequest {
  services: Service[];
  worktree: string;
  env: Record<string, string>;
  /** The shell and its flags, as in `bash -e -c`. */
  shell: string[];
  /** The file for their output. */
  log: string;
  /** Whether the commands that use them are on the machine's own network. */
  forHost: boolean;
  /** Opens their sandbox, in which `folder` must be writable. `undefined` with `sandbox: false`. */
  confine(folder: string): Promise<Sandbox | undefined>;
}

/** How to reach running services. */
export interface ServicePorts {
  ports: number[];
  /** Holds a socket for each port, named by its number. Absent where the services are on the machine's own network. */
  sockets?: string;
  /** Names the first service that has died so far, and how. */
  lost?(): string | undefined;
}

/** No check has run, so it says nothing about an agent's work. */
export class ServiceFailed extends SwarmError {
  constructor(
    what: string,
    /** The end of the services' log. */
    readonly output = '',
  ) {
    const end = output.replace(/\s+/g, ' ').trim().slice(-endInMessage);
    super('missing', { message: `${what}${end && `. Its log ends: ${end}`}` });
  }
}

/** Whether services get a network of their own, so that several copies of one can run at once. */
export function servicesHaveOwnNetwork(sandbox: unknown): boolean {
  return Boolean(sandbox) && process.platform === 'linux';
}

/** Runs `use` once new copies of the services are ready. They, and all that they wrote, are gone afterwards. */
export async function withServices<T>(
  request: ServicesRequest,
  supervision: Supervision,
  use: (servicePorts: ServicePorts) => Promise<T>,
): Promise<T> {
  const { worktree, log } = request;
  await mkdir(scratchOf(worktree), { recursive: true });
  const folder = await mkdtemp(`${scratchOf(worktree)}/`);
  const done = new AbortController();
  let sandbox: Sandbox | undefined;
  let ended: Promise<unknown> | undefined;
  try {
    sandbox = await request.confine(folder);
    const sockets = servicesHaveOwnNetwork(sandbox) ? folder : undefined;
    // macOS's sandbox closes the ports that were open before a command, so it must be told which are the services'.
    const openPorts = (): number[] => (sandbox && !sockets ? hostPorts() : []);
    const before = openPorts();
    const program = { ...(await programOf(request, folder, sandbox)), log: '/dev/null', errorLog: log };
    let lost: string | undefined;
    const report = await new Promise<RunnerReport | undefined>((resolve, reject) => {
      const readReports = async (input: Readable): Promise<void> => {
        for await (const line of createInterface({ input })) {
          const said: RunnerReport = JSON.parse(line);
          if ('fault' in said) lost ??= `the service ${said.name}, which ${said.fault}`;
          resolve(said);
        }
      };
      const readOutput = (input: Readable): void => void readReports(input).catch(reject);
      // A mark of their own, since all that has the attempt's mark is ended after each command.
      const own = { ...supervision, mark: newMark(), signal: AbortSignal.any([supervision.signal, done.signal]) };
      const running = supervise({ ...program, timeoutMs: longestLifeMs, readOutput }, own);
      ended = running.then(() => resolve(undefined), reject);
    });
    supervision.signal.throwIfAborted();
    if (report === undefined || 'fault' in report) {
      await ended;
      const what = report ? `the service ${report.name} ${report.fault}` : 'the services could not be started';
      throw new ServiceFailed(what, await readTail(log, logTailBytes));
    }
    const ports = sockets ? report.ports : openPorts().filter((port) => !before.includes(port));
    const serve = (): Promise<T> => use({ ports, sockets, lost: () => lost });
    return await (sockets && request.forHost ? onHostPorts({ ports, sockets }, supervision, serve) : serve());
  } catch (error) {
    if (!(error instanceof PortTaken)) throw error;
    const why = 'which a custom agent and `network: true` need. Stop what listens there, or use another port';
    throw new ServiceFailed(`a service ${error.message}, ${why}`);
  } finally {
    done.abort();
    await ended;
    await removeFolder(folder);
    await sandbox?.close();
  }
}

async function programOf(
  { services, shell, worktree, env }: ServicesRequest,
  folder: string,
  sandbox: Sandbox | undefined,
): Promise<{ command: string[]; cwd: string; env: Record<string, string> }> {
  const runner = runnerCommand({ services, shell, sockets: servicesHaveOwnNetwork(sandbox) ? folder : undefined });
  const cwd = sandbox?.coversWorktree ? worktree : await linksTo(worktree, join(folder, 'worktree'));
  if (sandbox) return { command: sandboxed(sandbox, sandbox.wrap(runner)), cwd, env: { ...env, ...sandbox.env } };
  const TMPDIR = join(folder, 'tmp');
  await mkdir(TMPDIR);
  return { command: [...(await withoutRoot()), ...runner], cwd, env: { ...env, TMPDIR } };
}

/** What a service leaves in its current folder, as Redis does its dump, must not reach a commit or the next check. */
async function linksTo(worktree: string, folder: string): Promise<string> {
  await mkdir(folder);
  for (const name of await readdir(worktree)) await symlink(join(worktree, name), join(folder, name));
  return folder;
}

/** With `sandbox: false`, bubblewrap only changes the user's number, and only if it can run here. */
async function withoutRoot(): Promise<string[]> {
  if (asOrdinaryUser().length === 0) return [];
  return requireSandbox().then(
    () => [requireBubblewrap(), '--dev-bind', '/', '/', '--unshare-user', ...asOrdinaryUser(), '--'],
    () => [],
  );
}
