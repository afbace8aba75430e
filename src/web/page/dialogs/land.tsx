import { useMutation, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ReportTask } from '../../../commands/report.js';
import { isFixable } from '../../../land/landing.js';
import { count } from '../../../report/wording.js';
import type { AnswerOf } from '../../actions.js';
import type { LineUp } from '../../views.js';
import { Badge, Command } from '../parts.js';
import { act, ask, queries } from '../server.js';
import { CheckList } from '../task/checks.js';
import { useNote } from '../task/comments.js';
import { shortOutcome, standingTones } from '../tones.js';
import { Dialog } from './dialog.js';

export interface LandChoice {
  tasks: ReportTask[];
  /** Ids. */
  ticked: string[];
}

export function LandDialog({ tasks, ticked, onClose }: LandChoice & { onClose(): void }): VNode {
  const [chosen, setChosen] = useState(ticked);
  const [onto, setOnto] = useState<string>();
  const [answer, setAnswer] = useState<AnswerOf<'land'>>();
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const { data: lineUp = [] } = useQuery({ ...lineUpQuery(chosen, onto), enabled: chosen.length > 0 });
  // From all answers so far, so that a tick need not wait for the next.
  const known = useRef(new Map<string, LineUp[number]>()).current;
  for (const task of lineUp) known.set(task.id, task);
  const along = lineUp.filter(({ id }) => !chosen.includes(id));
  const shown = [...chosen, ...along.map(({ id }) => id)];
  if (answer) return <LandingResult answer={answer} tasks={[...tasks, ...along]} onClose={onClose} />;

  const run = async (fields: FormData): Promise<void> => {
    const target = String(fields.get('onto')).trim() || undefined;
    setOnto(target);
    // Asked again, since the answer may not have come yet, or may differ on this target.
    const now = await queries.fetchQuery(lineUpQuery(chosen, target));
    if (now.some(({ id }) => !shown.includes(id))) throw new Error('More tasks come along. Look, and land again.');
    setAnswer(await act('land', { tasks: chosen, onto: target, fix: fields.has('fix'), pr: fields.has('pr') }));
  };
  const toggle = (id: string): void => {
    const isTicked = chosen.includes(id);
    const dependents = isTicked
      ? [...known.values()].filter((task) => task.needs.includes(id) && chosen.includes(task.id))
      : [];
    const gone = [id, ...dependents.map((task) => task.id)];
    setLeftOut(dependents.map(({ name }) => name));
    setChosen(isTicked ? chosen.filter((other) => !gone.includes(other)) : [...chosen, id]);
  };
  const label = `Land ${count(shown.length, 'task')}`;
  const confirm = { label, disabled: chosen.length === 0, busyText: 'Checking them together…', run };
  return (
    <Dialog title="Land tasks" confirm={confirm} onClose={onClose}>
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

interface ResultProps {
  answer: AnswerOf<'land'>;
  tasks: { id: string; name: string }[];
  onClose(): void;
}

function LandingResult({ answer: { result, notices }, tasks, onClose }: ResultProps): VNode {
  const { branch, onto, command, landed, held, skipped, warnings, checks, pullRequest } = result;
  const nameOf = (id: string): string => tasks.find((task) => task.id === id)?.name ?? id;
  return (
    <Dialog title={branch ? `${count(landed.length, 'task')} on top of ${onto}` : 'Nothing landed'} onClose={onClose}>
      <div class="results">
        {branch && (
          <p class="callout green">
            <b>{branch}</b> {landed.map(nameOf).join(', ')}
          </p>
        )}
        <CheckList of={checks} />
        {held.map(({ id, reason, message, fix, whyNoFix, checks: failed = [] }) => (
          <div key={id}>
            <p class="callout red">
              <b>{nameOf(id)} is held</b> {message} {whyNoFix ? `(${whyNoFix})` : fix && `Its fix is ${fix}.`}
              {!fix && !whyNoFix && isFixable({ reason }) && <Redo id={id} name={nameOf(id)} />}
            </p>
            <CheckList of={failed} />
          </div>
        ))}
        {[...skipped.map(({ id, why }) => `${nameOf(id)} was skipped: ${why}`), ...warnings].map((text) => (
          <p key={text} class="callout amber">
            {text}
          </p>
        ))}
        <p class="notices">{notices.join('\n')}</p>
      </div>
      {(pullRequest || command) && (
        <p class="field">
          {pullRequest ? 'Review the pull request:' : `To move ${onto} there:`}
          <Command text={pullRequest ?? command ?? ''} />
        </p>
      )}
    </Dialog>
  );
}

function Redo({ id, name }: { id: string; name: string }): VNode {
  const { mutate, isPending, error, data } = useMutation({ mutationFn: () => act('redo', { task: id }) });
  if (data) return <span role="status">Queued on the landed tip: {data.result.fixes.join(', ')}</span>;
  return (
    <>
      <button type="button" aria-label={`Redo ${name}`} disabled={isPending} onClick={() => mutate()}>
        Redo
      </button>{' '}
      <span role="alert">{error?.message}</span>
    </>
  );
}
