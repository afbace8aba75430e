import { openContext } from '../attempt/context.js';
import type { Check } from '../config/settings.js';
import { diffText } from '../git/diff.js';
import { newMark } from '../process/mark.js';
import { fence } from '../report/markdown.js';
import { queueRun } from '../sources/add-run.js';
import type { Project } from '../store/project.js';
import type { Submission } from '../store/task-store.js';
import { decidingAttempt, decidingNumber, newTask, type Task } from '../task/task.js';
import { type Completed, fixFingerprint, type Held, type Landing } from './landing.js';
import type { Candidate } from './line-up.js';
import type { Checking } from './round.js';
import { isSame } from './suites.js';

/** Queues a task on the landed tip for each held one that an agent can help, and names it in that one's `fix`. */
export async function queueFixes(
  project: Project,
  landing: Landing,
  candidates: Candidate[],
  checking: Checking,
): Promise<Held[]> {
  // Decided again if a landing in another clone gets in first.
  for (;;) {
    const { fixes, submissions } = await planFixes(project, landing, candidates, checking);
    if (submissions.length > 0 && !(await queueRun(project, submissions))) continue;
    return landing.held.map((held) => ({ ...held, fix: fixes.get(held.id) }));
  }
}

async function planFixes(
  project: Project,
  landing: Landing,
  candidates: Candidate[],
  { target, suite, signal }: Checking,
): Promise<{ fixes: Map<string, string>; submissions: Submission[] }> {
  const { store } = project;
  const fixes = new Map<string, string>();
  const submissions: Submission[] = [];
  const shared = { pinned: landing.commit ?? target.tip, baseBranch: target.branch };
  for (const { id, task, needs: wanted } of candidates) {
    const held = landing.held.find((entry) => entry.id === id);
    if (held === undefined || held.reason === 'missing') continue;
    const needs = wanted.flatMap((need) => (landing.landed.includes(need.id) ? need.id : (fixes.get(need.id) ?? [])));
    if (needs.length < wanted.length) continue;

    const fingerprint = fixFingerprint(id);
    const earlier = await store.lastSubmittedAs(fingerprint);
    if (earlier && stillStands(earlier, shared.pinned)) {
      fixes.set(id, earlier.id);
      if (earlier.state.kind === 'failed') project.notice(`The fix ${earlier.id} failed: swarm retry ${earlier.id}`);
      continue;
    }
    const { name, title, file, digest, origin, run } = task;
    const text = await store.text(id);
    const settings = { ...task.settings, runBudget: undefined, checks: checksOf(task, held, suite.settings.checks) };
    const note = await noteFor(project, task, held, signal);
    // The fix joins the held task's run, so that `status` and `report` show both. That run then ends again.
    const beginnings = { ...shared, run, place: submissions.length, origin, replaces: id, note, notes: task.notes };
    const fix = { ...newTask({ name, title, file, digest, text, settings }, beginnings), needs };
    fixes.set(id, fix.id);
    submissions.push({ task: fix, text, fingerprint, earlier: earlier?.id });
  }
  return { fixes, submissions };
}

/** Whether an earlier fix makes a new one needless. One that failed is tried again only from another tip. */
function stillStands({ state, cleaned, pinned }: Task, tip: string): boolean {
  return !cleaned && (state.kind !== 'failed' || pinned === tip);
}

/** With the checks of other tasks that it broke, or the fix could complete and be held for the same reason. */
function checksOf(task: Task, held: Held, projects: Check[]): Check[] {
  const checks = [...projects, ...task.settings.checks.filter(({ source }) => source === 'task')];
  const broken = (held.checks ?? []).map(({ check }): Check => ({ ...check, source: 'task' }));
  const isNew = (check: Check): boolean =>
    !task.settings.setup.includes(check.run) && !checks.some((known) => isSame(known, check));
  return [...checks, ...broken.filter(isNew)];
}

async function noteFor({ repo, store }: Project, task: Completed, held: Held, signal: AbortSignal): Promise<string> {
  const { redact } = await openContext(repo, task, { mark: newMark(), logs: '', signal });
  const diff = redact(await diffText(repo, task.base, task.state.commit, 'patch'));
  const relay = (await store.detail(task.id, decidingNumber(task)))?.relay ?? '';
  return fixNote(task, held, { diff, relay });
}

const longestDiff = 16_000;

/** What the agent is told when a held task is done again. `diff` and `relay` are the old result's. */
function fixNote(task: Completed, held: Held, { diff, relay }: { diff: string; relay: string }): string {
  const ref = decidingAttempt(task)?.snapshot?.ref ?? task.state.commit;
  const clipped = diff.length > longestDiff ? `${diff.slice(0, longestDiff)}\n…` : diff;
  return [
    `This task was done once, but its result could not be merged: ${held.message}.`,
    ...(held.files.length > 0 ? ['These files conflict:', fence(held.files.slice(0, 100).join('\n'))] : []),
    ...(held.checks ?? [])
      .slice(0, 5)
      .flatMap(({ check, runs }) => [`The output of \`${check.run}\` ended:`, fence(runs.at(-1)?.output ?? '')]),
    'This worktree has the work that was merged, and none of the old result. Do the task again here, and undo none of that work.',
    `The old result is at ${ref} (\`git show ${ref}\`):`,
    fence(clipped),
    ...(relay ? [relay] : []),
  ].join('\n\n');
}
