import { git, tryGit } from '../git/git.js';
import { createRef } from '../git/refs.js';
import { type Repository, withRepositoryLock } from '../git/repository.js';
import type { Project } from '../store/project.js';
import { receiveWork } from '../store/transfer.js';
import { branchName, resultBranch, type Task } from '../task/task.js';

/** Brings this clone's refs in step with the store. Each branch is made once: one that the user deleted stays so. */
export async function syncRefs(project: Project, tasks: Task[]): Promise<void> {
  const { repo, store } = project;
  const [branchField, workField] = [`branch:${repo.clone}`, `work:${repo.clone}`];
  const ended = tasks.filter(({ attempts }) => attempts.some(({ endedAt }) => endedAt));
  const notes = await Promise.all(
    ended.map(({ id }) => store.redis.hmget(store.keys.task(id), branchField, workField)),
  );
  for (const [index, task] of ended.entries()) {
    const [made, received] = notes[index] ?? [];
    const note = (field: string, value: string): Promise<unknown> =>
      store.redis.hset(store.keys.task(task.id), field, value);
    const foreign = task.attempts.findLast(({ clone, snapshot }) => snapshot && clone !== repo.clone)?.snapshot?.commit;
    if (foreign && foreign !== received) {
      const missing = await receiveWork(project, task);
      if (missing !== undefined) project.notice(`${task.id}: ${missing}`);
      if (missing !== undefined) continue;
      await note(workField, foreign);
    }
    const wanted = task.state.kind === 'completed' && resultBranch(task) ? task.state.commit : '';
    // What is cleaned away is for `clean` to remove, in each clone.
    if (wanted === (made ?? '') || task.cleaned) continue;
    if (made) await removeBranch(repo, task, made);
    if (wanted) await createRef(repo, `refs/heads/${branchName(task)}`, wanted);
    await note(branchField, wanted);
  }
}

export async function isCheckedOut(repo: Repository, task: Task): Promise<boolean> {
  return (await git(repo, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branchName(task)}`])) !== '';
}

/** Only as swarm made it, when its commit is also under a snapshot's ref. */
async function removeBranch(repo: Repository, task: Task, commit: string): Promise<void> {
  if (await isCheckedOut(repo, task)) return;
  await withRepositoryLock(repo, () => tryGit(repo, ['update-ref', '-d', `refs/heads/${branchName(task)}`, commit]));
}
