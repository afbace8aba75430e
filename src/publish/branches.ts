import { checkoutOf } from '../git/branches.js';
import { tryGit } from '../git/git.js';
import { createRef } from '../git/refs.js';
import { type Repository, withRepositoryLock } from '../git/repository.js';
import { readDocument } from '../store/documents.js';
import type { Project } from '../store/project.js';
import type { RunLanding, StoredLanding } from '../store/runs.js';
import { receive, receiveWork } from '../store/transfer.js';
import { branchName, resultBranch, type Task } from '../task/task.js';

/** Brings this clone's refs in step with the store. Each branch is made once: one that the user deleted stays so. */
export async function syncRefs(project: Project, tasks: Task[]): Promise<void> {
  const { repo, store } = project;
  const ended = tasks.filter(({ attempts }) => attempts.some(({ endedAt }) => endedAt));
  const notes = await Promise.all(ended.map(({ id }) => store.cloneNotes(id, repo.clone)));
  for (const [index, task] of ended.entries()) {
    const { branch: made, work: received } = notes[index] ?? {};
    const foreign = task.attempts.findLast(({ clone, snapshot }) => snapshot && clone !== repo.clone)?.snapshot?.commit;
    if (foreign && foreign !== received) {
      const missing = await receiveWork(project, task);
      if (missing !== undefined) {
        project.notice(`${task.id}: ${missing}`);
        continue;
      }
      await store.noteForClone(task.id, repo.clone, 'work', foreign);
    }
    const wanted = task.state.kind === 'completed' && resultBranch(task) ? task.state.commit : '';
    // A cleaned task's branch may hold the user's commits by now, so only `clean` removes it.
    if (wanted === (made ?? '') || task.cleaned) continue;
    if (made) await removeBranch(repo, task, made);
    if (wanted) await createRef(repo, `refs/heads/${branchName(task)}`, wanted);
    await store.noteForClone(task.id, repo.clone, 'branch', wanted);
  }
}

/** What `land: true` last made of a run. Any worker may have landed it, so its branch is made in this clone too. */
export async function receiveLanding(project: Project, run: string): Promise<RunLanding | undefined> {
  const { clone, landing } = (await readDocument<StoredLanding>(project.store, ['landing', run])) ?? {};
  if (!landing?.branch || !landing.commit || clone === project.repo.clone) return landing;
  const { branch, commit } = landing;
  if (await receive(project, commit)) await createRef(project.repo, `refs/heads/${branch}`, commit);
  else project.notice(`The branch ${branch} is only in the clone ${clone}. Make one here with: swarm land`);
  return landing;
}

/** A branch that the user has moved or checked out stays. Otherwise nothing is lost: a snapshot's ref has the commit. */
async function removeBranch(repo: Repository, task: Task, commit: string): Promise<void> {
  if (await checkoutOf(repo, branchName(task))) return;
  await withRepositoryLock(repo, () => tryGit(repo, ['update-ref', '-d', `refs/heads/${branchName(task)}`, commit]));
}
