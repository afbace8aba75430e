import { SwarmError } from '../error/swarm-error.js';
import type { RunView } from '../publish/views.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { findTask } from '../store/select.js';
import * as transitions from '../task/transitions.js';
import { changeVerdict, lastWork } from '../worker/settled.js';

/** Overrules a failure: the last attempt's work becomes the result, with the proof `accepted`. */
export function accept(options: ProjectOptions & { task: string; why: string }): Promise<RunView> {
  if (options.why.trim() === '') {
    return Promise.reject(
      new SwarmError('input', { message: 'Say why you accept it', hint: 'For example: -m "The test is wrong"' }),
    );
  }
  return withProject(options, async (project) => {
    const task = await findTask(project.store, options.task);
    if (task.state.kind === 'completed') throw new SwarmError('input', { message: `${task.id} has already completed` });
    const { diffstat, outcome } = await lastWork(project, task);
    if (diffstat?.files === 0 && outcome !== 'rejected') {
      throw new SwarmError('input', {
        message: `The last attempt at ${task.id} changed nothing, so there is nothing to accept`,
      });
    }
    return changeVerdict(project, task, transitions.accept(project.redact(options.why.trim())));
  });
}
