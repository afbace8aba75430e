import { isAbsolute, relative } from 'node:path';
import { shortHash } from '../config/home.js';
import { pastDeadline } from './admission.js';
import type { TaskSpec } from './spec.js';
import { answerCommand, isSettled, questionsOf, type Task } from './task.js';

/** The same file with the same text has the same fingerprint, in any clone. */
export function fingerprintOf({ file, digest }: Pick<TaskSpec, 'file' | 'digest'>, checkout: string): string {
  return shortHash(`${pathOf(file, checkout)}\0${digest}`);
}

/** A task file's path, from the checkout's root if it is in there. */
export function pathOf(file: string, checkout: string): string {
  if (!isAbsolute(file)) return file;
  const inside = relative(checkout, file);
  return inside.startsWith('../') || isAbsolute(inside) ? file : inside;
}

/** Starts the `file` of a task that came as text. */
export const textPrefix = 'mcp:';

export function howToRunAnew(file: string): string {
  return `To run it anew: ${file.startsWith(textPrefix) ? 'submit its text again, with force' : `swarm submit --force ${file}`}`;
}

/** Why a file that was submitted before as `earlier` is not queued again, if it is not. */
export function reasonToSkip(spec: TaskSpec, earlier: Task): string | undefined {
  const { state, id } = earlier;
  if (state.kind === 'queued' || state.kind === 'running') {
    // One past its deadline will be failed by the next worker, so it must not block a new submit.
    return pastDeadline(earlier, Date.now()) ? undefined : `already ${state.kind} as ${id}`;
  }
  if (questionsOf(earlier).length > 0) return `it waits for your answer: ${answerCommand(earlier)}`;
  if (spec.settings.repeat) return undefined;
  const edit = `edit the ${spec.file.startsWith('http') ? 'issue' : 'file'}`;
  if (state.kind === 'completed') return `already completed as ${id}; ${edit}, or use --force`;
  if (state.reason === 'question') return `its question was dropped with ${id}; ${edit}, or use --force`;
  const ownFault = state.reason === 'rejected' || state.reason === 'timed_out';
  return ownFault ? `already ${state.reason.replace('_', ' ')} as ${id}; ${edit}, or use swarm retry` : undefined;
}

export function reasonToQueue({ settings }: TaskSpec, earlier: Task | undefined, force: boolean): string {
  if (earlier === undefined) return 'it is new, or has been edited';
  if (force) return 'forced';
  if (!isSettled(earlier)) return `the deadline of ${earlier.id} has passed`;
  if (earlier.state.kind === 'failed' && !settings.repeat) return `${earlier.id} ended as ${earlier.state.reason}`;
  return 'it is a chore; its result will take the place of the last one’s';
}
