import { useMutation } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import type { Action, TaskInspection } from '../../inspect.js';
import { act } from '../server.js';
import { Dialog } from './dialog.js';

export type TaskAction = Exclude<Action, 'land'>;

interface Form {
  verb: string;
  effect: string;
  field?: { label: string; required: boolean };
  /** Gives what the person should know afterwards. */
  send(id: string, text: string, attempt: number): Promise<{ notices: string[] }>;
}

const forms: Record<TaskAction, Form> = {
  retry: {
    verb: 'Retry',
    effect: 'It gets a fresh set of attempts, and the agent is told what went wrong.',
    field: { label: 'A note for the agent (optional)', required: false },
    send: (id, note) => act('retry', { tasks: [id], note: note || undefined }),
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
    send: (id) => act('cancel', { tasks: [id] }),
  },
  drop: {
    verb: 'Drop',
    effect:
      'Its branch, snapshots and logs are removed, with any commits that you added there. The task can still be run afresh.',
    send: async (id) => {
      const { dropped, stranded } = (await act('drop', { tasks: [id] })).result;
      const ways = dropped.flatMap(({ commit }) => (commit ? [`To get its work back: git branch NAME ${commit}`] : []));
      const edits = dropped.flatMap(({ edited }) => (edited ? ['Its branch had commits of your own.'] : []));
      return { notices: [...edits, ...ways, ...stranded.map((other) => `${other} builds on it, and cannot land.`)] };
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
  const { verb, effect, field, send } = forms[action];
  const { mutate, isPending, error } = useMutation({
    mutationFn: (fields: FormData) => send(task.id, String(fields.get('text') ?? '').trim(), attempt),
    onSuccess: ({ notices }) => {
      onDone(notices);
      onClose();
    },
  });
  return (
    <Dialog
      title={`${verb} ${task.name}?`}
      confirm={{ label: `${verb} task`, onSubmit: mutate }}
      busy={isPending && 'Working…'}
      error={error}
      onClose={onClose}
    >
      <p>{effect}</p>
      {field && (
        <label class="field">
          {field.label}
          <textarea name="text" rows={4} required={field.required} />
        </label>
      )}
    </Dialog>
  );
}
