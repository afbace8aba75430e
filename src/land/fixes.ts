import type { Check } from '../config/settings.js';
import { pathsOf } from '../git/change.js';
import { changesBetween } from '../git/compare.js';
import { lastMerged } from '../git/landed.js';
import { applyCommit } from '../git/merge.js';
import { commitTree, createRef } from '../git/refs.js';
import { queueRun } from '../sources/add-run.js';
import type { Project } from '../store/project.js';
import { runUsage } from '../store/runs.js';
import { revisionOf } from '../store/successors.js';
import type { Submission } from '../store/task-store.js';
import { send } from '../store/transfer.js';
import { pastDeadline } from '../task/admission.js';
import { earlierResults, isSettled, newTask, snapshotRef, type Task } from '../task/task.js';
import { overspent } from '../task/usage.js';
import { fixBrief } from './fix-brief.js';
import { type Completed, fixFingerprint, type Held, isFixable } from './landing.js';
import { isSame } from './suites.js';

/** A fix can be held in its turn. After this many for one task, another would hardly do better. */
const mostFixes = 3;

export interface Fixing {
  /** Names the landings that follow from one `--fix`, or from one run with `land: fix`. A fix that fails is not repeated in them. */
  series: string;
  /** The run that the fixes join. It then ends again. */
  run: string;
  /** Whether the run's deadline and budget hold. They do not for a fix that a person asks for. */
  limited: boolean;
  /** Whether a task waits while another's fix changes one of its files. Only for a landing that another will follow. */
  inTurns: boolean;
  /** The project's checks, as they are today. */
  checks: Check[];
  signal: AbortSignal;
}

/** A held task, and the commit that it has to fit. */
export interface Misfit {
  task: Completed;
  held: Held;
  tip: string;
  branch?: string;
}

/** Queues a fix for the held tasks that an agent can help, and gives each hold with its `fix` or `whyNoFix`. */
export async function queueFixes(project: Project, misfits: Misfit[], fixing: Fixing): Promise<Held[]> {
  // Decided again if a landing in another clone gets in first.
  for (;;) {
    const { outcomes, submissions } = await planFixes(project, misfits, fixing);
    if (submissions.length > 0 && !(await queueRun(project, submissions))) continue;
    return misfits.map(({ held }) => ({ ...held, ...outcomes.get(held.id) }));
  }
}

async function planFixes(
  project: Project,
  misfits: Misfit[],
  fixing: Fixing,
): Promise<{ outcomes: Map<string, Pick<Held, 'fix' | 'whyNoFix' | 'inLine'>>; submissions: Submission[] }> {
  const { store } = project;
  const outcomes = new Map<string, Pick<Held, 'fix' | 'whyNoFix' | 'inLine'>>();
  const submissions: Submission[] = [];
  const busy = new Map<string, string>();
  const wanting: (Misfit & { earlier?: Task })[] = [];
  let stopped: string | undefined;
  for (const misfit of misfits.filter(({ held }) => isFixable(held))) {
    const { task, tip } = misfit;
    const earlier = await store.lastSubmittedAs(fixFingerprint(task.id));
    if (!earlier || !stillStands(earlier, tip, fixing)) {
      wanting.push({ ...misfit, earlier });
      continue;
    }
    const { id, state } = earlier;
    outcomes.set(task.id, {
      fix: id,
      ...(state.kind === 'failed' && { whyNoFix: `its fix failed: swarm retry ${id}` }),
    });
    if (!isSettled(earlier)) for (const part of await partsOf(project, task)) busy.set(part, task.name);
    // Whoever or whatever ended that one would have to end each of the next.
    const wasStopped = state.kind === 'failed' && (state.reason === 'cancelled' || state.reason === 'lost');
    if (wasStopped && earlier.fix?.series === fixing.series) stopped = `the fix ${id} was ${state.reason}`;
  }

  for (const { earlier, ...misfit } of wanting.toSorted((a, b) => depthOf(b.task, fixing) - depthOf(a.task, fixing))) {
    const { task } = misfit;
    const limits = await limitsOf(project, task, fixing);
    const parts = await partsOf(project, task);
    const rival = fixing.inTurns ? parts.map((part) => busy.get(part)).find(Boolean) : undefined;
    // A fix of the old result could land, and be merged, without what the revision was asked to change.
    const revision = await revisionOf(store, task);
    const whyNoFix =
      stopped ??
      (revision && !isSettled(revision) ? `it is being revised as ${revision.id}` : undefined) ??
      (depthOf(task, fixing) >= mostFixes ? `it is still held after ${mostFixes} fixes` : undefined) ??
      (limits && (pastDeadline(limits, Date.now()) ?? (await runBudgetSpent(project, limits))));
    if (whyNoFix || rival) {
      outcomes.set(task.id, whyNoFix ? { whyNoFix } : { whyNoFix: `it waits for the fix of ${rival}`, inLine: true });
      continue;
    }
    for (const part of parts) busy.set(part, task.name);
    const submission = await newFix(project, misfit, fixing, { limits, place: submissions.length });
    outcomes.set(task.id, { fix: submission.task.id });
    submissions.push({ ...submission, earlier: earlier?.id });
  }
  return { outcomes, submissions };
}

/** Whether an earlier fix makes a new one needless. One that failed is tried again only when asked, and from another tip. */
function stillStands({ state, cleaned, pinned, fix }: Task, tip: string, { series }: Fixing): boolean {
  if (fix?.series === series) return true;
  return !cleaned && (state.kind !== 'failed' || pinned === tip);
}

function depthOf({ fix }: Task, { series }: Fixing): number {
  return fix?.series === series ? fix.depth : 0;
}

/**
 * What two fixes must not share: from one tip they would clash again, and n tasks would take n²/2 agent runs. Fixes that
 * were held in their turn clash in ways that their files do not show, so those go one at a time too.
 */
async function partsOf({ repo }: Project, task: Completed): Promise<string[]> {
  const paths = (await changesBetween(repo, task.base, task.state.commit)).flatMap(pathsOf);
  return task.fix ? [...paths, '/'] : paths;
}

/** The task whose deadline and run budget the fix gets. A need may be of an earlier night, whose own are long over. */
async function limitsOf({ store }: Project, task: Task, { run, limited }: Fixing): Promise<Task | undefined> {
  if (!limited) return undefined;
  return task.run === run ? task : store.get((await store.idsInRun(run))[0] ?? task.id);
}

async function runBudgetSpent({ store }: Project, task: Task): Promise<string | undefined> {
  return overspent(task.settings, { run: await runUsage(store, task) });
}

async function newFix(
  project: Project,
  { task, held, tip, branch }: Misfit,
  fixing: Fixing,
  { limits, place }: { limits?: Task; place: number },
): Promise<Submission> {
  const { repo, store } = project;
  const { id, name, title, file, digest, origin, note, notes, needs } = task;
  const { run, series, signal } = fixing;
  const text = await store.text(id);
  const runBudget = limits?.settings.runBudget;
  const settings = { ...task.settings, runBudget, checks: checksOf(task, held, fixing.checks) };
  const beginnings = {
    pinned: tip,
    baseBranch: branch,
    run,
    place,
    origin,
    replaces: id,
    note,
    notes,
    until: limits?.until,
  };
  const next = newTask({ name, title, file, digest, text, settings }, beginnings);

  const applied = await applyCommit(repo, tip, task.state.commit, await lastMerged(repo, earlierResults(task), tip));
  const conflicts = 'conflicts' in applied ? applied.conflicts : [];
  const start = await commitTree(repo, 'tree' in applied ? applied.tree : applied.marked, [tip], `Apply ${id}\n`);
  await createRef(repo, snapshotRef(next, 0), start);
  const fix = {
    series,
    depth: depthOf(task, fixing) + 1,
    // If the other clones cannot have it, the fix starts from the tip alone.
    start: (await send(project, start, [tip])) === undefined ? start : undefined,
    files: (await changesBetween(repo, tip, start)).flatMap(pathsOf),
    conflicts,
    brief: await fixBrief(project, task, held, signal),
  };
  return { task: { ...next, needs, fix }, text, fingerprint: fixFingerprint(id) };
}

/** With the checks of other tasks that it broke, or the fix could complete and be held for the same reason. */
function checksOf(task: Task, held: Held, projects: Check[]): Check[] {
  const checks = [...projects, ...task.settings.checks.filter(({ source }) => source === 'task')];
  const broken = (held.checks ?? []).map(({ check }): Check => ({ ...check, source: 'task' }));
  const isNew = (check: Check): boolean =>
    !task.settings.setup.includes(check.run) && !checks.some((known) => isSame(known, check));
  return [...checks, ...broken.filter(isNew)];
}
