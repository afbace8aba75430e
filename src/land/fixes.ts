import { openContext } from '../attempt/context.js';
import type { Check } from '../config/settings.js';
import { pathsOf } from '../git/change.js';
import { changesBetween, diffText } from '../git/compare.js';
import { lastMerged } from '../git/contained.js';
import { applyCommit } from '../git/merge.js';
import { commitTree, createRef } from '../git/refs.js';
import { newMark } from '../process/mark.js';
import { fence, quote } from '../report/markdown.js';
import { queueRun } from '../sources/add-run.js';
import { runUsage } from '../store/runs.js';
import { revisionOf } from '../store/successors.js';
import type { Submission } from '../store/task-store.js';
import { send } from '../store/transfer.js';
import { pastDeadline } from '../task/admission.js';
import { decidingNumber, earlierResults, isSettled, newTask, snapshotRef, type Task } from '../task/task.js';
import { overspent } from '../task/usage.js';
import { readCommits } from './commits.js';
import type { LandContext } from './context.js';
import { type Completed, fixFingerprint, type Held, isFixable } from './landing.js';
import { isSame } from './suites.js';

/** A fix can be held in its turn. After this many for one task, another would hardly do better. */
const mostFixes = 3;
const longestDiff = 16_000;

interface Fixing {
  /** Names the landings that follow from one `--fix`, or is the run with `land: fix`. A fix that fails is not repeated in them. */
  series: string;
  /** The run that the fixes join. It then ends again. */
  run: string;
  /** Whether a task waits while another's fix changes one of its files. Only for a landing that another will follow. */
  inTurns: boolean;
}

/** A held task, and the commit that it has to fit. */
export interface Misfit {
  task: Completed;
  held: Held;
  tip: string;
}

/** Queues a fix for the held tasks that an agent can help, and gives each hold with its `fix` or `whyNoFix`. */
export async function queueFixes(context: LandContext, misfits: Misfit[], fixing: Fixing): Promise<Held[]> {
  const { store } = context;
  const { series, run, inTurns } = fixing;
  const depthOf = ({ fix }: Task): number => (fix?.series === series ? fix.depth : 0);
  const answered = misfits.map((misfit) => ({ ...misfit, held: { ...misfit.held } }));
  /** From each path that a fix changes to the name of its task. */
  const busy = new Map<string, string>();
  const wanting: (Misfit & { earlier?: string })[] = [];
  let stopped: string | undefined;
  for (const { task, held, tip } of answered.filter((misfit) => isFixable(misfit.held))) {
    const earlier = await store.lastSubmittedAs(fixFingerprint(task.id));
    if (!earlier || !stillStands(earlier, tip, series)) {
      wanting.push({ task, held, tip, earlier: earlier?.id });
      continue;
    }
    const { id, state } = earlier;
    held.fix = id;
    if (state.kind === 'failed') held.whyNoFix = `its fix failed: swarm retry ${id}`;
    if (!isSettled(earlier)) for (const path of await contestedPaths(context, task)) busy.set(path, task.name);
    // Whoever or whatever ended that one would have to end each of the next.
    const wasStopped = state.kind === 'failed' && (state.reason === 'cancelled' || state.reason === 'lost');
    if (wasStopped && earlier.fix?.series === series) stopped = `the fix ${id} was ${state.reason}`;
  }

  const submissions: Submission[] = [];
  for (const misfit of wanting.toSorted((a, b) => depthOf(b.task) - depthOf(a.task))) {
    const { task, held, earlier } = misfit;
    const limits = await limitsOf(context, task, fixing);
    const paths = await contestedPaths(context, task);
    const rival = inTurns && paths.map((path) => busy.get(path)).find(Boolean);
    // A fix of the old result could land, and be merged, without what the revision was asked to change.
    const revision = await revisionOf(store, task);
    const whyNoFix =
      stopped ??
      (revision && !isSettled(revision) ? `it is being revised as ${revision.id}` : undefined) ??
      (depthOf(task) >= mostFixes ? `it is still held after ${mostFixes} fixes` : undefined) ??
      (limits && pastDeadline(limits, Date.now())) ??
      (limits && overspent(limits.settings, { run: await runUsage(store, limits) }));
    if (whyNoFix) held.whyNoFix = whyNoFix;
    else if (rival) Object.assign(held, { whyNoFix: `it waits for the fix of ${rival}`, inLine: true });
    else {
      for (const path of paths) busy.set(path, task.name);
      const place = { series, depth: depthOf(task) + 1, run, place: submissions.length };
      const submission = await newFix(context, misfit, place, limits);
      held.fix = submission.task.id;
      submissions.push({ ...submission, earlier });
    }
  }
  // Decided again if a landing in another clone gets in first.
  if (submissions.length > 0 && !(await queueRun(context, submissions))) return queueFixes(context, misfits, fixing);
  return answered.map(({ held }) => held);
}

/** Whether an earlier fix makes a new one needless. One that failed is tried again only when asked, and from another tip. */
function stillStands({ state, cleaned, pinned, fix }: Task, tip: string, series: string): boolean {
  return fix?.series === series || (!cleaned && (state.kind !== 'failed' || pinned === tip));
}

/**
 * What two fixes must not share: from one tip they would clash again, and n tasks would take n²/2 agent runs. Fixes that
 * were held in their turn clash in ways that their files do not show, so those all share `/`.
 */
async function contestedPaths({ repo }: LandContext, task: Completed): Promise<string[]> {
  const paths = (await changesBetween(repo, task.base, task.state.commit)).flatMap(pathsOf);
  return task.fix ? [...paths, '/'] : paths;
}

/**
 * The task whose deadline and run budget the fix gets, unless a person asked for the fix. A need may be of an earlier
 * night, whose own are long over.
 */
async function limitsOf({ store }: LandContext, task: Task, { run, series }: Fixing): Promise<Task | undefined> {
  if (series !== run) return undefined;
  return task.run === run ? task : store.get((await store.idsInRun(run))[0] ?? task.id);
}

async function newFix(
  context: LandContext,
  { task, held, tip }: Misfit,
  { series, depth, ...inRun }: { series: string; depth: number; run: string; place: number },
  limits: Task | undefined,
): Promise<Submission> {
  const { repo, store, target } = context;
  const { id, name, title, file, digest, origin, note, notes, needs } = task;
  const text = await store.text(id);
  const settings = { ...task.settings, runBudget: limits?.settings.runBudget, checks: checksOf(context, task, held) };
  const next = newTask(
    { name, title, file, digest, text, settings },
    { ...inRun, pinned: tip, baseBranch: target.branch, origin, replaces: id, note, notes, until: limits?.until },
  );

  const applied = await applyCommit(repo, tip, task.state.commit, await lastMerged(repo, earlierResults(task), tip));
  const start = await commitTree(repo, 'tree' in applied ? applied.tree : applied.marked, [tip], `Apply ${id}\n`);
  await createRef(repo, snapshotRef(next, 0), start);
  const fix = {
    series,
    depth,
    // If the other clones cannot have it, the fix starts from the tip alone.
    start: (await send(context, start, [tip])) === undefined ? start : undefined,
    files: (await changesBetween(repo, tip, start)).flatMap(pathsOf),
    conflicts: 'conflicts' in applied ? applied.conflicts : [],
    brief: await briefOf(context, task, held),
  };
  return { task: { ...next, needs, fix }, text, fingerprint: fixFingerprint(id) };
}

/** With the checks of other tasks that it broke, or the fix could complete and be held for the same reason. */
function checksOf({ suite }: LandContext, task: Task, held: Held): Check[] {
  const checks = [...suite.settings.checks, ...task.settings.checks.filter(({ source }) => source === 'task')];
  const broken = (held.checks ?? []).map(({ check }): Check => ({ ...check, source: 'task' }));
  const isNew = (check: Check): boolean =>
    !task.settings.setup.includes(check.run) && !checks.some((known) => isSame(known, check));
  return [...checks, ...broken.filter(isNew)];
}

/** What a fix's author is told of the old result, and of why it was held. The reviewer gets none of it. */
async function briefOf({ repo, store, signal }: LandContext, task: Completed, held: Held): Promise<string> {
  const { commit } = task.state;
  const { redact } = await openContext(repo, task, { mark: newMark(), logs: '', signal });
  const diff = redact(await diffText(repo, task.base, commit, 'patch'));
  const [{ message }] = await readCommits(repo, '-1', commit);
  const number = decidingNumber(task);
  const relay = (await store.detail(task.id, number))?.relay;
  const ref = task.attempts[number - 1]?.snapshot?.ref ?? commit;
  return [
    `This task was done once, but its result could not be merged: ${held.message}.`,
    ...(held.checks ?? [])
      .slice(0, 5)
      .flatMap(({ check, runs }) => [`The output of \`${check.run}\` ended:`, fence(runs.at(-1)?.output ?? '')]),
    `The old result is at ${ref} (\`git show ${ref}\`):`,
    fence(diff.length > longestDiff ? `${diff.slice(0, longestDiff)}\n…` : diff),
    'Your result takes its place, so your report and commit message are for the whole task. Its message was:',
    quote(message.replace(/^Swarm-Task:.*$/m, '').trim()),
    ...(relay ? [relay] : []),
  ].join('\n\n');
}
