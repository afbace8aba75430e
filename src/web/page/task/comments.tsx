import { useMutation } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count } from '../../../report/wording.js';
import type { TaskInspection } from '../../inspect.js';
import { selectTask } from '../board/rows.js';
import { Dialog } from '../dialogs/dialog.js';
import { act } from '../server.js';
import { type Draft, saveDraft, useDraftText, useNote } from './drafts.js';

interface Props {
  draft: Draft;
  /** The button of its line. Absent where the diff on screen does not have that line. */
  opener?: () => HTMLElement | null | undefined;
}

/** One comment, saved as it is typed. */
export function Comment({ draft: { key, path, line, code }, opener }: Props): VNode {
  const text = useDraftText(key);
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (document.activeElement === opener?.()) box.current?.focus();
  }, []);
  const leave = (keep: boolean): void => {
    box.current?.blur();
    opener?.()?.focus();
    if (!keep) saveDraft(key);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isDone = event.key === 'Escape' || (event.key === 'Enter' && (event.ctrlKey || event.metaKey));
    if (!isDone || event.isComposing) return;
    event.stopPropagation();
    leave(text.trim() !== '');
  };
  return (
    <div class="comment">
      {!opener && <p class="path">{`${path}:${line}: ${code}`}</p>}
      <textarea
        ref={box}
        aria-label={`Comment on ${path}:${line}`}
        placeholder="What should change here?"
        value={text}
        onInput={(event) => saveDraft(key, event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <button type="button" aria-label={`Remove the comment on ${path}:${line}`} onClick={() => leave(false)}>
        Remove
      </button>
    </div>
  );
}

/** Stands under every view of a task that has comments, until they are sent or removed. */
export function SendComments({ task }: { task: TaskInspection }): VNode | null {
  const { drafts } = useNote(task.id);
  const [isAsking, setAsking] = useState(false);
  if (drafts.length === 0) return null;
  return (
    <footer class="unsent">
      <span role="status">
        <b>{count(drafts.length, 'comment')}</b> {task.takesNote ? 'unsent' : 'that this task cannot take now'}
      </span>
      <button type="button" class="primary" disabled={!task.takesNote} onClick={() => setAsking(true)}>
        Send as a revision…
      </button>
      {isAsking && <RevisionDialog task={task} onClose={() => setAsking(false)} />}
    </footer>
  );
}

function RevisionDialog({ task, onClose }: { task: TaskInspection; onClose(): void }): VNode {
  const { note, drafts } = useNote(task.id);
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => {
      const { result } = await act('retry', { tasks: [task.id], note });
      onClose();
      for (const { key } of drafts) saveDraft(key);
      selectTask(result.tasks[0]?.id ?? task.id);
    },
  });
  return (
    <Dialog
      title={`Revise ${task.name}?`}
      confirm={{ label: `Send ${count(drafts.length, 'comment')}`, onSubmit: () => mutate() }}
      busy={isPending && 'Working…'}
      error={error}
      onClose={onClose}
    >
      <p>
        The agent goes on from this work, and the reviewer holds it to your comments too.
        {task.state === 'completed' && ' This result stays until the revision completes.'}
      </p>
      <pre class="output">{note}</pre>
    </Dialog>
  );
}
