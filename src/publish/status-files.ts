import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { messageOf } from '../error/swarm-error.js';
import { hasMoved, type Repository } from '../git/repository.js';
import { withLock } from '../process/lock.js';
import { renderStatus, type Whereabouts } from '../report/status-file.js';
import type { Project } from '../store/project.js';
import { emptyDetail } from '../task/attempt.js';
import { checkoutFor } from '../task/origin.js';
import { decidingAttempt, decidingNumber, isSettled, resultBranch, type Task } from '../task/task.js';

/** Small files are read and written fastest in this thread, which must not be held for long. */
const filesAtOnce = 100;

export interface TaskFiles {
  statusFile: string;
  handoffFile: string;
}

export function filesOf(repo: Repository, task: Task): TaskFiles {
  return filesIn(checkoutFor(repo, task.origin), task);
}

export function filesIn(checkout: string, task: Task): TaskFiles {
  const folder = join(checkout, '.swarm');
  return {
    statusFile: join(folder, 'status', `${task.id}.status.md`),
    handoffFile: join(folder, 'handoffs', `${task.id}.md`),
  };
}

/** Makes the status and handoff files say what the store says. They are only views, so a failure is only a notice. */
export async function syncFiles(project: Project, tasks: Task[]): Promise<void> {
  try {
    for (let at = 0; at < tasks.length; at += filesAtOnce) {
      if (at > 0) await letOthersRun();
      await syncSome(project, tasks.slice(at, at + filesAtOnce));
    }
  } catch (error) {
    project.notice(`Cannot write the status files: ${messageOf(error)}`);
  }
}

export async function writeWhole(file: string, text: string): Promise<void> {
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text, { fsync: false });
}

async function syncSome(project: Project, tasks: Task[]): Promise<void> {
  const { repo, store } = project;
  const stale = tasks.filter((task) => !isCurrent(repo, task)).map(({ id }) => id);
  if (stale.length === 0 || hasMoved(repo)) return;
  // Read again under the lock, or a slow process could write an old state over a new one.
  await withLock(join(repo.commonDir, 'swarm', 'files'), async () => {
    for (const task of await store.getAll(stale)) await writeFiles(project, task);
  });
}

export function isCurrent(repo: Repository, task: Task): boolean {
  const { statusFile, handoffFile } = filesOf(repo, task);
  const written = existsSync(statusFile) && readFileSync(statusFile, 'utf8');
  return written === renderStatus(task, whereabouts(task)) && existsSync(handoffFile) === isSettled(task);
}

async function writeFiles({ repo, store }: Project, task: Task): Promise<void> {
  const { statusFile, handoffFile } = filesOf(repo, task);
  ignoreItself(dirname(dirname(statusFile)));
  // The handoff comes first: a script that sees a final state goes on to read it.
  if (isSettled(task)) {
    const { renderHandoff } = await import('../report/handoff.js');
    const detail = (await store.detail(task.id, decidingNumber(task))) ?? emptyDetail();
    await writeWhole(handoffFile, renderHandoff(task, detail, whereabouts(task)));
  }
  await writeWhole(statusFile, renderStatus(task, whereabouts(task)));
  if (!isSettled(task)) rmSync(handoffFile, { force: true });
}

function ignoreItself(folder: string): void {
  if (existsSync(join(folder, '.gitignore'))) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, '.gitignore'), '*\n');
}

function whereabouts(task: Task): Whereabouts {
  return { branch: resultBranch(task) ?? 'none', worktree: decidingAttempt(task)?.worktree ?? 'none' };
}
