import { useMutation, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ReportTask } from '../../../commands/report.js';
import { count } from '../../../report/wording.js';
import type { LineUp } from '../../views.js';
import { Badge } from '../parts.js';
import { act, ask, queries } from '../server.js';
import { useNote } from '../task/drafts.js';
import { shortOutcome, standingTones } from '../tones.js';
import { Dialog } from './dialog.js';
import { LandingResult } from './landing-result.js';

export interface LandChoice {
  tasks: ReportTask[];
  /** Ids. */
  ticked: string[];
}

export function LandDialog({ tasks, ticked, onClose }: LandChoice & { onClose(): void }): VNode {
  const [chosen, setChosen] = useState(ticked);
  const [onto, setOnto] = useState<string>();
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const { data: lineUp = [] } = useQuery({ ...lineUpQuery(chosen, onto), enabled: chosen.length > 0 });
  // From all answers so far, so that a tick need not wait for the next.
  const known = useRef(new Map<string, LineUp[number]>()).current;
  for (const task of lineUp) known.set(task.id, task);
  const along = lineUp.filter(({ id }) => !chosen.includes(id));
  const shown = [...chosen, ...along.map(({ id }) => id)];
  const { mutate, isPending, error, data } = useMutation({
    mutationFn: async ({ fields, chosen, shown }: { fields: FormData; chosen: string[]; shown: string[] }) => {
      const target = String(fields.get('onto')).trim() || undefined;
      setOnto(target);
      // Asked again, since the answer may not have come yet, or may differ on this target.
      const now = await queries.fetchQuery(lineUpQuery(chosen, target));
      if (now.some(({ id }) => !shown.includes(id))) throw new Error('More tasks come along. Look, and land again.');
      return act('land', { tasks: chosen, onto: target, fix: fields.has('fix'), pr: fields.has('pr') });
    },
  });
  if (data) return <LandingResult answer={data} tasks={[...tasks, ...along]} onClose={onClose} />;

  const toggle = (id: string): void => {
    const isTicked = chosen.includes(id);
    const dependents = isTicked
      ? [...known.values()].filter((task) => task.needs.includes(id) && chosen.includes(task.id))
      : [];
    const gone = [id, ...dependents.map((task) => task.id)];
    setLeftOut(dependents.map(({ name }) => name));
    setChosen(isTicked ? chosen.filter((other) => !gone.includes(other)) : [...chosen, id]);
  };
  return (
    <Dialog
      title="Land tasks"
      confirm={{
        label: `Land ${count(shown.length, 'task')}`,
        disabled: chosen.length === 0,
        onSubmit: (fields) => mutate({ fields, chosen, shown }),
      }}
      busy={isPending && 'Checking them together…'}
      error={error}
      onClose={onClose}
    >
      <p>Those that pass together go on one new branch. Your checkout and your branches stay as they are.</p>
      <ul class="choices">
        {tasks.map((task) => (
          <li key={task.id}>
            <label>
              <input type="checkbox" checked={chosen.includes(task.id)} onChange={() => toggle(task.id)} />
              <b>{task.name}</b>
              {task.standing === 'review' && <small>read it first</small>}
              {task.standing === 'held' && <small title={task.note?.text}>held last time</small>}
              <Unsent id={task.id} />
              <Badge tone={standingTones[task.standing]}>{shortOutcome(task)}</Badge>
            </label>
          </li>
        ))}
      </ul>
      {leftOut.length > 0 && (
        <p class="callout grey" role="status">
          <b>Unticked too, for needing that task</b> {leftOut.join(', ')}
        </p>
      )}
      {along.length > 0 && (
        <p class="callout amber" role="status">
          <b>Comes along, since a ticked task builds on it</b> {along.map(({ name }) => name).join(', ')}
        </p>
      )}
      <label class="field">
        Onto
        <input type="text" name="onto" placeholder="The branch that they were based on" />
      </label>
      <label>
        <input type="checkbox" name="fix" /> Have held tasks fixed, and land again
      </label>
      <label>
        <input type="checkbox" name="pr" /> Push the branch, and open a pull request
      </label>
    </Dialog>
  );
}

function Unsent({ id }: { id: string }): VNode | null {
  const { length } = useNote(id).drafts;
  return length > 0 ? <small>{count(length, 'comment')} unsent</small> : null;
}

function lineUpQuery(tasks: string[], onto?: string): { queryKey: unknown[]; queryFn(): Promise<LineUp>; gcTime: 0 } {
  const body = JSON.stringify({ tasks, onto });
  return { queryKey: ['line-up', body], queryFn: () => ask<LineUp>('line-up', { method: 'POST', body }), gcTime: 0 };
}
