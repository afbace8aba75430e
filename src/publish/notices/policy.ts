import type { Settings } from '../../config/settings.js';
import type { FailureReason, TaskSummary } from '../../task/task.js';

/** One cause can end any number of tasks for these reasons, all at once. */
const sweeping: FailureReason[] = ['cancelled', 'deadline', 'budget', 'blocked', 'setup_failed'];

export function getsMessage({ state }: TaskSummary, notify: Settings['notify']): boolean {
  return notify === 'each' || (notify === 'failures' && state.kind === 'failed');
}

/** A run of one gets a digest only if that says something new. */
export function getsDigest(size: number, { notify, land }: Pick<Settings, 'notify' | 'land'>): boolean {
  return size > 1 || land || notify === 'digest';
}

export function sweptBy({ state }: TaskSummary): FailureReason | undefined {
  return state.kind === 'failed' && sweeping.includes(state.reason) ? state.reason : undefined;
}
