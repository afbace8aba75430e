import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { homePath } from '../config/home.js';
import type { Hold } from '../task/hold.js';
import { type Task, taskFormat } from '../task/task.js';
import { readHolds } from './holds.js';
import { openQuestions } from './successors.js';
import type { TaskStore } from './task-store.js';

/**
 * How one clone's queue stood when the embedded server stopped. Nothing can change until a process connects
 * again, so this spares `status` a start, which reads all of history.
 */
interface AtRest {
  format: typeof taskFormat;
  clone: string;
  run: string | null;
  tasks: Task[];
  paused: boolean;
  holds: [agent: string, hold: Hold][];
}

/** Call under the server lock, as the last thing before it stops. */
export async function noteAtRest(store: TaskStore, clone: string): Promise<void> {
  const [{ run, ids }, { paused, agents }] = await Promise.all([store.latestRun(), readHolds(store)]);
  const tasks = await store.getAll([...new Set([...ids, ...(await openQuestions(store))])]);
  const note: AtRest = { format: taskFormat, clone, run, tasks, paused, holds: [...agents] };
  writeFileAtomic.sync(noteFile(), JSON.stringify(note), { mode: 0o600, fsync: false });
}

/** Call under the server lock, before every connection. */
export function forgetAtRest(): void {
  rmSync(noteFile(), { force: true });
}

export function readAtRest(clone: string): AtRest | undefined {
  try {
    const note: AtRest = JSON.parse(readFileSync(noteFile(), 'utf8'));
    return note.format === taskFormat && note.clone === clone ? note : undefined;
  } catch {
    return undefined; // There is none, and Redis has the answer.
  }
}

function noteFile(): string {
  return join(homePath(), 'redis', 'at-rest.json');
}
