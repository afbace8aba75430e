import type { Recorder } from '../attempt/recorder.js';
import type { Project } from '../store/project.js';
import { admit } from '../task/admission.js';
import { type Task, waitOf } from '../task/task.js';
import { refuse, unlessChanged, unpark } from '../task/transitions.js';
import { survey } from './survey.js';
import { parkTask } from './turn.js';

/** Looks at the parked tasks again, and queues those that can start. `room` is how many this worker runs at once. */
export async function wake(project: Project, recorder: Recorder, parked: Task[], room: number): Promise<void> {
  const conditionsFor = survey(project);
  const promised = new Set<string>();
  let takenOver = 0;
  const inTurn = parked.toSorted((a, b) => b.settings.priority - a.settings.priority || a.place - b.place);
  for (const task of inTurn) {
    const waiting = waitOf(task);
    if (waiting === undefined) continue;
    const admission = admit(task, await conditionsFor(task));
    if (admission.kind === 'fail') await recorder.record(task.id, unlessChanged(task, refuse(admission.failure)));
    else if (admission.kind === 'wait') {
      // What only this machine lacks is no news, or two workers would take turns at rewriting the reason.
      const { wait } = admission;
      const news =
        JSON.stringify(wait) !== JSON.stringify(waiting) &&
        !(isLocal(wait) && (isLocal(waiting) || project.store.shared));
      if (news) await parkTask(recorder, task, wait);
    } else if (
      !task.settings.locks.some((name) => promised.has(name)) &&
      !(waiting.on === 'machine' && takenOver++ >= room)
    ) {
      for (const name of task.settings.locks) promised.add(name);
      await recorder.record(task.id, unlessChanged(task, unpark));
    }
  }
}

function isLocal({ on }: { on: string }): boolean {
  return on === 'machine' || on === 'disk';
}
