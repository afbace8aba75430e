import { loadConfig } from '../config/load-config.js';
import { openRepository } from '../git/repository.js';
import type { Watching } from '../publish/follow.js';
import { taskView } from '../publish/views.js';
import { until, watchChanges } from '../store/changes.js';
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
  await withProject({ ...options, repo, patient: true }, async (project) => {
    const { store } = project;
    const changes = await watchChanges(project.connection, store.keys);
    const report = async (id: string): Promise<void> => onChange?.(taskView(project, await store.get(id)));
    if (onChange) changes.listen((id) => id && report(id).catch(() => {}));
    const serving = await serve(project, { concurrency, background, changes, signal });
    try {
      options.onReady?.();
      if (!serving) return;
      // Nobody waits for a background worker, so it sends its notices itself.
      const isDrained = async (): Promise<boolean> =>
        drain === true && (!background || (await serving.isIdle())) && serving.presence.leaveIfIdle();
      await until(changes, isDrained, serving.stopping);
    } finally {
      await serving?.close();
      changes.close();
    }
  });
}
