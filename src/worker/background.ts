import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open } from 'node:fs/promises';
import { join } from 'node:path';
import { swarmHome } from '../config/home.js';
import { entryPoint } from '../config/package.js';
import { SwarmError } from '../error/swarm-error.js';
import type { Project } from '../store/project.js';
import { dueRuns } from '../store/runs.js';
import { liveWorkers } from '../store/workers.js';
import { cloneFolder } from '../worktree/places.js';

/** What a background worker is told. swarm.yaml is not read again: it may have changed, or be half-edited. */
export interface Orders {
  cwd: string;
  project: string;
  concurrency?: number;
}

/** Sees to it that queued tasks will run, or says that nothing will run them. */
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

/** Resolves once the worker has said that it is up. */
async function startDetached(project: Project, concurrency?: number): Promise<void> {
  const folder = cloneFolder(project.repo);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, 'worker.log');
  const log = await open(file, 'a', 0o600);
  const orders: Orders = { cwd: project.repo.cwd, project: project.name, concurrency };
  const child = spawn(process.execPath, [entryPoint('worker'), JSON.stringify(orders)], {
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
export function takeOrders(): Orders & { onReady(): void; onNotice(message: string): void } {
  return {
    ...JSON.parse(process.argv[2] ?? '{}'),
    onReady: () => void (process.connected && process.send?.('ready', () => {})),
    onNotice: (message) => console.error(`${new Date().toISOString()} ${message}`),
  };
}
