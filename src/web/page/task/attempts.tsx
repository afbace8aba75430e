import type { VNode } from 'preact';
import type { AttemptInspection, TaskInspection } from '../../inspect.js';
import { useKeys } from '../keys.js';
import { Empty } from '../parts.js';
import { inWords, outcomeTones } from '../tones.js';
import { SendComments } from './comments.js';
import { DiffView } from './diff.js';
import { Evidence } from './evidence.js';
import { Log } from './log.js';
import { OwnerNotes } from './owner-notes.js';
import { Prompt } from './prompt.js';
import { Prose } from './prose.js';
import { type Tab, Tabs } from './tabs.js';

interface Props {
  task: TaskInspection;
  /** Of the attempt on screen. */
  number: number;
  onChoose(number: number): void;
  tab: Tab;
  onTab(tab: Tab): void;
}

export function Attempts({ task, number, onChoose, tab, onTab }: Props): VNode {
  const { attempts } = task;
  const choose = (wanted: number): void => onChoose(Math.max(1, Math.min(attempts.length, wanted)));
  useKeys({ '[': () => choose(number - 1), ']': () => choose(number + 1) });
  return (
    <>
      {attempts.length > task.candidates.length && (
        <nav class="attempts" aria-label="Attempts">
          {attempts.map((attempt) => (
            <button
              key={attempt.number}
              type="button"
              aria-pressed={attempt.number === number}
              onClick={() => choose(attempt.number)}
            >
              Attempt {attempt.number} <b class={outcomeTones[attempt.outcome]}>{inWords(attempt.outcome)}</b>{' '}
              {attempt.number === task.acceptedAttempt && <b class="green">accepted </b>}
              <small>{attempt.candidate ? `candidate ${attempt.candidate}` : attempt.agent}</small>
            </button>
          ))}
        </nav>
      )}
      <Tabs tab={tab} onTab={onTab}>
        <View key={number} task={task} attempt={attempts[number - 1]} tab={tab} />
      </Tabs>
      <SendComments task={task} />
    </>
  );
}

function View({ task, attempt, tab }: { task: TaskInspection; attempt?: AttemptInspection; tab: Tab }): VNode {
  if (tab === 'Task') {
    return (
      <>
        <Prose text={task.text} />
        <OwnerNotes of={task.notes} />
      </>
    );
  }
  if (!attempt) return <Empty title="No attempt has started" />;
  if (tab === 'Prompt') return <Prompt attempt={attempt} />;
  if (tab === 'Log' || (tab === 'Evidence' && attempt.outcome === 'running')) {
    return <Log id={task.id} attempt={attempt.number} />;
  }
  return tab === 'Diff' ? <DiffView task={task} attempt={attempt} /> : <Evidence attempt={attempt} />;
}
