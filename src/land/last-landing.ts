import { findCommit } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { CurrentHold } from '../report/assessment.js';
import type { WaitingBranch } from '../report/wording.js';
import { readDocument, readTable, writeDocument, writeRows } from '../store/documents.js';
import { isUnended } from '../store/runs.js';
import type { TaskStore } from '../store/task-store.js';
import type { Task } from '../task/task.js';
import type { LandContext } from './context.js';
import { fixFingerprint, type Hold, hasResult, type Landing } from './landing.js';
import type { Entry } from './line-up.js';
import { type Target, takeCommand } from './target.js';

const format = 1;

interface StoredHold extends Pick<Hold, 'reason' | 'message'> {
  format: typeof format;
  /** The result that was held. */
  commit: string;
  onto: string;
  /** The ids of the tasks that it was held for: those that it needs, or else those that went before it. */
  others: string[];
  /** If it waits its turn for a fix: the run at whose end it is tried again. */
  nextAt?: string;
  /** What a later fix needs: the target's commit, the last one that landed on it, and the evidence. */
  landing?: { base: string; tip: string } & Pick<Hold, 'files' | 'checks'>;
}

interface StoredBranch extends Pick<Landing, 'landed' | 'pullRequest' | 'unsigned'> {
  format: typeof format;
  branch: string;
  commit: string;
  target: Target;
  /** The results that were tried. A task has another once a person takes a different candidate. */
  results?: string[];
}

/** Stores the branch and the holds. A task's hold stays until a later landing tries that same task. */
export async function rememberLanding(
  { store, target }: LandContext,
  { branch, commit, onto, base, landed, held, pullRequest, unsigned }: Landing,
  entries: Entry[],
  nextAt?: string,
): Promise<void> {
  const before: string[] = [];
  const holds = entries.map(({ id, task, needs }): [string, StoredHold | undefined] => {
    const hold = held.find((each) => each.id === id);
    if (hold === undefined) {
      before.push(id);
      return [id, undefined];
    }
    const { reason, message, files, checks } = hold;
    const landing = { base, tip: commit ?? base, files, checks };
    const others = reason === 'needs' ? needs.map((need) => need.id) : before;
    const turn = hold.inLine && { nextAt };
    return [id, { format, commit: task.state.commit, reason, message, onto, others: [...others], landing, ...turn }];
  });
  if (branch && commit) {
    const results = entries.map(({ task }) => task.state.commit);
    const stored: StoredBranch = { format, branch, commit, target, landed, results, pullRequest, unsigned };
    await writeDocument(store, ['land-branch'], stored);
  }
  await writeRows(store, 'land-holds', holds);
}

type Holds = Map<string, CurrentHold & { stored: StoredHold }>;

/** By id. A hold lapses with its result, and when a task that it may have clashed with is dropped or replaced. */
export async function currentHolds(store: TaskStore, tasks: Task[]): Promise<Holds> {
  const records = await readTable<StoredHold>(store, 'land-holds');
  const known = new Map(tasks.map((task) => [task.id, task]));
  const holds: Holds = new Map();
  for (const task of tasks.filter(hasResult)) {
    const stored = records.get(task.id);
    if (stored?.format !== format || stored.commit !== task.state.commit) continue;
    const { reason, message, onto } = stored;
    for (const other of await store.getAll(stored.others.filter((id) => !known.has(id)))) known.set(other.id, other);
    const gone = stored.others.flatMap((id) => known.get(id) ?? []).filter(isDiscarded);
    const stranded = reason === 'needs' && gone.some(({ supersededBy }) => !supersededBy);
    const fix = await store.lastSubmittedAs(fixFingerprint(task.id));
    const standing = fix && !fix.cleaned ? { id: fix.id, state: fix.state.kind } : undefined;
    const inLine = !stranded && stored.nextAt !== undefined && (await isUnended(store, stored.nextAt));
    if (gone.length > 0 && !stranded && !standing && !inLine) continue;
    holds.set(task.id, {
      message,
      obstacle: stranded ? 'stranded' : reason === 'missing' ? 'missing' : 'fixable',
      onto: onto === (task.baseBranch ?? 'HEAD') ? undefined : onto,
      fix: standing,
      inLine,
      stored,
    });
  }
  return holds;
}

/** The last land branch, if it has one of these tasks, all of its results stand, and the target can still move to it. */
export async function waitingBranch(
  repo: Repository,
  store: TaskStore,
  unlanded: string[],
): Promise<WaitingBranch | undefined> {
  const stored = await readDocument<StoredBranch>(store, ['land-branch']);
  if (stored?.format !== format || !stored.landed.some((id) => unlanded.includes(id))) return undefined;
  const { branch, commit, target, landed, pullRequest } = stored;
  const [head, tip] = await Promise.all([findCommit(repo, `refs/heads/${branch}`), findCommit(repo, target.name)]);
  const isGone = (task: Task): boolean =>
    isDiscarded(task) || (hasResult(task) && stored.results?.includes(task.state.commit) === false);
  if (head !== commit || tip !== target.tip || (await store.getAll(landed)).some(isGone)) return undefined;
  const command = await takeCommand(repo, target, branch, stored.unsigned);
  return { branch, onto: target.name, tasks: landed, command, pullRequest: pullRequest ?? null };
}

function isDiscarded(task: Task): boolean {
  return !hasResult(task) && task.cleaned !== 'landed';
}
