import { allNeeds } from '../attempt/base.js';
import { containedAmong } from '../git/contained.js';
import { tryGit } from '../git/git.js';
import { findCommit } from '../git/refs.js';
import { type Clone, receiveWork } from '../store/transfer.js';
import type { Proof } from '../task/attempt.js';
import type { CheckResult } from '../task/check-result.js';
import { whyNotReady } from '../task/ready.js';
import { decidingNumber, earlierResults, type Task } from '../task/task.js';
import { type Completed, type Hold, hasResult, type Landing } from './landing.js';
import type { Choice } from './selection.js';

/** The least proof that a task must have. */
export type Only = 'proven' | 'checked';

/** A result in line to land. */
export interface Entry {
  id: string;
  task: Completed;
  /** The checks as they went on its own commit. */
  verdict: CheckResult[];
  /** The tasks that must land before it, since the target lacks them. */
  needs: Task[];
  /** Known before anything is tried. */
  hold?: Hold;
}

const enough: Record<Only, Proof[]> = { proven: ['proven'], checked: ['proven', 'checked'] };

/**
 * The wanted tasks that the target lacks, each after those that it builds on, which come along. Without `all`, a task
 * that is not ready stays out unless it is `named`, and so does all that builds on it.
 */
export async function lineUp(
  clone: Clone,
  { wanted, target, skipped: passedOver }: Choice,
  { only, all, named = [] }: { only?: Only; all?: boolean; named?: string[] },
): Promise<{ entries: Entry[]; skipped: Landing['skipped'] }> {
  const related = await relatives(clone, wanted, target.tip);
  const results = [...related.values()].flatMap(({ task }) =>
    task.state.kind === 'completed'
      ? [{ id: task.id, base: task.base, commit: task.state.commit, earlier: earlierResults(task) }]
      : [],
  );
  const contained = new Set((await containedAmong(clone.repo, results, target.tip)).map(({ id }) => id));
  const isThere = ({ id, cleaned }: Task): boolean => contained.has(id) || cleaned === 'landed';
  const standIn = (task: Task): Task => {
    const successor = isThere(task) ? undefined : related.get(task.supersededBy ?? '')?.task;
    return successor ? standIn(successor) : task;
  };

  const entries: Entry[] = [];
  const skipped: Landing['skipped'] = [];
  const visited = new Set<string>();
  const unready = new Set<string>();
  const leaveUnready = (id: string, why: string): void => {
    unready.add(id);
    skipped.push({ id, why, unready: true });
  };
  const visit = (task: Task, path: string[]): void => {
    if (visited.has(task.id) || !hasResult(task)) return;
    visited.add(task.id);
    const { id, state } = task;
    if (isThere(task)) return void skipped.push({ id, why: `${target.name} already has its result` });
    if (only && !enough[only].includes(state.proof))
      return void skipped.push({ id, why: `it is ${state.proof}, not ${only}` });
    const doubt = all || named.includes(id) ? undefined : whyNotReady(task);
    if (doubt) return void leaveUnready(id, `not ready, since ${doubt}`);
    const { needs: wants = [], beneath = [], verdict = [], missing } = related.get(id) ?? {};
    // A need's replacement may itself build on this task, which would be a cycle.
    const needs = [...new Set(wants.map(standIn))].filter((need) => !isThere(need) && ![...path, id].includes(need.id));
    for (const earlier of [...beneath.filter((other) => !isThere(other)), ...needs]) visit(earlier, [...path, id]);
    const unreadyNeed = needs.find((need) => unready.has(need.id));
    if (unreadyNeed) return void leaveUnready(id, `it needs ${unreadyNeed.name}, which is not ready`);
    const hold: Hold | undefined = missing ? { reason: 'missing', message: missing, files: [] } : undefined;
    entries.push({ id, task, verdict, needs, hold });
  };
  for (const task of wanted) visit(task, []);
  const tried = new Set(entries.map(({ id }) => id));
  return { entries, skipped: [...passedOver.filter(({ id }) => !tried.has(id)), ...skipped] };
}

interface Relative extends Pick<Entry, 'needs' | 'verdict'> {
  task: Task;
  /** The tasks on the land branch that it started from. They land first, but it is still tried if they are held. */
  beneath: Task[];
  missing?: string;
}

/** The tasks and all that they build on, with their commits brought to this clone. */
async function relatives(clone: Clone, wanted: Task[], tip: string): Promise<Map<string, Relative>> {
  const { repo, store } = clone;
  const found = new Map<string, Relative>();
  const beneathOf = new Map<string, Task[]>();
  const line = [...wanted];
  for (const task of line) {
    if (found.has(task.id)) continue;
    let missing = await receiveWork(clone, task);
    if (hasResult(task) && !(await findCommit(repo, task.state.commit))) missing ??= 'its commit is not in this clone';
    const beneath = beneathOf.get(task.pinned) ?? (await tasksBetween(clone, tip, task.pinned));
    beneathOf.set(task.pinned, beneath);
    const needs = await allNeeds(store, task);
    const verdict = (await store.detail(task.id, decidingNumber(task)))?.checks ?? [];
    found.set(task.id, { task, needs, verdict, beneath, missing });
    line.push(...needs, ...beneath, ...(task.supersededBy ? [await store.get(task.supersededBy)] : []));
  }
  return found;
}

async function tasksBetween({ repo, store }: Clone, tip: string, commit: string): Promise<Task[]> {
  const format = '--format=%(trailers:key=Swarm-Task,valueonly)';
  const { stdout } = await tryGit(repo, ['rev-list', '--reverse', '--no-commit-header', format, commit, `^${tip}`]);
  const ids = stdout.split('\n').filter(Boolean);
  const known = await Promise.all(ids.map((id) => store.has(id)));
  return store.getAll(ids.filter((_, at) => known[at]));
}
