import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { loadConfig } from '../config/load-config.js';
import { SwarmError } from '../error/swarm-error.js';
import type { Repository } from '../git/repository.js';
import { withLock } from '../process/lock.js';
import type { Project } from '../store/project.js';
import { type LandOrder, orderLanding } from '../store/runs.js';
import { originOf } from '../task/origin.js';
import { isReady, whyNotReady } from '../task/ready.js';
import { isSettled, type Task } from '../task/task.js';
import { ensureWorker } from '../worker/background.js';
import { queueFixes } from './fixes.js';
import type { Landing } from './landing.js';
import { rememberLanding } from './last-landing.js';
import { type Candidate, lineUp, type Only } from './line-up.js';
import { mergeQueue } from './merge-queue.js';
import { namesOf, openPullRequest } from './pull-request.js';
import { pullRequestRoute } from './pull-request-route.js';
import type { Checking } from './round.js';
import { type Choice, chooseForRun, chooseOrdered } from './selection.js';
import { signCommand } from './sign.js';
import { unreadyNeeds } from './unready-needs.js';

export interface LandSettings {
  /** Default: the branch that the tasks were based on. */
  onto?: string;
  only?: Only;
  /** Take also the completed tasks and the fixes that are not ready. Unless this is false, a named task is taken anyway. */
  all?: boolean;
  /** Have held tasks fixed on the landed tip, and land again until each has landed or failed. */
  fix?: boolean;
  /** False: start no background worker for the fixes. */
  start?: boolean;
  /** Push the branch, and open a pull request. */
  pr?: boolean;
  /** Gets progress messages, which need not be kept once the landing has ended. Default: `onNotice`. */
  onProgress?: (message: string) => void;
  signal?: AbortSignal;
}

/** The landing at a run's end: that of the order that `--fix` has left, or else the one that `land` asks for. */
export async function landRun(
  project: Project,
  { run, tasks, order }: { run: string; tasks: Task[]; order: LandOrder | null },
  signal: AbortSignal,
): Promise<Landing> {
  const { land } = tasks[0]?.settings ?? {};
  if (order === null) {
    const ids = tasks.map(({ id }) => id);
    const choose = async (): Promise<Choice> => chooseForRun(project, await project.store.getAll(ids));
    return landChosen(project, { signal, fix: land === 'fix' }, choose, { run });
  }
  // The run's own landing is not lost to an order that was given while the run went on.
  const unready = await unreadyNeeds(project, tasks);
  const own = tasks.filter(
    (task) => land && isReady(task) && !unready.has(task.id) && task.baseBranch === order.target.branch,
  );
  const whole = { ...order, tasks: [...order.tasks, ...own.map(({ id }) => id)] };
  const settings = { signal, fix: true, all: order.all, only: order.only };
  return landChosen(project, settings, () => chooseOrdered(project, whole), { run, order });
}

/** `choose` runs after the wait for another landing, in which tasks may be dropped and the target may move. */
export function landChosen(
  project: Project,
  settings: LandSettings & { byName?: boolean },
  choose: () => Promise<Choice>,
  atRunEnd?: RunEnd,
): Promise<Landing> {
  const { repo } = project;
  const notice = settings.onProgress ?? project.notice;
  const signal = settings.signal ?? new AbortController().signal;
  return inLandingTurn(repo, { signal, notice }, async () => {
    const suite = { settings: (await loadConfig(repo.cwd)).settings, origin: originOf(repo) };
    const choice = await choose();
    const checking = { target: choice.target, suite, signal, notice };
    const route = settings.pr ? await pullRequestRoute(repo, choice.target) : undefined;
    const { candidates, skipped } = await lineUp(project, choice, {
      only: settings.only,
      all: settings.all || settings.byName,
      named: atRunEnd?.order?.named,
    });
    const tried = new Set(candidates.map(({ id }) => id));
    const landing: Landing = {
      ...(await mergeQueue(project, candidates, checking)),
      skipped: [...choice.skipped.filter(({ id }) => !tried.has(id)), ...skipped],
    };
    for (const { id, task } of candidates) {
      const doubt =
        landing.landed.includes(id) && !choice.wanted.some((wanted) => wanted.id === id) && whyNotReady(task);
      if (doubt) landing.warnings.push(`${task.name} came along with a task that builds on it, though ${doubt}`);
    }

    signal.throwIfAborted();
    const remember = (nextAt?: string): Promise<void> =>
      rememberLanding(project.store, landing, { candidates, target: choice.target, nextAt });
    await remember();
    const fixing = { ...checking, ...settings, signal, candidates };
    const nextAt = settings.fix ? await goOnWithFixes(project, landing, fixing, atRunEnd) : undefined;
    if (nextAt) await remember(nextAt);
    if (landing.goesOn && settings.start !== false) await ensureWorker(project);
    const { branch, commit } = landing;
    if (route && branch && commit) {
      if (landing.unsigned !== undefined) {
        throw new SwarmError('missing', {
          message: `${branch} was not pushed, since its commits could not be signed: ${landing.unsigned}`,
          hint: `Sign them, and run this again: ${signCommand(landing.base, branch)}`,
        });
      }
      landing.pullRequest = await openPullRequest(project, { ...landing, branch, commit }, route);
      landing.repositories = namesOf(route);
      await remember(nextAt);
    }
    return landing;
  });
}

interface RunEnd {
  run: string;
  order?: LandOrder;
}

/** Queues the fixes whose turn it is, and gives their run. When they have settled it ends again, which makes the next landing. */
async function goOnWithFixes(
  project: Project,
  landing: Landing,
  {
    candidates,
    target,
    suite,
    signal,
    all,
    only,
    byName,
  }: Checking & LandSettings & { candidates: Candidate[]; byName?: boolean },
  atRunEnd?: RunEnd,
): Promise<string | undefined> {
  const { repo, store } = project;
  const misfits = candidates.flatMap(({ id, task }) => {
    const held = landing.held.find((entry) => entry.id === id);
    return held ? { task, held, tip: landing.commit ?? target.tip, branch: target.branch } : [];
  });
  const run = atRunEnd?.run ?? misfits.at(-1)?.task.run;
  if (run === undefined) return undefined;
  const series = atRunEnd?.order?.series ?? atRunEnd?.run ?? randomUUID();
  const limited = series === run;
  const { checks } = suite.settings;
  landing.held = await queueFixes(project, misfits, { series, run, limited, inTurns: true, checks, signal });

  const fixes = await store.getAll(landing.held.flatMap(({ fix }) => fix ?? []));
  const open = fixes.filter((fix) => !isSettled(fix));
  const next = open.find((fix) => fix.run === run) ?? (limited ? undefined : open[0]);
  if (next === undefined) return undefined;
  landing.goesOn = true;
  const coming = new Set(landing.landed);
  for (const { id, needs } of candidates) {
    const held = landing.held.find((entry) => entry.id === id);
    if (held?.reason === 'needs' && needs.every((need) => coming.has(need.id))) held.inLine = true;
    if (held?.inLine || open.some((fix) => fix.id === held?.fix)) coming.add(id);
  }
  // A run with `land: fix` needs no order.
  if (limited) return next.run;
  const tasks = [...new Set([...(atRunEnd?.order?.tasks ?? []), ...candidates.map(({ id }) => id)])];
  const named = byName ? tasks : atRunEnd?.order?.named;
  await orderLanding(store, next.run, { format: 1, series, tasks, all, named, only, clone: repo.clone, target });
  return next.run;
}

const patienceMs = 2000;

/** Runs `work` once no other landing in this clone does. */
function inLandingTurn<T>(
  repo: Repository,
  { signal, notice }: { signal: AbortSignal; notice(message: string): void },
  work: () => Promise<T>,
): Promise<T> {
  const timer = setTimeout(() => notice('Waiting for another landing to end'), patienceMs).unref();
  const begin = (): Promise<T> => {
    clearTimeout(timer);
    return work();
  };
  return withLock(join(repo.commonDir, 'swarm', 'land'), begin, signal);
}
