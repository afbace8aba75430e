import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shortHash, swarmHome } from '../config/home.js';
import { entryPoint } from '../config/package.js';
import { SwarmError } from '../error/swarm-error.js';
import type { Repository } from '../git/repository.js';
import type { TaskView } from '../publish/views.js';
import type { Project } from '../store/project.js';
import { dueRuns } from '../store/runs.js';
import { liveWorkers } from '../store/workers.js';
import { stateFolder } from '../worktree/places.js';

/** What a background worker is told. swarm.yaml is not read again: it may have changed, or be half-edited. */
export interface Orders {
  cwd: string;
  project: string;
  concurrency?: number;
  /** If set, it runs nothing, and fails every unsettled task with this cause. */
  giveUpBecause?: string;
}

/** Starts the background worker if there is work and no worker. On a Redis that swarm did not start, it only warns. */
export async function ensureWorker(project: Project, concurrency?: number): Promise<void> {
  const { store, connection } = project;
  const hasWork = (await store.count('unsettled')) > 0 || (await dueRuns(store)).length > 0;
  if (!hasWork || (await liveWorkers(store)).length > 0) return;
  if (!connection.embedded) {
    return project.notice(
      'No worker serves this project yet. Start one in a clone with the same `project`: swarm worker',
    );
  }
  await startDetached(project, concurrency);
  project.notice('A worker is running in the background. Follow it with: swarm wait');
}

/** Starts a worker that runs no task, if notices are left or a run is due for its end with no worker there. */
export async function finishInBackground(project: Project, noticesLeft = false): Promise<void> {
  const { store } = project;
  const isNeeded = noticesLeft || ((await dueRuns(store)).length > 0 && (await liveWorkers(store)).length === 0);
  if (isNeeded) await startDetached(project, 0);
}

export function workerLog(repo: Repository): string {
  return join(stateFolder(repo), 'worker.log');
}

/** Keeps the present background worker from being started again, should it be dead or die now. */
export async function forbidRestart(project: Project): Promise<void> {
  // Without the folder, no worker was started here.
  await writeFile(stopFile(project), new Date().toISOString()).catch(() => {});
}

function stopFile({ repo, name }: Project): string {
  return join(stateFolder(repo), `stop-${shortHash(name)}`);
}

/** Resolves once the worker has said that it is up. */
async function startDetached(project: Project, concurrency?: number): Promise<void> {
  await mkdir(stateFolder(project.repo), { recursive: true, mode: 0o700 });
  const file = workerLog(project.repo);
  const log = await open(file, 'a', 0o600);
  const orders: Orders = { cwd: project.repo.cwd, project: project.name, concurrency };
  // A worker that runs no task gets no supervisor: if it dies, a later command starts another.
  const args =
    concurrency === 0
      ? [entryPoint('worker'), JSON.stringify(orders)]
      : [entryPoint('supervisor'), JSON.stringify({ ...orders, stopFile: stopFile(project) })];
  const child = spawn(process.execPath, args, {
    env: { ...process.env, SWARM_HOME: swarmHome() },
    detached: true,
    stdio: ['ignore', log.fd, log.fd, 'ipc'],
  });
  const outcome = Promise.race([once(child, 'message').then(() => 0), once(child, 'exit').then(([code]) => code)]);
  await log.close();
  const code = await outcome;
  if (child.connected) child.disconnect();
  child.unref();
  if (code !== 0)
    throw new SwarmError('missing', { message: 'The background worker did not start', hint: `See ${file}` });
}

/** The other side of `startDetached`. */
export function takeOrders(): Orders & {
  onReady(): void;
  onChange(task: TaskView): void;
  onNotice(message: string): void;
} {
  const tell = (news: string): void => void (process.connected && process.send?.(news, () => {}));
  return {
    ...JSON.parse(process.argv[2] ?? '{}'),
    onReady: () => tell('ready'),
    onChange: ({ state }) => state === 'completed' && tell('progress'),
    onNotice: (message) => console.error(`${new Date().toISOString()} ${message}`),
  };
}
