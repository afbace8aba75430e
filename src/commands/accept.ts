import { SwarmError } from '../error/swarm-error.js';
import type { RunView } from '../publish/views.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { findTask } from '../store/select.js';
import * as transitions from '../task/transitions.js';
import { changeVerdict, savedWork } from '../worker/settled.js';

export interface AcceptOptions extends ProjectOptions {
  task: string;
  why: string;
  /** Default: the last. */
  attempt?: number;
}

/** Overrules a failure: an attempt's work becomes the result, with the proof `accepted`. */
export function accept(options: AcceptOptions): Promise<RunView> {
  if (options.why.trim() === '') {
    return Promise.reject(
      new SwarmError('input', { message: 'Say why you accept it', hint: 'For example: -m "The test is wrong"' }),
    );
  }
  return withProject(options, async (project) => {
    const task = await findTask(project.store, options.task);
    if (task.state.kind === 'completed') throw new SwarmError('input', { message: `${task.id} has already completed` });
    const { number, diffstat, outcome } = await savedWork(project, task, options.attempt);
    if (diffstat?.files === 0 && outcome !== 'rejected') {
      throw new SwarmError('input', {
        message: `Attempt ${number} at ${task.id} changed nothing, so there is nothing to accept`,
      });
    }
    return changeVerdict(project, task, transitions.accept(project.redact(options.why.trim()), number));
  });
}
