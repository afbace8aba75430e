import { longestStandstillMs } from '../process/watchdog.js';
import { logSender } from '../store/log-mirror.js';
import { noteUsage, runUsage } from '../store/runs.js';
import { pastDeadline } from '../task/admission.js';
import { usageThisRound } from '../task/policy.js';
import { currentAttempt, type Owner, type Task } from '../task/task.js';
import { isOwner } from '../task/transitions.js';
import { overspent, totalUsage } from '../task/usage.js';
import { logsFolder } from '../worktree/places.js';
import type { Lease } from '../worktree/pool.js';
import { attemptUsage, readAuthorLog } from './agent-log.js';
import type { WorkerContext } from './attempt.js';
import { endedBy, endings } from './endings.js';

const tickMs = 500;
/** An agent that went over the budget with a message may have given its final answer, so it gets this long to exit. */
const timeToExitMs = 10_000;

export interface Watch {
  /** Aborts, with the attempt's `Ending` as its reason, when the attempt has to stop. */
  signal: AbortSignal;
  /** A signal that aborts, with the cause as its reason, once no budget is left for the review. */
  reviewBudget(): Promise<AbortSignal>;
  release(): Promise<void>;
}

/** Aborts an attempt on a cancel, deadline, spent budget, lost ownership or stopping worker. Also sends its logs to Redis. */
export function watchAttempt(worker: WorkerContext, task: Task, owner: Owner, lease: Lease): Watch {
  const { store, changes, stopping } = worker;
  const controller = new AbortController();
  const reviewStopper = new AbortController();
  const sendLogs = logSender(worker, task.id, currentAttempt(task).number);
  const stop = (): void => controller.abort(endings.stopped);

  let overSince: number | undefined;
  const look = async (routine: boolean): Promise<void> => {
    const now = await store.get(task.id);
    if (!isOwner(now, owner)) return controller.abort(endings.lost);
    if (now.state.cancelling) return controller.abort(endings.cancelled);
    if (!routine) return;
    // Finished work is checked whatever it cost.
    const { step } = now.state;
    const over = step === 'agent' || step === 'review' ? await budgetSpent(worker, task) : undefined;
    if (over) {
      overSince ??= Date.now();
      const isLate = Date.now() - overSince > timeToExitMs;
      if (step === 'review' && isLate) reviewStopper.abort(over.cause);
      if (step === 'agent' && (isLate || !over.spokeLast)) controller.abort(endedBy('budget', over.cause));
    }
    await sendLogs(false);
  };
  let routine: Promise<void> | undefined;
  const stopListening = changes.listen((id) => {
    if (id === task.id) look(false).catch(() => {});
    if (id === undefined)
      routine ??= look(true)
        .catch(() => {})
        .finally(() => (routine = undefined));
  });

  // By the wall clock, which goes on while the machine sleeps, as the job's lock in Redis does.
  let [awake, connected] = [Date.now(), Date.now()];
  const timer = setInterval(() => {
    const now = Date.now();
    const late = pastDeadline(task, now);
    if (store.isConnected) connected = now;
    if (lease.isWiped()) controller.abort(endings.wiped);
    if (late) controller.abort(endedBy('deadline', late));
    if (now - awake > longestStandstillMs) controller.abort(endings.asleep);
    if (now - connected > longestStandstillMs) controller.abort(endings.cutOff);
    awake = now;
  }, tickMs);

  stopping.addEventListener('abort', stop);
  if (stopping.aborted) stop();
  return {
    signal: controller.signal,
    reviewBudget: async () => {
      const over = await budgetSpent(worker, task);
      if (over) reviewStopper.abort(over.cause);
      return reviewStopper.signal;
    },
    release: async () => {
      clearInterval(timer);
      stopListening();
      stopping.removeEventListener('abort', stop);
      // While Redis is down, saving the work must not wait for it.
      const shared = Promise.resolve(routine)
        .then(() => sendLogs(true))
        .catch(worker.onError);
      if (store.isConnected) await shared;
    },
  };
}

async function budgetSpent(
  { repo, store }: WorkerContext,
  task: Task,
): Promise<{ cause: string; spokeLast: boolean } | undefined> {
  const { budget, runBudget } = task.settings;
  if (!budget && !runBudget) return undefined;
  const logs = logsFolder(repo, task.id, currentAttempt(task).number);
  const usage = await attemptUsage(logs, task.settings);
  await noteUsage(store, task, usage);
  const cause = overspent(task.settings, {
    task: totalUsage([usageThisRound(task), usage]),
    run: await runUsage(store, task),
  });
  if (cause === undefined) return undefined;
  return { cause, spokeLast: (await readAuthorLog({ logs, redact: () => '' })).spokeLast };
}
