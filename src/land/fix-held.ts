import { randomUUID } from 'node:crypto';
import { isContained } from '../git/contained.js';
import { findCommit } from '../git/refs.js';
import type { Project } from '../store/project.js';
import { receive, requireWork } from '../store/transfer.js';
import type { Task } from '../task/task.js';
import { ensureWorker } from '../worker/background.js';
import { type LandSettings, openLanding } from './context.js';
import { type Misfit, queueFixes } from './fixes.js';
import { hasResult, type Landing } from './landing.js';
import { currentHolds } from './last-landing.js';
import { resolveTarget } from './target.js';

/**
 * Queues a fix for each of these tasks, on the tip of the landing that held it, and lands nothing. For one that was held
 * for its needs, those are fixed. `undefined` unless all of them are held, and from one target.
 */
export async function fixHeld(project: Project, named: Task[], settings: LandSettings): Promise<Landing | undefined> {
  const { repo, store } = project;
  const tasks = new Map(named.map((task) => [task.id, task]));
  for (const task of tasks.values()) for (const need of await store.getAll(task.needs)) tasks.set(need.id, need);
  const holds = await currentHolds(store, [...tasks.values()]);
  const onto = settings.onto ?? holds.get(named[0]?.id ?? '')?.stored.onto;
  const stored = named.map(({ id }) => holds.get(id)?.stored);
  if (onto === undefined || !stored.every((hold) => hold?.landing && hold.onto === onto)) return undefined;

  const target = await resolveTarget(repo, onto);
  const misfits: Misfit[] = [];
  for (const task of [...tasks.values()].filter(hasResult)) {
    const hold = holds.get(task.id)?.stored;
    if (hold?.onto !== onto || !hold.landing) continue;
    const { base, tip, ...evidence } = hold.landing;
    const held = { id: task.id, reason: hold.reason, message: hold.message, ...evidence };
    if (held.reason !== 'missing') await requireWork(project, task);
    const isHere = (await findCommit(repo, tip)) !== undefined || (await receive(project, tip));
    // Once the land branch has been taken, the target has all of it, and perhaps more.
    const isAhead = isHere && tip !== base && !(await isContained(repo, tip, target.tip));
    misfits.push({ task, held, tip: isAhead ? tip : target.tip });
  }
  const context = await openLanding(project, target, settings);
  const held = await queueFixes(context, misfits, { series: randomUUID(), run: named[0]?.run ?? '', inTurns: false });
  if (settings.start !== false) await ensureWorker(project);
  const nothing = { branch: null, commit: null, command: null, landed: [], skipped: [], checks: [], warnings: [] };
  return { schema: 1, onto: target.name, base: target.tip, ...nothing, held, rounds: 0 };
}
