import { SwarmError } from '../error/swarm-error.js';
import { currentBranch } from '../git/branches.js';
import { findCommit, isAncestor } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { LandOrder } from '../store/runs.js';
import { type Clone, receiveWork } from '../store/transfer.js';
import type { Task } from '../task/task.js';
import { landedAmong } from './landed.js';
import { type Completed, canBeAccepted, hasResult, type Landing } from './landing.js';
import { homeFinder, resolveTarget, type Target } from './target.js';

export interface Choice {
  target: Target;
  /** Oldest first. */
  wanted: Completed[];
  skipped: Landing['skipped'];
}

/** Of these tasks, the unlanded ones that belong on one target. Those of other branches wait for their own landing. */
export async function chooseAmong(repo: Repository, tasks: Task[], onto?: string): Promise<Choice> {
  const results = oldestFirst(tasks.filter(hasResult));
  const [landed, homeOf] = await Promise.all([landedAmong(repo, results), homeFinder(repo)]);
  const open = results.filter(({ id }) => !landed.has(id));
  const target = await resolveTarget(repo, onto ?? (await likeliest(repo, open.map(homeOf))));
  // A target that no task was based on takes all of them. Any other takes only its own.
  const takesAll = !tasks.some((task) => homeOf(task) === target.name);
  const belongs = (task: Task): boolean => takesAll || (homeOf(task) ?? target.name) === target.name;
  const skipped = open
    .filter((task) => !belongs(task))
    .map((task) => ({ id: task.id, why: `it belongs on another branch: swarm land --onto ${homeOf(task)}` }));
  return { target, wanted: open.filter(belongs), skipped };
}

/** A worker's clone may be out of date. If its branch lacks the run's base, the tasks land on that base instead. */
export async function chooseForRun(clone: Clone, tasks: Task[]): Promise<Choice> {
  const { repo } = clone;
  const choice = await chooseAmong(repo, tasks);
  const first = tasks.find(({ baseBranch }) => baseBranch === choice.wanted[0]?.baseBranch);
  if (first === undefined || first.origin.clone === repo.clone) return choice;
  await receiveWork(clone, first);
  const { pinned, baseBranch } = first;
  if (choice.target.branch === baseBranch && (await isAncestor(repo, pinned, choice.target.tip))) return choice;
  return { ...choice, target: { name: baseBranch ?? 'HEAD', tip: pinned, branch: baseBranch } };
}

/** The tasks of an earlier landing, or what has taken their place. Another clone than the order's may have another target. */
export async function chooseOrdered(clone: Clone, order: LandOrder): Promise<Choice> {
  const { repo, store } = clone;
  const tasks: Task[] = [];
  const ids = new Set(order.tasks);
  for (const id of ids) {
    const task = await store.get(id);
    if (task.supersededBy) ids.add(task.supersededBy);
    // A fix's base brings the target's commit along.
    if (task.fix) await receiveWork(clone, task);
    tasks.push(task);
  }
  const isForeign = order.clone !== repo.clone && (await findCommit(repo, order.target.tip));
  const target = isForeign ? order.target : await resolveTarget(repo, order.target.name);
  return { target, wanted: oldestFirst(tasks.filter(hasResult)), skipped: [] };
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
  const wanted = oldestFirst(tasks.filter(hasResult));
  const homes = [...new Set(wanted.map(await homeFinder(repo)))].filter(Boolean);
  if (onto === undefined && homes.length > 1) {
    const message = `These tasks are based on different branches: ${homes.join(', ')}`;
    throw new SwarmError('input', { message, hint: 'Land them apart, or choose one with --onto' });
  }
  const skipped = tasks.filter((task) => !hasResult(task)).map((task) => ({ id: task.id, why: whyGone(task) }));
  return { target: await resolveTarget(repo, onto ?? homes[0] ?? 'HEAD'), wanted, skipped };
}

/** The checked-out branch if any of the tasks belongs there, and otherwise the last one's branch. */
async function likeliest(repo: Repository, homes: (string | undefined)[]): Promise<string> {
  const current = await currentBranch(repo);
  return (current !== undefined && homes.includes(current) ? current : homes.findLast(Boolean)) ?? 'HEAD';
}

function wayToComplete(task: Task): string {
  if (task.state.kind !== 'failed') return 'Wait for it';
  return canBeAccepted(task)
    ? `Retry it, or take it as it is: swarm accept ${task.id} -m WHY`
    : `Try it again: swarm retry ${task.id}`;
}

function whyGone({ cleaned, supersededBy }: Task): string {
  if (supersededBy) return `${supersededBy} has taken its place`;
  return cleaned === 'landed' ? 'it has landed' : 'it was dropped';
}

function oldestFirst(tasks: Completed[]): Completed[] {
  return tasks.toSorted((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt) || a.place - b.place);
}
