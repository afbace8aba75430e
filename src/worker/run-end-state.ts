import { createRef } from '../git/refs.js';
import type { RunLanding } from '../publish/notices/notice.js';
import { type Changes, until } from '../store/changes.js';
import type { Project } from '../store/project.js';
import type { TaskStore } from '../store/task-store.js';
import { receive } from '../store/transfer.js';
import { liveWorkers } from '../store/workers.js';

/** A run whose tasks have all settled, and whose landing, digest and heartbeat may still be missing. */
export interface DueRun {
  run: string;
  /** Names this end of the run. A retry leads to another. */
  end: string;
}

export interface StoredLanding {
  format: 1;
  end: string;
  /** The clone that made the branch. */
  clone: string;
  landing: RunLanding;
}

export async function dueRuns({ redis, keys }: TaskStore): Promise<DueRun[]> {
  const runs = Object.entries(await redis.hgetall(keys.unendedRuns)).map(([run, end]) => ({ run, end }));
  const open = await Promise.all(runs.map(({ run }) => redis.exists(keys.openInRun(run))));
  return runs.filter((_, index) => open[index] === 0);
}

export async function storedLanding({ redis, keys }: TaskStore, run: string): Promise<StoredLanding | undefined> {
  const text = await redis.get(keys.runLanding(run));
  return text === null ? undefined : JSON.parse(text);
}

/** Whether a run waits for its end with no worker there to see to it. */
export async function hasOrphanedRun(store: TaskStore): Promise<boolean> {
  return (await dueRuns(store)).length > 0 && (await liveWorkers(store)).length === 0;
}

/** Waits for the end of those runs whose tasks have all settled, and gives the first landing among them. */
export async function awaitRunEnds(
  project: Project,
  changes: Changes,
  runs: string[],
  signal?: AbortSignal,
): Promise<RunLanding | undefined> {
  const { store } = project;
  const wanted = new Set(runs);
  await until(changes, async () => !(await dueRuns(store)).some(({ run }) => wanted.has(run)), signal);
  for (const run of signal?.aborted ? [] : wanted) {
    const stored = await storedLanding(store, run);
    if (stored && !(await store.redis.exists(store.keys.openInRun(run)))) return bringHere(project, stored);
  }
  return undefined;
}

/** Any worker may have landed the run, and the branch is wanted where the person is. */
export async function bringHere(project: Project, { clone, landing }: StoredLanding): Promise<RunLanding> {
  const { branch, commit } = landing;
  if (branch === null || commit === null || clone === project.repo.clone) return landing;
  if (await receive(project, commit)) await createRef(project.repo, `refs/heads/${branch}`, commit);
  else project.notice(`The branch ${branch} is only in the clone ${clone}. Make one here with: swarm land`);
  return landing;
}
