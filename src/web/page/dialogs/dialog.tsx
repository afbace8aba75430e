import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isComposing } from '../keys.js';
import { Failure } from '../parts.js';

interface Props {
  title: string;
  /** Absent if there is nothing to confirm. */
  confirm?: { label: string; disabled?: boolean; onSubmit(fields: FormData): void };
  /** What is going on, while something is. */
  busy?: string | false;
  error?: Error | null;
  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own modal dialog, which holds the focus. */
export function Dialog({ title, confirm, busy, error, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    // The browser gives the focus back when a dialog is closed, but not when it is removed.
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  useLayoutEffect(() => {
    if (!busy) return;
    // A page may refuse a dialog's `cancel` only once, but the key as often as it comes.
    const hold = (event: KeyboardEvent): void => void (event.key === 'Escape' && event.preventDefault());
    addEventListener('keydown', hold);
    return () => removeEventListener('keydown', hold);
  }, [busy]);
  // Other ways to close it, such as a phone's Back, would lose the result as well.
  const onClosed = (): void => (busy ? dialog.current?.showModal() : onClose());
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onClose={onClosed}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy && !confirm?.disabled) confirm?.onSubmit(new FormData(event.currentTarget));
        }}
        onKeyDown={onEnter}
      >
        <h2 id="dialog-title">{title}</h2>
        {children}
        {error && <Failure message={error.message} />}
        <footer>
          <span class={busy ? 'loading' : undefined} role="status">
            {busy}
          </span>
          <button type="button" disabled={Boolean(busy)} onClick={() => dialog.current?.close()}>
            Close
          </button>
          {confirm && (
            <button type="submit" class="primary" disabled={Boolean(busy) || confirm.disabled}>
              {confirm.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

/** Ctrl-Enter confirms. Enter alone on a checkbox does not, or stray typing could both open a dialog and confirm it. */
function onEnter(event: KeyboardEvent & { currentTarget: HTMLFormElement }): void {
  if (event.key !== 'Enter' || isComposing(event)) return;
  const confirms = event.ctrlKey || event.metaKey;
  if (confirms || (event.target as Element).matches('[type=checkbox]')) event.preventDefault();
  if (confirms) event.currentTarget.requestSubmit();
}
