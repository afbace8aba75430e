import { allNeeds, baseOf, revisedNeeds } from '../attempt/base.js';
import { refuse } from '../config/bad-input.js';
import { applyCommit } from '../git/merge.js';
import { commitTree, isAncestor } from '../git/refs.js';
import { homeTips, landedAmong, readBranches } from '../land/landed.js';
import type { Completed } from '../land/landing.js';
import type { Project } from '../store/project.js';
import { asRevised, revisionFingerprint, revisionOf } from '../store/successors.js';
import type { Submission } from '../store/task-store.js';
import { requireWork, send } from '../store/transfer.js';
import { howToRunAnew } from '../task/resubmission.js';
import { changedSomething, decidingAttempt, earlierResults, isSettled, newTask, type Task } from '../task/task.js';

/** A change to a task's result that was asked for elsewhere. It is made only once, by its `key`. */
export interface WantedChange {
  id: string;
  key: string;
  text: string;
}

/**
 * A revision is a task of its own, so that the result stays as it is until there is a better one. It starts from that
 * result and takes its place. If the result has been merged, it starts from the branch that has it, and adds to it.
 */
export async function planRevision(project: Project, task: Completed, note: string): Promise<Submission> {
  const { store } = project;
  const earlier = await revisionOf(store, task);
  await requireRevisable(project, task, earlier);
  const { id, name, title, file, digest, origin, run, place, pinned, baseBranch } = task;
  const text = await store.text(id);
  const settings = { ...task.settings, runBudget: undefined };
  const notes = [...(task.notes ?? []), { text: note, at: new Date().toISOString(), revises: true as const }];
  const fresh = newTask(
    { name, title, file, digest, text, settings },
    { run, place, pinned, baseBranch, origin, notes },
  );
  const tip = await mergedTip(project, task);
  const revision: Task = tip
    ? { ...fresh, pinned: tip, base: tip, revises: { id, start: tip, earlier: [] } }
    : await inPlaceOf(project, task, { ...fresh, needs: task.needs });
  return { task: revision, text, fingerprint: revisionFingerprint(id), earlier: earlier?.id };
}

async function requireRevisable(project: Project, task: Completed, revision: Task | undefined): Promise<void> {
  const { id, supersededBy, cleaned, file } = task;
  if (supersededBy) refuse(undefined, `${supersededBy} has taken the place of ${id}`, `Revise ${supersededBy} instead`);
  if (cleaned === 'dropped') refuse(undefined, `The result of ${id} was dropped`, howToRunAnew(file));
  const latest = await project.store.get((await project.store.latestNamed(task.name)) ?? id);
  const rival = [revision, latest.replaces === id ? latest : undefined].find((other) => other && !isSettled(other));
  if (rival)
    refuse(undefined, `${id} is being done again already, as ${rival.id}`, 'Wait for that and revise it, or cancel it');
  if (revision?.state.kind === 'completed' && revision.cleaned !== 'dropped')
    refuse(undefined, `${id} has been revised as ${revision.id}`, `Revise ${revision.id} instead`);
  await requireWork(project, task);
}

/** The tip of the user's branch, if that has the result. */
async function mergedTip({ repo }: Project, task: Completed): Promise<string | undefined> {
  if (!task.cleaned) return changedSomething(task) ? (await landedAmong(repo, [task])).get(task.id) : undefined;
  const { landedIn, baseBranch, id } = task;
  for (const tip of homeTips(await readBranches(repo), baseBranch)) {
    if (landedIn === undefined || (await isAncestor(repo, landedIn, tip))) return tip;
  }
  refuse(undefined, `${id} has landed, but not in this clone's ${baseBranch ?? 'branch'}`, 'Pull it first');
}

type Start = { base: string; start: string; needs: string[] };

async function inPlaceOf(project: Project, task: Completed, fresh: Task): Promise<Task> {
  const { id, state } = task;
  const own = changedSomething(task) ? [{ base: task.base, commit: state.commit }] : [];
  const inPlace = { base: task.base, start: state.commit, needs: task.needs };
  const { base, start, needs } = (await onRevisedNeeds(project, task, fresh)) ?? inPlace;
  const earlier = [...earlierResults(task), ...own];
  const uncommitted = decidingAttempt(task)?.findings.filter(({ code }) => code === 'uncommitted_work');
  return { ...fresh, base, needs, replaces: id, revises: { id, start, earlier, uncommitted } };
}

/** The result, moved onto the revisions of what it needs, if there are any and it does not conflict with them. */
async function onRevisedNeeds(project: Project, task: Completed, fresh: Task): Promise<Start | undefined> {
  const { repo, store } = project;
  const needs = await allNeeds(store, task);
  const revised = await Promise.all(needs.map((need) => asRevised(store, need)));
  const base = revised.some((need, at) => need !== needs[at]) && (await baseOf(project, fresh));
  if (typeof base !== 'string') return undefined;
  const applied = await applyCommit(repo, base, task.state.commit);
  if ('conflicts' in applied) return undefined;
  const start = await commitTree(repo, applied.tree, [base], `${task.name}, before its revision\n`);
  if ((await send(project, start, [task.pinned])) !== undefined) return undefined;
  return { base, start, needs: (await revisedNeeds(store, fresh)) ?? task.needs };
}
