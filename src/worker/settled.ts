import { SwarmError } from '../error/swarm-error.js';
import { findCommit } from '../git/refs.js';
import { type Publisher, withPublisher } from '../publish/publisher.js';
import { type RunView, runView } from '../publish/views.js';
import type { Project } from '../store/project.js';
import { attemptOf } from '../store/select.js';
import { requireWork } from '../store/transfer.js';
import type { Attempt, AttemptDetail, Snapshot } from '../task/attempt.js';
import { decidingAttempt, isBlocked, isSettled, type Task } from '../task/task.js';
import * as transitions from '../task/transitions.js';
import { ensureWorker } from './background.js';

/** Queues again every task that failed as `blocked` because of these, directly or not. */
export async function reviveDependents({ store, record }: Publisher, needs: Task[]): Promise<Task[]> {
  const line = [...needs];
  for (const need of line) {
    for (const dependent of (await store.dependentsOf(need.id)).filter(isBlocked)) {
      if (dependent.cleaned) continue;
      // Its file has been submitted again, and that newer task takes its place.
      if ((await store.latestNamed(dependent.name)) !== dependent.id) continue;
      const revived = await record(dependent.id, transitions.unlessChanged(dependent, transitions.retry()));
      if (revived) line.push(revived);
    }
  }
  return line.slice(needs.length);
}

/** A settled task's attempt, by default the deciding one, with its commit brought to this clone. */
export async function savedWork(
  project: Project,
  task: Task,
  number?: number,
): Promise<Attempt & { snapshot: Snapshot }> {
  const attempt = number === undefined ? decidingAttempt(task) : attemptOf(task, number);
  if (!isSettled(task))
    throw new SwarmError('input', {
      message: `${task.id} is still ${task.state.kind}`,
      hint: 'Wait for it, or cancel it',
    });
  if (!attempt?.snapshot) throw new SwarmError('input', { message: `${task.id} has no saved work` });
  await requireWork(project, task);
  if (!(await findCommit(project.repo, attempt.snapshot.commit)))
    throw new SwarmError('missing', {
      message: `The work of attempt ${attempt.number} is only in the clone ${attempt.clone}`,
    });
  return { ...attempt, snapshot: attempt.snapshot };
}

/** Gives a settled task another verdict. One that now completes revives those that it blocked. */
export function changeVerdict(
  project: Project,
  task: Task,
  transition: transitions.Transition,
  detail?: AttemptDetail,
): Promise<RunView> {
  return withPublisher(project, async (publisher) => {
    const settled = await publisher.record(task.id, transitions.unlessChanged(task, transition), detail);
    if (settled === undefined)
      throw new SwarmError('input', { message: `${task.id} changed meanwhile`, hint: 'Try again' });
    if (settled.state.kind === 'completed' && (await reviveDependents(publisher, [settled])).length > 0)
      await ensureWorker(project);
    return runView(project, settled.run, [settled]);
  });
}
