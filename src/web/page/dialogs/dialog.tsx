import { useMutation } from '@tanstack/preact-query';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isComposing } from '../keys.js';
import { Failure } from '../parts.js';

interface Props {
  title: string;
  /** Absent if there is nothing to confirm. */
  confirm?: { label: string; disabled?: boolean; busyText?: string; run(fields: FormData): Promise<void> };
  onClose(): void;
  children: ComponentChildren;
}

/** The browser's own modal dialog, which holds the focus. */
export function Dialog({ title, confirm, onClose, children }: Props): VNode {
  // The work is an argument: `mutationFn` is renewed only after a paint, and would miss the last keys.
  const { mutate, isPending: isBusy, error } = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    // The browser gives the focus back when a dialog is closed, but not when it is removed.
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  useLayoutEffect(() => {
    if (!isBusy) return;
    // A page may refuse a dialog's `cancel` only once, but the key as often as it comes.
    const hold = (event: KeyboardEvent): void => void (event.key === 'Escape' && event.preventDefault());
    addEventListener('keydown', hold);
    return () => removeEventListener('keydown', hold);
  }, [isBusy]);
  // Other ways to close it, such as a phone's Back, would lose the result as well.
  const onClosed = (): void => (isBusy ? dialog.current?.showModal() : onClose());
  const onSubmit = (event: Event & { currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    if (confirm && !confirm.disabled && !isBusy) mutate(() => confirm.run(fields));
  };
  return (
    <dialog ref={dialog} aria-labelledby="dialog-title" onClose={onClosed}>
      <form onSubmit={onSubmit} onKeyDown={onEnter}>
        <h2 id="dialog-title">{title}</h2>
        {children}
        {error && <Failure message={error.message} />}
        <footer>
          <span class={isBusy ? 'loading' : undefined} role="status">
            {isBusy && (confirm?.busyText ?? 'Working…')}
          </span>
          <button type="button" disabled={isBusy} onClick={() => dialog.current?.close()}>
            Close
          </button>
          {confirm && (
            <button type="submit" class="primary" disabled={isBusy || confirm.disabled}>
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
