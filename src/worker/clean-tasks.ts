import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { loadConfig } from '../config/load-config.js';
import { git } from '../git/git.js';
import { isAncestor } from '../git/refs.js';
import { type Repository, withRepositoryLock } from '../git/repository.js';
import { homeTips, landedAmong, readBranches } from '../land/landed.js';
import { materialize } from '../publish/views.js';
import type { Project } from '../store/project.js';
import { revisionOf } from '../store/successors.js';
import { forgetShared, receiveWork } from '../store/transfer.js';
import { branchName, isSettled, latestWork, snapshotRef, type Task } from '../task/task.js';
import { forgetWork, unlessChanged } from '../task/transitions.js';
import { logsFolder } from '../worktree/places.js';
import { keptFolder } from '../worktree/uncommittable.js';

const mostAtOnce = 100;

/** Cleans, as `swarm clean` would, the tasks that settled longer ago than `retention`. */
export async function applyRetention(project: Project): Promise<void> {
  const { repo, store } = project;
  if ((await store.idsBetween('retained', 0, Date.now(), 1)).length === 0) return;
  // While swarm.yaml cannot be read, nothing is removed.
  const config = await loadConfig(repo.cwd).catch(() => undefined);
  const due = config ? await store.idsBetween('retained', 0, Date.now() - config.retentionMs, mostAtOnce) : [];
  if (due.length === 0) return;
  const tasks = (await store.getAll(due)).filter(isSettled);
  const refState = await readRefState(project, tasks);
  for (const task of tasks) {
    const { why } = await cleanTask(project, task, refState, {});
    if (why) await store.postponeRetention(task.id);
  }
  for (const ref of await mergedLandBranches(project, refState)) await deleteRefs(repo, [ref], refState);
}

/** The refs and landings that cleaning depends on, read once for any number of tasks. */
export interface RefState {
  /** swarm's refs, with their commits. */
  refs: Map<string, string>;
  checkedOut: Set<string>;
  /** From a landed task's id to a commit that has its result. */
  landed: Map<string, string | undefined>;
}

export async function readRefState(project: Project, tasks: Task[]): Promise<RefState> {
  const { repo } = project;
  const here: Task[] = [];
  for (const task of tasks) if (!(await receiveWork(project, task))) here.push(task);
  const format = '--format=%(refname) %(objectname) %(worktreepath)';
  const listed = await git(repo, ['for-each-ref', format, 'refs/swarm', 'refs/heads/swarm']);
  const rows = listed.split('\n').map((line) => line.split(' '));
  return {
    refs: new Map(rows.map(([ref = '', commit = '']) => [ref, commit])),
    checkedOut: new Set(rows.flatMap(([ref = '', , worktree]) => (worktree ? [ref] : []))),
    landed: await landedAmong(repo, here),
  };
}

/** The land branches that have been merged into the base branch of their last task. */
export async function mergedLandBranches({ repo, store }: Project, { refs, checkedOut }: RefState): Promise<string[]> {
  const branches = await readBranches(repo);
  const lastTask = ['rev-list', '-1', '--no-commit-header', '--grep=^Swarm-Task:'];
  const spent = new Set<string>();
  for (const [ref, commit] of refs) {
    if (!ref.startsWith('refs/heads/swarm/land/') || checkedOut.has(ref)) continue;
    const id = (await git(repo, [...lastTask, '--format=%(trailers:key=Swarm-Task,valueonly)', commit])).trim();
    if (!(await store.has(id))) continue;
    for (const tip of homeTips(branches, (await store.get(id)).baseBranch)) {
      if (await isAncestor(repo, commit, tip)) spent.add(ref);
    }
  }
  return [...spent];
}

/** The commit that brings a task's work back, until git prunes it. */
export function commitOf(task: Task, { refs }: RefState): string | undefined {
  return refs.get(`refs/heads/${branchName(task)}`) ?? latestWork(task);
}

/** Fails if one of them has moved since the refs were read. */
export async function deleteRefs(repo: Repository, names: string[], { refs }: RefState): Promise<void> {
  const input = names.map((ref) => `delete ${ref} ${refs.get(ref)}\n`).join('');
  await withRepositoryLock(repo, () => git(repo, ['update-ref', '--stdin'], { input }));
}

/** Removes a settled task's branch, snapshots and logs, and says `what` it removed, or `why` it did not. */
export async function cleanTask(
  project: Project,
  task: Task,
  refState: RefState,
  { force, dryRun }: { force?: boolean; dryRun?: boolean },
): Promise<{ what?: string; why?: string }> {
  const { repo, store } = project;
  const { refs, checkedOut } = refState;
  const branch = `refs/heads/${branchName(task)}`;
  const snapshots = task.attempts.map(({ number }) => snapshotRef(task, number));
  const own = [branch, snapshotRef(task, 0), ...snapshots, ...snapshots.map((ref) => `${ref}-ignored`)].filter((ref) =>
    refs.has(ref),
  );
  // No landing takes these files along, so they stay until the user discards them.
  const kept = keptFolder(repo, dirname(snapshotRef(task, 1)));
  const removesKept =
    force || !task.attempts.some(({ findings }) => findings.some(({ code }) => code === 'uncommitted_work'));
  if (task.cleaned && own.length === 0 && !(removesKept && existsSync(kept))) return {};
  if (checkedOut.has(branch)) return { why: 'its branch is checked out' };
  const landed = refState.landed.has(task.id);
  const why = force ? undefined : await reasonToKeep(project, task, refState);
  if (why) return { why };
  const commit = commitOf(task, refState);
  const what = `${refs.has(branch) ? 'branch, ' : ''}snapshots and logs${commit ? ` (commit ${commit})` : ''}`;
  if (dryRun) return { what };

  // Once a result's own commit is gone, this is how a task that needs it can tell that its base has it.
  const landedIn = task.landedIn ?? refState.landed.get(task.id);
  const cleaned = task.cleaned ?? (landed ? 'landed' : 'dropped');
  const droppedCommit = cleaned === 'dropped' ? (commit ?? task.droppedCommit) : undefined;
  const forget = forgetWork(cleaned, { landedIn, droppedCommit });
  // Recorded first, so that a retry in the meantime wins and keeps its snapshots.
  const forgotten = await store.update(task.id, unlessChanged(task, forget));
  if (forgotten === undefined) return { why: 'it has just changed' };
  await deleteRefs(repo, own, refState);
  if (removesKept) await rm(kept, { recursive: true, force: true });
  for (const attempt of task.attempts) {
    await rm(logsFolder(repo, task.id, attempt.number), { recursive: true, force: true });
    await forgetShared(store, task.id, attempt);
  }
  await materialize(project, [forgotten]);
  return { what };
}

async function reasonToKeep({ repo, store }: Project, task: Task, refState: RefState): Promise<string | undefined> {
  const landed = refState.landed.has(task.id);
  if (task.cleaned && (await hasOwnCommits(repo, task, refState))) {
    return 'its branch has commits of yours that have not landed; --force removes them';
  }
  if (!landed && task.cleaned !== 'dropped') {
    return task.state.kind === 'completed'
      ? 'its result has not landed; --force removes it'
      : 'it failed, and its snapshots and logs are all there is; --force removes them';
  }
  // A revision of a result that was merged meanwhile lands as its change to that commit.
  for (let next = await revisionOf(store, task); next?.replaces; next = await revisionOf(store, next)) {
    if (!next.cleaned && !next.supersededBy && !refState.landed.has(next.id))
      return `its revision ${next.id} has not landed`;
  }
  const waiting = (await store.dependentsOf(task.id)).find((dependent) => !isSettled(dependent));
  return waiting && `${waiting.name} still needs it`;
}

/** The clone that cleaned or dropped a task could not see what was added to its branch in this one. */
async function hasOwnCommits(repo: Repository, task: Task, { refs }: RefState): Promise<boolean> {
  const tip = refs.get(`refs/heads/${branchName(task)}`);
  if (tip === undefined || task.attempts.some(({ number }) => refs.get(snapshotRef(task, number)) === tip))
    return false;
  return (await landedAmong(repo, [{ ...task, cleaned: undefined }])).size === 0;
}
