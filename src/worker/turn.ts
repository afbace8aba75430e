import { runAttempt, type Start, type WorkerContext } from '../attempt/attempt.js';
import { baseOf, revisedNeeds } from '../attempt/base.js';
import { type HeadStart, startEarly } from '../attempt/head-start.js';
import { rescue } from '../attempt/rescue.js';
import { messageOf } from '../error/swarm-error.js';
import type { Publisher } from '../publish/publisher.js';
import { describeWait } from '../report/wording.js';
import { blockedCheck } from '../store/blocked-checks.js';
import type { Project } from '../store/project.js';
import { liveWorkers } from '../store/workers.js';
import { admit } from '../task/admission.js';
import { timesEnded } from '../task/policy.js';
import { type Failure, type Task, type Wait, waitOf } from '../task/task.js';
import { park, refuse, unlessChanged, unpark } from '../task/transitions.js';
import { conditionsOf } from './conditions.js';
import { countJobs, type Turn } from './queue.js';

const longestQuietWaitMs = 20 * 60_000;

/** What a worker does with one job: starts an attempt, parks the task, or ends it. `leaving` ends the wait for a seat. */
export async function takeTurn(
  project: Project,
  worker: WorkerContext,
  { id, turn }: Turn,
  leaving: AbortSignal,
): Promise<'done' | 'hand_back'> {
  // Requested at once, so that tasks start in the queue's order.
  const seat = worker.seats.request('author', leaving);
  let headStart: HeadStart | undefined;
  try {
    if (!seat.isQueued) await seat.ready;
    while (!leaving.aborted) {
      const wasSeated = seat.isHeld;
      const task = await worker.store.get(id);
      if (task.turn !== turn) break;
      // The job came round again while its task was running, so the worker that had it has lost its lock.
      if (task.state.kind === 'running') {
        await rescue(worker, task, worker.workerId);
        break;
      }
      const start = task.state.kind === 'queued' ? await decide(project, worker, task) : 'handled';
      if (start === 'handled') break;
      if (start === 'changed') continue;
      if (!wasSeated) {
        if (await othersHaveRoom(worker)) {
          worker.seats.setWorksAhead(false);
          return 'hand_back';
        }
        headStart = await startEarly(worker, task, start);
        // It is decided again with the seat in hand, since a pause, a limit or a budget may have come meanwhile.
        await seat.ready;
        continue;
      }
      if (!headStart?.isFor(task, start)) headStart = void (await headStart?.end());
      if (await runAttempt(worker, task, start, { seat, headStart })) break;
      headStart = undefined;
    }
  } finally {
    await headStart?.end();
    seat.leave();
  }
  return leaving.aborted && (await isStillDue(worker, { id, turn })) ? 'hand_back' : 'done';
}

/** Whether the other workers have more seats than there are waiting jobs, so that one may start this task sooner. */
async function othersHaveRoom({ store, workerId }: WorkerContext): Promise<boolean> {
  const others = (await liveWorkers(store)).filter(({ id }) => id !== workerId);
  const seats = others.reduce((sum, { concurrency }) => sum + concurrency, 0);
  return seats > 0 && seats > (await countJobs(store)).waiting;
}

async function isStillDue({ store }: WorkerContext, { id, turn }: Turn): Promise<boolean> {
  const task = await store.get(id);
  return task.turn === turn && (task.state.kind === 'running' || (task.state.kind === 'queued' && !task.state.waiting));
}

/** `handled` if the task was parked or ended, and `changed` if its record is no longer the one given. */
async function decide(project: Project, worker: WorkerContext, task: Task): Promise<Start | 'handled' | 'changed'> {
  const admission = admit(task, await conditionsOf(project)(task));
  if (admission.kind === 'wait') return (await parkTask(worker, task, admission.wait)) ? 'handled' : 'changed';
  const end = async (failure: Failure): Promise<'handled' | 'changed'> =>
    (await worker.record(task.id, unlessChanged(task, refuse(failure)))) ? 'handled' : 'changed';
  if (admission.kind === 'fail') return end(admission.failure);
  // Recorded, so that its author is told of the revision, and so that it cannot land without it.
  const needs = await revisedNeeds(worker.store, task);
  if (needs) {
    await worker.store.update(
      task.id,
      unlessChanged(task, (same) => ({ ...same, needs })),
    );
    return 'changed';
  }
  const base = await baseOf(worker, task).catch(
    (error): Failure => ({ reason: 'setup_failed', cause: messageOf(error) }),
  );
  if (typeof base !== 'string') return end(base);
  const blocked = await blockedCheck(worker.store, task, base);
  if (blocked) return end({ reason: 'setup_failed', cause: `not started, since ${blocked}` });
  return { agent: admission.agent, base };
}

async function parkTask(publisher: Publisher, task: Task, wait: Wait): Promise<boolean> {
  if ((await publisher.record(task.id, unlessChanged(task, park(wait)))) === undefined) return false;
  const { clone } = publisher.repo;
  if (wait.on === 'disk') await publisher.alert(`disk-${clone}`, `Tasks are waiting: ${wait.why}`);
  if (wait.until !== undefined && Date.parse(wait.until) - Date.now() > longestQuietWaitMs) {
    await publisher.alert(`usage-${wait.until}`, `Tasks are waiting: ${describeWait(wait)}`);
  }
  if (wait.on === 'machine' && (await liveWorkers(publisher.store)).every((worker) => worker.clone === clone)) {
    await publisher.alert(`machine-${task.run}`, `${task.name} is waiting: ${wait.why}`);
  }
  return true;
}

/** Looks at the parked tasks again, and queues those that can start. `room` is how many this worker runs at once. */
export async function wakeParked(project: Project, publisher: Publisher, parked: Task[], room: number): Promise<void> {
  const conditionsFor = conditionsOf(project);
  const promised = new Set<string>();
  let takenOver = 0;
  // In an outage, the task with the fewest tries goes first. Otherwise one whose request always fails would starve the rest.
  const tries = (task: Task): number => (waitOf(task)?.on === 'outage' ? timesEnded(task, 'limited') : 0);
  const ordered = parked.toSorted(
    (a, b) => b.settings.priority - a.settings.priority || tries(a) - tries(b) || a.place - b.place,
  );
  for (const task of ordered) {
    const waiting = waitOf(task);
    if (waiting === undefined) continue;
    const admission = admit(task, await conditionsFor(task));
    if (admission.kind === 'fail') await publisher.record(task.id, unlessChanged(task, refuse(admission.failure)));
    else if (admission.kind === 'wait') {
      // A reason that holds only on this machine is not written over another's, or two workers would keep rewriting it.
      const { wait } = admission;
      const news =
        JSON.stringify(wait) !== JSON.stringify(waiting) &&
        !(isLocal(wait) && (isLocal(waiting) || project.store.shared));
      if (news) await parkTask(publisher, task, wait);
    } else if (
      !task.settings.locks.some((name) => promised.has(name)) &&
      !(waiting.on === 'machine' && takenOver++ >= room)
    ) {
      for (const name of task.settings.locks) promised.add(name);
      await publisher.record(task.id, unlessChanged(task, unpark));
    }
  }
}

function isLocal({ on }: { on: string }): boolean {
  return on === 'machine' || on === 'disk';
}
