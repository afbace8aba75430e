import type { Clone } from '../store/transfer.js';
import type { AttemptDetail } from '../task/attempt.js';
import type { Task } from '../task/task.js';
import type { Transition } from '../task/transitions.js';

/** How an attempt tells the world about itself. */
export interface Recorder extends Clone {
  /** Applies a transition, and brings the branch, the files and Slack up to date with it. */
  record(id: string, transition: Transition, detail?: AttemptDetail): Promise<Task | undefined>;
  /** Tells a person that the night cannot go on without them. Alerts with one key count as one. */
  alert(key: string, text: string): Promise<void>;
  /** For a failure that must not change a task's outcome. */
  onError(error: unknown): void;
}
