import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { describeReview } from '../../../report/review.js';
import { describeSpend } from '../../../report/totals.js';
import { describeDuration, proofMeaning } from '../../../report/wording.js';
import type { TaskInspection } from '../../inspect.js';
import type { Action } from '../../offers.js';
import { ActionDialog, drawQuestion, type TaskAction } from '../dialogs/action.js';
import { useKeys } from '../keys.js';
import { Badge, Command } from '../parts.js';
import { inWords, standingTones } from '../tones.js';

export const actionKeys: Record<Action, string> = {
  land: 'l',
  redo: 'f',
  answer: 'r',
  retry: 'r',
  revise: 'r',
  take: 'a',
  accept: 'a',
  cancel: 'c',
  drop: 'd',
};

/** What a task is, how it stands, and what can be done about it. */
export function Heading({ task, attempt, onLand }: { task: TaskInspection; attempt: number; onLand(): void }): VNode {
  const { title, id, standing, outcome, proof, note, next, spend, durationMs, attemptCount } = task;
  const isOther = task.state !== 'completed' || attempt !== task.decidingAttempt;
  const isVerified = task.candidates.some((one) => one.attempt === attempt && one.verified);
  const suits: Partial<Record<Action, boolean>> = {
    take: isOther && isVerified,
    accept: isOther && !isVerified && Boolean(task.attempts[attempt - 1]?.acceptable),
  };
  const actions = task.actions.filter((action) => suits[action] ?? true);
  // A dialog stays with the attempt that was on screen when it opened.
  const [asked, setAsked] = useState<{ action: TaskAction; attempt: number }>();
  const [notices, setNotices] = useState<string[]>([]);
  const start = (action: Action): void => (action === 'land' ? onLand() : setAsked({ action, attempt }));
  useKeys(Object.fromEntries(actions.map((action) => [actionKeys[action], () => start(action)])));
  const facts = [id, attemptCount > 0 && describeDuration(durationMs), describeSpend(spend)];
  const review = describeReview(task, String);
  const needsTerminal = standing === 'stuck' || (standing === 'held' && !task.actions.includes('redo'));
  // The evidence below gives a rejection's cause, a warning and a risk.
  const isInEvidence =
    note?.kind === 'warning' || note?.kind === 'risk' || (note?.kind === 'cause' && task.reason === 'rejected');
  return (
    <header>
      <h2>{title}</h2>
      <p class="hint">{facts.filter(Boolean).join(' · ')}</p>
      {review && <p class="hint">Review: {review}</p>}
      <div class="standing">
        <Badge tone={standingTones[standing]}>{inWords(outcome)}</Badge>
        <span class="hint">{proof && proofMeaning[proof]}</span>
        <span class="actions">
          {actions.map((action) => (
            <button key={action} type="button" aria-keyshortcuts={actionKeys[action]} onClick={() => start(action)}>
              {action.replace(/^./, (initial) => initial.toUpperCase())}…
            </button>
          ))}
        </span>
      </div>
      {note && note.kind !== 'question' && !isInEvidence && (
        <p class={`callout ${standingTones[standing]}`}>
          {note.kind === 'answer' && <b>Answer</b>}
          {note.text} {needsTerminal && next && <Command text={next} />}
        </p>
      )}
      {task.questions.map(drawQuestion)}
      {task.droppedCommit && (
        <p class="callout grey">
          To get its work back, until git prunes it: <Command text={`git branch NAME ${task.droppedCommit}`} />
        </p>
      )}
      <p class="notices" role="status">
        {notices.join('\n')}
      </p>
      {asked && <ActionDialog {...asked} task={task} onDone={setNotices} onClose={() => setAsked(undefined)} />}
    </header>
  );
}
