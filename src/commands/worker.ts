import { loadConfig } from '../config/load-config.js';
import { openRepository } from '../git/repository.js';
import type { Watching } from '../publish/follow.js';
import { taskView } from '../publish/views.js';
import { until } from '../store/changes.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { serve } from '../worker/serve.js';

export interface WorkerOptions extends ProjectOptions, Watching {
  concurrency?: number;
  /** End once every task has settled. */
  drain?: boolean;
  /** Be the project's one background worker, or end at once if there is one. */
  background?: boolean;
  onReady?: () => void;
}

/** Serves the project's queue until the signal aborts, which hands running tasks back. */
export async function worker(options: WorkerOptions = {}): Promise<void> {
  const repo = await openRepository(options.cwd ?? '.');
  const concurrency = options.concurrency ?? (await loadConfig(repo.cwd)).concurrency;
  const { background = false, drain, signal, onChange } = options;
  // One that runs no task does not outlast its Redis: what it leaves is done by the next.
  await withProject({ ...options, repo, patient: concurrency > 0 }, async (project) => {
    const { store } = project;
    const changes = await project.changes();
    const report = async (id: string): Promise<void> => onChange?.(taskView(project, await store.get(id)));
    if (onChange) changes.listen((id) => id && report(id).catch(() => {}));
    const serving = await serve(project, { concurrency, background, signal });
    try {
      options.onReady?.();
      if (!serving) return;
      await until(changes, async () => drain === true && serving.leaveIfIdle(), serving.stopping);
    } finally {
      await serving?.close();
    }
  });
}
