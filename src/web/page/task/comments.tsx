import type { VNode } from 'preact';
import { useSyncExternalStore } from 'preact/compat';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count } from '../../../report/wording.js';
import type { TaskInspection } from '../../inspect.js';
import { revise } from '../dialogs/action.js';
import { Dialog } from '../dialogs/dialog.js';
import { isComposing } from '../keys.js';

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
    if (!isDone || isComposing(event)) return;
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
  const { note, drafts } = useNote(task.id);
  const [isAsking, setAsking] = useState(false);
  if (drafts.length === 0) return null;
  const comments = count(drafts.length, 'comment');
  const close = (): void => setAsking(false);
  const run = async (): Promise<void> => {
    await revise(task.id, note);
    close();
    for (const { key } of drafts) saveDraft(key);
  };
  return (
    <footer class="unsent">
      <span role="status">
        <b>{comments}</b> {task.takesNote ? 'unsent' : 'that this task cannot take now'}
      </span>
      <button type="button" class="primary" disabled={!task.takesNote} onClick={() => setAsking(true)}>
        Send as a revision…
      </button>
      {isAsking && (
        <Dialog title={`Revise ${task.name}?`} confirm={{ label: `Send ${comments}`, run }} onClose={close}>
          <p>
            The agent goes on from this work, and the reviewer holds it to your comments too.
            {task.state === 'completed' && ' This result stays until the revision completes.'}
          </p>
          <pre class="output">{note}</pre>
        </Dialog>
      )}
    </footer>
  );
}

/** A line of a diff. */
export interface Place {
  path: string;
  /** In the new file, or in the old one if the line was `removed`. */
  line: number;
  removed: boolean;
  code: string;
}

/** A comment that has not been sent. Each has its own key in the browser's storage, so two tabs cannot undo each other. */
export interface Draft extends Place {
  key: string;
}

export function draftKey(task: string, { path, line, removed, code }: Place): string {
  return `comment ${task} ${JSON.stringify({ path, line, removed, code })}`;
}

/** A task's drafts by path and line. Typing in one changes nothing here, and so redraws no diff. */
export function useDrafts(task: string): Draft[] {
  const prefix = `comment ${task} `;
  const keys = useSyncExternalStore(onChange, () => keysFrom(prefix).sort().join('\n'));
  return useMemo(
    () =>
      (keys ? keys.split('\n') : [])
        .map((key): Draft => ({ ...JSON.parse(key.slice(prefix.length)), key }))
        .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line || Number(b.removed) - Number(a.removed)),
    [keys, prefix],
  );
}

function useDraftText(key: string): string {
  return useSyncExternalStore(onChange, () => textOf(key));
}

/** The drafts that have words in them, as one note for the agent. */
export function useNote(task: string): { note: string; drafts: Draft[] } {
  const all = useDrafts(task);
  const written = (): Draft[] => all.filter(({ key }) => textOf(key).trim());
  const note = useSyncExternalStore(onChange, () => written().map(describe).join('\n\n'));
  return { note, drafts: written() };
}

/** With no text, removes it. */
function saveDraft(key: string, text?: string): void {
  if (text === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}

/** Starts a draft, or finds the one that is there. Those that were left empty go. */
export function openDraft(key: string): void {
  for (const other of keysFrom('comment ')) if (other !== key && !textOf(other).trim()) saveDraft(other);
  saveDraft(key, textOf(key));
}

function describe({ key, path, line, removed, code }: Draft): string {
  const side = removed ? '\n(That line was removed, and the number is its old one.)' : '';
  return `${path}:${line}: ${textOf(key).trim()}\n> ${code}${side}`;
}

function textOf(key: string): string {
  return localStorage.getItem(key) ?? '';
}

function keysFrom(prefix: string): string[] {
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
}

function onChange(listener: () => void): () => void {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}
