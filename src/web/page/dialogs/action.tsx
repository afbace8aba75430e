import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count, describeDiffstat } from '../../../report/wording.js';
import type { TaskInspection } from '../../inspect.js';
import type { Action } from '../../offers.js';
import { selectTask } from '../address.js';
import { act } from '../server.js';
import { inWords } from '../tones.js';
import { Dialog } from './dialog.js';

export type TaskAction = Exclude<Action, 'land'>;

interface Form {
  verb: string;
  effect: string;
  /** What becomes of the tasks that build on it. */
  toDependents?: string;
  field?: { label: string; required: boolean };
  /** Gives what the person should know afterwards. */
  send(id: string, text: string, attempt: number): Promise<{ notices: string[] }>;
}

const retry: Form['send'] = (id, note) => act('retry', { tasks: [id], note: note || undefined });

/** Opens the revision, which is a task of its own. */
export const revise = async (id: string, note: string): ReturnType<Form['send']> => {
  const answer = await act('retry', { tasks: [id], note });
  selectTask(answer.result.tasks[0]?.id ?? id);
  return answer;
};

const forms: Record<TaskAction, Form> = {
  answer: {
    verb: 'Answer',
    effect: 'It goes on from the work that it has done, and the tasks that need it follow.',
    field: { label: 'Your answer', required: true },
    send: retry,
  },
  retry: {
    verb: 'Retry',
    effect: 'It gets a fresh set of attempts, and the agent is told what went wrong.',
    field: { label: 'A note for the agent (optional)', required: false },
    send: retry,
  },
  revise: {
    verb: 'Revise',
    effect: 'An agent changes the result as you ask. This one stands until the revision has completed.',
    field: { label: 'What should change?', required: true },
    send: revise,
  },
  redo: {
    verb: 'Redo',
    effect: 'A fix is queued on the tip of the landing that held it. That landing’s branch stays as it is.',
    send: (id) => act('redo', { task: id }),
  },
  take: {
    verb: 'Take',
    effect: 'This candidate becomes the result, with its own proof and warnings. The others are kept.',
    field: { label: 'Why this one? (optional)', required: false },
    send: (id, why, attempt) => act('accept', { task: id, why, attempt }),
  },
  accept: {
    verb: 'Accept',
    effect: 'This attempt’s work becomes the result. It is shown as accepted, never as verified.',
    field: { label: 'Why do you overrule the verdict?', required: true },
    send: (id, why, attempt) => act('accept', { task: id, why, attempt }),
  },
  cancel: {
    verb: 'Cancel',
    effect: 'Its agent is stopped and its work is kept. You can retry it later.',
    toDependents: 'will not start unless you retry it',
    send: (id) => act('cancel', { tasks: [id] }),
  },
  drop: {
    verb: 'Drop',
    effect: 'Its branch, snapshots and logs are removed, with any commits that you added there.',
    toDependents: 'could then neither start nor land',
    send: async (id) => {
      const { dropped } = (await act('drop', { tasks: [id] })).result;
      return { notices: dropped.some(({ edited }) => edited) ? ['Its branch had commits of your own.'] : [] };
    },
  },
};

interface Props {
  action: TaskAction;
  task: TaskInspection;
  attempt: number;
  onDone(notices: string[]): void;
  onClose(): void;
}

export function ActionDialog({ action, task, attempt, onDone, onClose }: Props): VNode {
  const { verb, effect, toDependents, field, send } = forms[action];
  const [text, setText] = useDraft(`${action} ${task.id}`);
  const run = async (): Promise<void> => {
    const { notices } = await send(task.id, text.trim(), attempt);
    setText('');
    onDone(notices);
    onClose();
  };
  const taken = action === 'accept' || action === 'take' ? task.attempts[attempt - 1] : undefined;
  const { dependents } = task;
  const title = `${verb} ${taken ? `attempt ${attempt} of ` : ''}${task.name}?`;
  const disabled = field?.required && text.trim() === '';
  return (
    <Dialog title={title} confirm={{ label: `${verb} task`, disabled, run }} onClose={onClose}>
      {action === 'answer' && task.questions.map(drawQuestion)}
      {taken && (
        <p class="callout amber">
          <b>
            Attempt {attempt} of {task.attempts.length}, {inWords(taken.outcome)}
            {taken.diffstat && `: ${describeDiffstat(taken.diffstat)}`}
          </b>{' '}
          {taken.cause}
        </p>
      )}
      <p>{effect}</p>
      {action === 'drop' && task.predecessor && (
        <p class="callout amber">
          <b>The earlier result then stands again</b> {task.predecessor}
        </p>
      )}
      {toDependents && dependents.length > 0 && (
        <p class="callout amber">
          <b>
            It is needed by {count(dependents.length, 'task')}, which {toDependents}
          </b>{' '}
          {dependents.join(', ')}
        </p>
      )}
      {field && (
        <label class="field">
          {field.label}
          <textarea rows={4} value={text} onInput={(event) => setText(event.currentTarget.value)} />
        </label>
      )}
    </Dialog>
  );
}

export function drawQuestion(question: string, index: number): VNode {
  return (
    <p key={index} class="callout violet">
      <b>Question</b> {question}
    </p>
  );
}

/** Text that outlasts its dialog and a reload, until it is sent. */
function useDraft(key: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? '');
  const keep = (typed: string): void => {
    setText(typed);
    sessionStorage.setItem(key, typed);
  };
  return [text, keep];
}
