import { runAttempt, type Workshop } from '../../attempt/attempt.js';
import { baseOf } from '../../attempt/base.js';
import type { Ledger } from '../../attempt/ledger.js';
import { rescue } from '../../attempt/rescue.js';
import { messageOf } from '../../error/swarm-error.js';
import { inSeat } from '../../process/agent-seats.js';
import type { Turn } from '../../queue/task-queue.js';
import { describeWait } from '../../report/wording.js';
import { blockedCheck } from '../../store/blocked-checks.js';
import { liveWorkers } from '../../store/workers.js';
import { admit } from '../../task/admission.js';
import type { Failure, Task, Wait } from '../../task/task.js';
import { park, refuse, unlessChanged } from '../../task/transitions.js';
import type { Project } from '../project.js';
import { survey } from './survey.js';

const longestQuietWaitMs = 20 * 60_000;

/** What a worker does with one job: starts an attempt, parks the task, or ends it. */
export async function takeTurn(
  project: Project,
  shop: Workshop,
  { id, turn }: Turn,
  mustLeave: () => boolean,
): Promise<'done' | 'hand_back'> {
  await inSeat(mustLeave, async () => {
    for (let handled = false; !handled; ) {
      const task = await shop.store.get(id);
      if (task.turn !== turn) return;
      // The job came round again while its task was running, so the worker that had it has lost its lock.
      if (task.state.kind === 'running') return rescue(shop, task, shop.worker);
      handled = task.state.kind !== 'queued' || (await decide(project, shop, task));
    }
  });
  return mustLeave() && (await isStillDue(shop, { id, turn })) ? 'hand_back' : 'done';
}

async function isStillDue({ store }: Workshop, { id, turn }: Turn): Promise<boolean> {
  const task = await store.get(id);
  return task.turn === turn && (task.state.kind === 'running' || (task.state.kind === 'queued' && !task.state.waiting));
}

/** False if the task or its locks changed meanwhile. */
async function decide(project: Project, shop: Workshop, task: Task): Promise<boolean> {
  const admission = admit(task, await survey(project)(task));
  if (admission.kind === 'wait') return parkTask(shop, task, admission.wait);
  const end = async (failure: Failure): Promise<boolean> =>
    (await shop.record(task.id, unlessChanged(task, refuse(failure)))) !== undefined;
  if (admission.kind === 'fail') return end(admission.failure);
  const base = await baseOf(shop, task).catch(
    (error): Failure => ({ reason: 'setup_failed', cause: messageOf(error) }),
  );
  if (typeof base !== 'string') return end(base);
  const blocked = await blockedCheck(shop.store, task, base);
  if (blocked) return end({ reason: 'setup_failed', cause: `not started, since ${blocked}` });
  return runAttempt(shop, task, { agent: admission.agent, base });
}

export async function parkTask(ledger: Ledger, task: Task, wait: Wait): Promise<boolean> {
  if ((await ledger.record(task.id, unlessChanged(task, park(wait)))) === undefined) return false;
  const { clone } = ledger.repo;
  if (wait.on === 'disk') await ledger.alert(`disk-${clone}`, `Tasks are waiting: ${wait.why}`);
  if (wait.until !== undefined && Date.parse(wait.until) - Date.now() > longestQuietWaitMs) {
    await ledger.alert(`usage-${wait.until}`, `Tasks are waiting: ${describeWait(wait)}`);
  }
  if (wait.on === 'machine' && (await liveWorkers(ledger.store)).every((worker) => worker.clone === clone)) {
    await ledger.alert(`machine-${task.run}`, `${task.name} is waiting: ${wait.why}`);
  }
  return true;
}
