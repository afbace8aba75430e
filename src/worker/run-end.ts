import { randomUUID } from 'node:crypto';
import { messageOf } from '../error/swarm-error.js';
import type { Landing } from '../land/landing.js';
import { getsDigest, type RunLanding, runNews, sweptBy } from '../publish/notices/notice.js';
import type { Outbox } from '../publish/notices/outbox.js';
import { pingHeartbeat } from '../publish/notices/post.js';
import { guardedWrite } from '../store/guarded-write.js';
import type { Project } from '../store/project.js';
import type { TaskStore } from '../store/task-store.js';
import { send } from '../store/transfer.js';
import { isSettled, type Task } from '../task/task.js';
import { type DueRun, dueRuns, type StoredLanding, storedLanding } from './run-end-state.js';

const leaseMs = 10_000;
const ifStillMine = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end";

/** Passed in by the processes that can take their time, since landing itself builds on the publisher. */
export type Lander = (project: Project, tasks: Task[], settings: { signal: AbortSignal }) => Promise<Landing>;

export interface Ender {
  outbox: Outbox;
  publish(task: Task): Promise<void>;
  /** An abort leaves the remaining runs, and a landing in progress, to another process. */
  signal: AbortSignal;
  /** Without one, a run with `land: true` is left to another process. */
  lander?: Lander;
}

/** Lands, digests and pings for each run whose tasks have all settled. A crash at any step is made up for. */
export async function endRuns(project: Project, ender: Ender): Promise<void> {
  for (const due of await dueRuns(project.store)) {
    if (ender.signal.aborted) return;
    await withLease(project.store, due.run, () => endRun(project, ender, due));
  }
}

async function endRun(project: Project, { outbox, publish, signal, lander }: Ender, due: DueRun): Promise<void> {
  const { store } = project;
  const { redis, keys } = store;
  const { run, end } = due;
  const tasks = await store.getAll(await redis.lrange(keys.run(run), 0, -1));
  const settings = tasks[0]?.settings;
  // Another process may have ended it meanwhile, or a retry opened it again.
  if (!settings || !tasks.every(isSettled) || (await redis.hget(keys.unendedRuns, run)) !== end) return;
  if (settings.land && !lander) return;

  // The digest comes after the tasks' own messages.
  const unpublished = new Set(await redis.smembers(keys.unpublished));
  for (const task of tasks) if (unpublished.has(task.id)) await publish(task);
  const landing = settings.land && lander ? await landOnce(project, { lander, signal }, tasks, due) : null;
  if (landing === undefined) return;
  if (getsDigest(tasks.length, settings)) {
    const sweep = tasks.every(sweptBy) ? 'runs were cut short' : undefined;
    await outbox.add(`${run}-${end}`, runNews(run, tasks, landing), sweep);
  }
  await pingHeartbeat(settings.heartbeatUrl, project.notice);
  await guardedWrite(
    redis,
    [[keys.unendedRuns, run, end]],
    [
      ['HDEL', keys.unendedRuns, run],
      ['PUBLISH', keys.changes, ''],
    ],
  );
}

/** `undefined` if it was interrupted. */
async function landOnce(
  project: Project,
  { lander, signal }: Required<Pick<Ender, 'lander' | 'signal'>>,
  tasks: Task[],
  { run, end }: DueRun,
): Promise<RunLanding | undefined> {
  const { repo, store, redact } = project;
  const earlier = await storedLanding(store, run);
  if (earlier?.end === end) return earlier.landing;
  if (signal.aborted) return undefined;
  const landing = await lander(project, tasks, { signal }).then(
    ({ branch, commit, command, landed, held }): RunLanding => {
      const holds = held.map(({ id, reason, message, files }) => ({ id, reason, message, files }));
      return { branch, commit, command, landed, held: holds, error: null };
    },
    (error): RunLanding => ({
      branch: null,
      commit: null,
      command: null,
      landed: [],
      held: [],
      error: redact(messageOf(error)),
    }),
  );
  if (signal.aborted) return undefined;
  const bases = [...new Set(tasks.map(({ pinned }) => pinned))];
  // If it cannot be sent, the clone that misses it says so.
  if (landing.commit) await send(project, landing.commit, bases).catch(() => {});
  const stored: StoredLanding = { format: 1, end, clone: repo.clone, landing };
  await store.redis.set(store.keys.runLanding(run), JSON.stringify(stored));
  return landing;
}

/** Does nothing if another process is at it. A dead one's lease runs out. */
async function withLease({ redis, keys }: TaskStore, run: string, work: () => Promise<void>): Promise<void> {
  const [key, token] = [keys.runLease(run), randomUUID()];
  if ((await redis.set(key, token, 'PX', leaseMs, 'NX')) === null) return;
  const keepFor = (ms: number): Promise<unknown> => redis.eval(ifStillMine, 1, key, token, ms).catch(() => {});
  const renewal = setInterval(keepFor, leaseMs / 5, leaseMs);
  try {
    await work();
  } finally {
    clearInterval(renewal);
    await keepFor(0);
  }
}
