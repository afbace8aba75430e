import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { withLock } from '../process/lock.js';
import type { Project } from '../store/project.js';
import { type LandOrder, orderLanding } from '../store/runs.js';
import { isReady, whyNotReady } from '../task/ready.js';
import { isSettled, type Task } from '../task/task.js';
import { ensureWorker } from '../worker/background.js';
import { type LandContext, type LandSettings, openLanding } from './context.js';
import { queueFixes } from './fixes.js';
import type { Landing } from './landing.js';
import { rememberLanding } from './last-landing.js';
import { type Entry, lineUp } from './line-up.js';
import { mergeQueue } from './merge-queue.js';
import { openPullRequest } from './pull-request.js';
import { pullRequestRoute } from './pull-request-route.js';
import { type Choice, chooseForRun, chooseOrdered } from './selection.js';
import { unreadyNeeds } from './unready-needs.js';

const patienceMs = 2000;

interface LandRequest extends LandSettings {
  /** A person named the tasks, so they are taken ready or not. */
  byName?: boolean;
  /** The run at whose end the landing is made, and the order that `--fix` left for it. */
  endOf?: string;
  order?: LandOrder;
  /** Runs after the wait for another landing, in which tasks may be dropped and the target may move. */
  choose(): Promise<Choice>;
}

/** The landing at a run's end: that of the order that `--fix` has left, or else the one that `land` asks for. */
export async function landRun(
  project: Project,
  { run, tasks, order }: { run: string; tasks: Task[]; order: LandOrder | null },
  signal: AbortSignal,
): Promise<Landing> {
  const { land } = tasks[0]?.settings ?? {};
  if (order === null) {
    return landTasks(project, { signal, fix: land === 'fix', endOf: run, choose: () => chooseForRun(project, tasks) });
  }
  // The run's own landing is not lost to an order that was given while the run went on.
  const unready = await unreadyNeeds(project, tasks);
  const own = tasks.filter(
    (task) => land && isReady(task) && !unready.has(task.id) && task.baseBranch === order.target.branch,
  );
  const choose = (): Promise<Choice> => chooseOrdered(project, order, own);
  return landTasks(project, { signal, fix: true, all: order.all, only: order.only, endOf: run, order, choose });
}

/** Lands once no other landing in this clone does. */
export function landTasks(project: Project, request: LandRequest): Promise<Landing> {
  const { signal, onProgress = project.notice } = request;
  const timer = setTimeout(() => onProgress('Waiting for another landing to end'), patienceMs).unref();
  const begin = (): Promise<Landing> => {
    clearTimeout(timer);
    return landNow(project, request);
  };
  return withLock(join(project.repo.commonDir, 'swarm', 'land'), begin, signal);
}

async function landNow(project: Project, request: LandRequest): Promise<Landing> {
  const { only, all, byName, order } = request;
  const choice = await request.choose();
  const context = await openLanding(project, choice.target, request);
  const route = request.pr && (await pullRequestRoute(project.repo, choice.target));
  const { entries, skipped } = await lineUp(project, choice, { only, all: all || byName, named: order?.named });
  const landing: Landing = { ...(await mergeQueue(context, entries)), skipped };
  for (const { id, task } of entries) {
    const doubt = landing.landed.includes(id) && !choice.wanted.some((wanted) => wanted.id === id) && whyNotReady(task);
    if (doubt) landing.warnings.push(`${task.name} came along with a task that builds on it, though ${doubt}`);
  }

  context.signal.throwIfAborted();
  await rememberLanding(context, landing, entries);
  const nextAt = request.fix ? await goOnWithFixes(context, landing, entries, request) : undefined;
  if (nextAt) await rememberLanding(context, landing, entries, nextAt);
  if (nextAt && request.start !== false) await ensureWorker(project);
  if (!route) return landing;
  const pushed = { ...landing, ...(await openPullRequest(project, landing, route)) };
  await rememberLanding(context, pushed, entries, nextAt);
  return pushed;
}

/** Queues the fixes whose turn it is, and gives their run. When they have settled it ends again, which makes the next landing. */
async function goOnWithFixes(
  context: LandContext,
  landing: Landing,
  entries: Entry[],
  { all, only, byName, endOf, order }: LandRequest,
): Promise<string | undefined> {
  const { repo, store, target } = context;
  const misfits = entries.flatMap(({ id, task }) => {
    const held = landing.held.find((each) => each.id === id);
    return held ? { task, held, tip: landing.commit ?? target.tip } : [];
  });
  const run = endOf ?? misfits.at(-1)?.task.run;
  if (run === undefined) return undefined;
  const series = order?.series ?? endOf ?? randomUUID();
  const isRunsOwn = series === run;
  landing.held = await queueFixes(context, misfits, { series, run, inTurns: true });

  const fixes = await store.getAll(landing.held.flatMap(({ fix }) => fix ?? []));
  const open = fixes.filter((fix) => !isSettled(fix));
  const next = open.find((fix) => fix.run === run) ?? (isRunsOwn ? undefined : open[0]);
  if (next === undefined) return undefined;
  landing.goesOn = true;
  const coming = new Set(landing.landed);
  for (const { id, needs } of entries) {
    const held = landing.held.find((each) => each.id === id);
    if (held?.reason === 'needs' && needs.every((need) => coming.has(need.id))) held.inLine = true;
    if (held?.inLine || open.some((fix) => fix.id === held?.fix)) coming.add(id);
  }
  // A run with `land: fix` lands again without an order.
  if (isRunsOwn) return next.run;
  const tasks = [...new Set([...(order?.tasks ?? []), ...entries.map(({ id }) => id)])];
  const named = byName ? tasks : order?.named;
  await orderLanding(store, next.run, { format: 1, series, tasks, all, named, only, clone: repo.clone, target });
  return next.run;
}
