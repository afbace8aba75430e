import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { describeReview } from '../../../report/review.js';
import { describeSpend } from '../../../report/totals.js';
import { describeDuration, proofMeaning } from '../../../report/wording.js';
import type { Action, TaskInspection } from '../../inspect.js';
import { ActionDialog, type TaskAction } from '../dialogs/action.js';
import { useKeys } from '../keys.js';
import { Badge, Command } from '../parts.js';
import { inWords, standingTones } from '../tones.js';

export const actionKeys: Record<Action, string> = { land: 'l', retry: 'r', accept: 'a', cancel: 'c', drop: 'd' };

/** What a task is, how it stands, and what can be done about it. */
export function Heading({ task, attempt, onLand }: { task: TaskInspection; attempt: number; onLand(): void }): VNode {
  const { title, id, standing, outcome, proof, actions, note, next, spend, durationMs, attemptCount } = task;
  const [asked, setAsked] = useState<TaskAction>();
  const [notices, setNotices] = useState<string[]>([]);
  const start = (action: Action): void => (action === 'land' ? onLand() : setAsked(action));
  useKeys(Object.fromEntries(actions.map((action) => [actionKeys[action], () => start(action)])));
  const facts = [id, attemptCount > 0 && describeDuration(durationMs), describeSpend(spend)];
  const review = describeReview(task, String);
  const isUnexplained =
    note?.kind === 'waiting' ||
    note?.kind === 'held' ||
    note?.kind === 'accepted' ||
    note?.kind === 'answer' ||
    (note?.kind === 'cause' && task.reason !== 'rejected');
  return (
    <header>
      <h2>{title}</h2>
      <p class="facts">{facts.filter(Boolean).join(' · ')}</p>
      {review && <p class="facts">Review: {review}</p>}
      <div class="standing">
        <Badge tone={standingTones[standing]}>{inWords(outcome)}</Badge>
        <span class="meaning">{proof && proofMeaning[proof]}</span>
        <span class="actions">
          {actions.map((action) => (
            <button key={action} type="button" aria-keyshortcuts={actionKeys[action]} onClick={() => start(action)}>
              {action.replace(/^./, (initial) => initial.toUpperCase())}…
            </button>
          ))}
        </span>
      </div>
      {isUnexplained && (
        <p class={`callout ${standingTones[standing]}`}>
          {note.kind === 'answer' && <b>Answer</b>}
          {note.text} {(standing === 'stuck' || standing === 'held') && next && <Command text={next} />}
        </p>
      )}
      <p class="notices" role="status">
        {notices.join('\n')}
      </p>
      {asked && (
        <ActionDialog
          action={asked}
          task={task}
          attempt={attempt}
          onDone={setNotices}
          onClose={() => setAsked(undefined)}
        />
      )}
    </header>
  );
}
