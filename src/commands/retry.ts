import { requireTools } from '../attempt/requirements.js';
import { SwarmError } from '../error/swarm-error.js';
import { findCommit } from '../git/refs.js';
import { withPublisher } from '../publish/publisher.js';
import { type RunView, runView } from '../publish/views.js';
import { type Project, withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import { checkoutFor } from '../task/origin.js';
import { branchName, isBlocked, type Task } from '../task/task.js';
import * as transitions from '../task/transitions.js';
import { ensureWorker } from '../worker/background.js';
import { endOverdue } from '../worker/overdue.js';
import { reviveDependents } from '../worker/settled.js';

export interface RetryOptions extends Selection {
  /** For the agent's next prompt. */
  note?: string;
  /** False: start no background worker. */
  start?: boolean;
  concurrency?: number;
}

/**
 * Gives failed tasks a fresh set of attempts, from their last snapshot, and revives those that they blocked.
 * With none named: those of the latest run.
 */
export function retry(options: RetryOptions = {}): Promise<RunView> {
  return withProject(options, async (project) => {
    const { repo, connection } = project;
    const { run, tasks: selected } = await select(project, options.tasks);
    const tasks = await endOverdue(project, selected);
    const failed = options.tasks?.length ? tasks : tasks.filter(({ state }) => state.kind === 'failed');
    const start = options.start ?? true;
    for (const task of failed) {
      await requireRetriable(project, task);
      if (start && connection.embedded) await requireTools(task.settings, checkoutFor(repo, task.origin));
    }
    const queued = await withPublisher(project, async (publisher) => {
      const again = transitions.retry(options.note && project.redact(options.note));
      // Blocked tasks last, or a worker could block one again before its need is back on the queue.
      const inOrder = failed.toSorted((a, b) => Number(isBlocked(a)) - Number(isBlocked(b)));
      const retried: Task[] = [];
      for (const { id } of inOrder) {
        const task = await publisher.record(id, again);
        if (task) retried.push(task, ...(await reviveDependents(publisher, [task])));
      }
      return retried;
    });
    const view = await runView(project, run, queued);
    if (start) await ensureWorker(project, options.concurrency);
    return view;
  });
}

async function requireRetriable({ repo }: Project, task: Task): Promise<void> {
  const { id, state, file } = task;
  if (state.kind !== 'failed') {
    const hint = state.kind === 'completed' ? `To run it anew: swarm submit --force ${file}` : undefined;
    throw new SwarmError('input', { message: `${id} is ${state.kind}, and only a failed task can be retried`, hint });
  }
  if (await findCommit(repo, `refs/heads/${branchName(task)}`)) {
    const message = `The branch ${branchName(task)} is in the way of a new result, and swarm moves no branch`;
    throw new SwarmError('input', { message, hint: 'Rename or delete it' });
  }
}
