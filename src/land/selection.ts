import { SwarmError } from '../error/swarm-error.js';
import { findCommit, isAncestor } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { LandOrder } from '../store/runs.js';
import { type Clone, receiveWork } from '../store/transfer.js';
import { decidingAttempt, type Task } from '../task/task.js';
import { homeBranch, landedAmong, readBranches } from './landed.js';
import { type Completed, hasResult, type Landing } from './landing.js';
import { resolveTarget, type Target } from './target.js';

export interface Choice {
  target: Target;
  /** Oldest first. */
  wanted: Completed[];
  skipped: Landing['skipped'];
}

/** Of these tasks, the unlanded ones that belong on one target. Those of other branches wait for their own landing. */
export async function chooseAmong(repo: Repository, tasks: Task[], onto?: string): Promise<Choice> {
  const results = resultsAmong(tasks);
  const [landed, branches] = await Promise.all([landedAmong(repo, results), readBranches(repo)]);
  const homeOf = (task: Task): string | undefined => homeBranch(branches, task);
  const open = results.filter(({ id }) => !landed.has(id));
  const homes = open.map(homeOf).filter(Boolean);
  const likeliest = homes.includes(branches.current) ? branches.current : homes.at(-1);
  const target = await resolveTarget(repo, onto ?? likeliest ?? 'HEAD');
  // A target that no task was based on takes all of them. Any other takes only its own.
  const takesAll = !tasks.some((task) => homeOf(task) === target.name);
  const belongs = (task: Task): boolean => takesAll || (homeOf(task) ?? target.name) === target.name;
  const skipped = open
    .filter((task) => !belongs(task))
    .map((task) => ({ id: task.id, why: `it belongs on another branch: swarm land --onto ${homeOf(task)}` }));
  return { target, wanted: open.filter(belongs), skipped };
}

/** A worker's clone may be out of date. If its branch lacks the run's base, the tasks land on that base instead. */
export async function chooseForRun(clone: Clone, run: Task[]): Promise<Choice> {
  const { repo, store } = clone;
  const tasks = await store.getAll(run.map(({ id }) => id));
  const choice = await chooseAmong(repo, tasks);
  const first = tasks.find(({ baseBranch }) => baseBranch === choice.wanted[0]?.baseBranch);
  if (first === undefined || first.origin.clone === repo.clone) return choice;
  await receiveWork(clone, first);
  const { pinned, baseBranch } = first;
  if (choice.target.branch === baseBranch && (await isAncestor(repo, pinned, choice.target.tip))) return choice;
  return { ...choice, target: { name: baseBranch ?? 'HEAD', tip: pinned, branch: baseBranch } };
}

/** An order's tasks and `more`, or what has taken their place. Another clone than the order's may have another target. */
export async function chooseOrdered(clone: Clone, order: LandOrder, more: Task[]): Promise<Choice> {
  const { repo, store } = clone;
  const tasks: Task[] = [];
  const ids = new Set([...order.tasks, ...more.map(({ id }) => id)]);
  for (const id of ids) {
    const task = await store.get(id);
    if (task.supersededBy) ids.add(task.supersededBy);
    // A fix's base brings the target's commit along.
    if (task.fix) await receiveWork(clone, task);
    tasks.push(task);
  }
  const isForeign = order.clone !== repo.clone && (await findCommit(repo, order.target.tip));
  const target = isForeign ? order.target : await resolveTarget(repo, order.target.name);
  return { target, wanted: resultsAmong(tasks), skipped: [] };
}

/** The tasks that a person named, wherever else they have landed. */
export async function chooseNamed(repo: Repository, tasks: Task[], onto?: string): Promise<Choice> {
  const problems = tasks
    .filter(({ state }) => state.kind !== 'completed')
    .map((task) => ({
      message: `${task.id} is ${task.state.kind}, and only a completed task can land`,
      hint: wayToComplete(task),
    }));
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  const wanted = resultsAmong(tasks);
  const branches = await readBranches(repo);
  const homes = [...new Set(wanted.map((task) => homeBranch(branches, task)))].filter(Boolean);
  if (onto === undefined && homes.length > 1) {
    const message = `These tasks are based on different branches: ${homes.join(', ')}`;
    throw new SwarmError('input', { message, hint: 'Land them apart, or choose one with --onto' });
  }
  const skipped = tasks.filter((task) => !hasResult(task)).map((task) => ({ id: task.id, why: whyGone(task) }));
  return { target: await resolveTarget(repo, onto ?? homes[0] ?? 'HEAD'), wanted, skipped };
}

function wayToComplete(task: Task): string {
  if (task.state.kind !== 'failed') return 'Wait for it';
  return !task.cleaned && decidingAttempt(task)?.snapshot
    ? `Retry it, or take it as it is: swarm accept ${task.id} -m WHY`
    : `Try it again: swarm retry ${task.id}`;
}

function whyGone({ cleaned, supersededBy }: Task): string {
  if (supersededBy) return `${supersededBy} has taken its place`;
  return cleaned === 'landed' ? 'it has landed' : 'it was dropped';
}

function resultsAmong(tasks: Task[]): Completed[] {
  const results = tasks.filter(hasResult);
  return results.sort((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt) || a.place - b.place);
}
