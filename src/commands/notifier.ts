import { landRun } from '../land/land-tasks.js';
import { announceNotifier } from '../publish/notices/notifiers.js';
import { openPublisher } from '../publish/publisher.js';
import { until, watchChanges } from '../store/changes.js';
import { type ProjectOptions, withProject } from '../store/project.js';

/** Sends the notices, and lands the runs, that a command could not wait for. It runs no task. */
export function notifier(options: ProjectOptions & { signal: AbortSignal; onReady(): void }): Promise<void> {
  return withProject(options, async (project) => {
    const { connection, store } = project;
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, options.signal]);
    const changes = await watchChanges(connection, store.keys);
    const publisher = openPublisher(project);
    // A command that saw this process just before it withdrew has started no other, so it looks once more.
    do {
      const withdraw = await announceNotifier(connection, store, () => stop.abort());
      options.onReady();
      let work = Promise.resolve();
      const isDone = async (): Promise<boolean> => {
        work = publisher.endRuns(signal, landRun);
        return work.then(publisher.isIdle);
      };
      await until(changes, isDone, signal);
      await work;
      // `swarm stop` takes the withdrawal to mean that this process is done.
      if (signal.aborted) await publisher.abandon();
      await withdraw();
    } while (!signal.aborted && !(await publisher.isIdle()));
    changes.close();
    await publisher.abandon();
  });
}
