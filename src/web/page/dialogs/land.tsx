import { useMutation } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ReportTask } from '../../../commands/report.js';
import { count } from '../../../report/wording.js';
import { Badge } from '../parts.js';
import { act } from '../server.js';
import { shortOutcome, standingTones } from '../tones.js';
import { Dialog } from './dialog.js';
import { LandingResult } from './landing-result.js';

export function LandDialog({ tasks, onClose }: { tasks: ReportTask[]; onClose(): void }): VNode {
  // One that should be read first is a choice to make, unless it is the one that was asked for.
  const [chosen, setChosen] = useState(() =>
    tasks
      .filter(({ standing }) => standing === 'ready' || (standing === 'review' && tasks.length === 1))
      .map(({ id }) => id),
  );
  const { mutate, isPending, error, data } = useMutation({
    mutationFn: (fields: FormData) => {
      const onto = String(fields.get('onto')).trim() || undefined;
      return act('land', { tasks: chosen, onto, fix: fields.has('fix'), pr: fields.has('pr') });
    },
  });
  if (data) return <LandingResult answer={data} tasks={tasks} onClose={onClose} />;

  const toggle = (id: string): void =>
    setChosen(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
  return (
    <Dialog
      title="Land tasks"
      confirm={{ label: `Land ${count(chosen.length, 'task')}`, disabled: chosen.length === 0, onSubmit: mutate }}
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
              <Badge tone={standingTones[task.standing]}>{shortOutcome(task)}</Badge>
            </label>
          </li>
        ))}
      </ul>
      <label class="field">
        Onto
        <input type="text" name="onto" placeholder="The branch that they were based on" />
      </label>
      <label>
        <input type="checkbox" name="fix" /> Queue each held task again, on the landed tip
      </label>
      <label>
        <input type="checkbox" name="pr" /> Push the branch, and open a pull request
      </label>
    </Dialog>
  );
}
