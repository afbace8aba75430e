import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readCopiesAndSecrets } from '../../attempt/context.js';
import { readHistory } from '../../attempt/history.js';
import { takeOverPrompt } from '../../attempt/prompt.js';
import type { BuiltInName } from '../../config/agents.js';
import { SwarmError } from '../../error/swarm-error.js';
import { git } from '../../git/git.js';
import { withRepositoryLock } from '../../git/repository.js';
import { type Project, type ProjectOptions, withProject } from '../../store/project.js';
import { findTask } from '../../store/select.js';
import { requireWork } from '../../store/transfer.js';
import { latestWork, type Task } from '../../task/task.js';
import { copyInto } from '../../worktree/copy.js';
import { stateFolder } from '../../worktree/places.js';
import { findAgent, openAgent } from './open.js';

export interface TakeOverOptions extends ProjectOptions {
  task: string;
  maxChars?: number;
}

/** What the agent of a person who takes a task over is told. Nothing is made. */
export function previewTakeOver(options: TakeOverOptions): Promise<{ schema: 1; task: string; text: string }> {
  return withProject(options, async (project) => {
    const task = await findTask(project.store, options.task);
    return { schema: 1, task: task.id, text: await briefing(project, task, options.maxChars) };
  });
}

/** Opens an agent on this terminal, in a worktree at a task's last snapshot, and gives its exit code. */
export async function takeOver(options: TakeOverOptions & { target: BuiltInName }): Promise<number> {
  await findAgent(options.target);
  const opening = await withProject(options, async (project) => {
    const task = await findTask(project.store, options.task);
    const hint = `Save and end it first: swarm cancel ${task.id}`;
    if (task.state.kind === 'running') throw new SwarmError('input', { message: `${task.id} is running`, hint });
    const relay = await briefing(project, task, options.maxChars);
    return { cwd: await personalWorktree(project, task), relay };
  });
  return openAgent({ agent: options.target, ...opening });
}

async function briefing(project: Project, task: Task, maxChars = 12_000): Promise<string> {
  const { repo, store } = project;
  const [text, history] = await Promise.all([store.text(task.id), readHistory(store, task)]);
  const { redact } = await readCopiesAndSecrets(repo, task);
  const place = { worktree: folderOf(project, task), start: latestWork(task) ?? task.base };
  return takeOverPrompt({ ...history, ...place, task, text: redact(text) }, maxChars);
}

/** It is the person's: swarm never resets or removes it, and a second takeover finds it as it was left. */
async function personalWorktree(project: Project, task: Task): Promise<string> {
  const { repo } = project;
  const path = folderOf(project, task);
  if (!existsSync(path)) {
    await requireWork(project, task);
    await withRepositoryLock(repo, () =>
      git(repo, ['worktree', 'add', '--force', '--detach', path, latestWork(task) ?? task.base]),
    );
    const { checkout, copies } = await readCopiesAndSecrets(repo, task);
    await copyInto(path, checkout, copies);
  }
  project.notice(`The worktree is yours: ${path}`);
  project.notice('Keep your work with git switch -c NAME and a commit, then remove it with git worktree remove');
  return path;
}

function folderOf({ repo }: Project, { id, attempts }: Task): string {
  return join(stateFolder(repo), 'taken-over', `${id}.${attempts.length}`);
}
