import { type RunView, runView, taskView } from '../publish/views.js';
import { addRun, noCheckNote } from '../sources/add-run.js';
import { planRun } from '../sources/plan-run.js';
import { prepare, type SubmitOptions } from '../sources/prepare.js';
import { sharedUrl } from '../store/connection.js';
import { withProject } from '../store/project.js';
import { examineSharedRedis } from '../store/shared-server.js';
import { ensureWorker } from '../worker/background.js';

/** Queues task files, all of them or none. With `start: false`, no background worker is started. */
export async function submit(options: SubmitOptions & { start?: boolean }): Promise<RunView> {
  const start = options.start ?? true;
  const prepared = await prepare(options, start && sharedUrl() === undefined);
  return withProject({ ...options, repo: prepared.repo, project: prepared.project }, async (project) => {
    for (const warning of await examineSharedRedis(project.connection)) project.notice(warning);
    const { run, tasks, skipped } = await addRun(project, prepared);
    const view = await runView(project, run, tasks, skipped);
    if (start || !project.connection.embedded)
      await ensureWorker(project, options.concurrency ?? prepared.config.concurrency);
    return view;
  });
}

export interface DryRun extends RunView {
  dryRun: true;
  /** For each task that would be queued, by its name. */
  reasons: Record<string, string>;
  checks: Record<string, string[]>;
}

/** What `submit` would do, and why. The ids are not those that it would give. */
export async function planSubmit(options: SubmitOptions): Promise<DryRun> {
  const prepared = await prepare(options, false);
  return withProject({ ...options, repo: prepared.repo, project: prepared.project }, async (project) => {
    const { redact } = project;
    const { submissions, skipped, reasons } = await planRun(project, prepared);
    for (const note of [...prepared.notes, ...noCheckNote(submissions.map(({ task }) => task))]) project.notice(note);
    const tasks = submissions.map(({ task }) => taskView(project, task));
    const checks = submissions.map(({ task }) => [task.name, task.settings.checks.map(({ run }) => redact(run))]);
    return { schema: 1, dryRun: true, run: null, skipped, tasks, reasons, checks: Object.fromEntries(checks) };
  });
}
