import { useLayoutEffect, useRef } from 'preact/hooks';

/** Single-key shortcuts, which stay out of the way of typing, of dialogs and of the browser's own. */
export function useKeys(handlers: Record<string, () => void>): void {
  const latest = useRef(handlers);
  latest.current = handlers;
  // An ordinary effect waits for the next paint, and a key pressed before it would be lost.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const handler = latest.current[event.key];
      const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
      const isModified = event.ctrlKey || event.metaKey || event.altKey;
      if (!handler || isTyping || isComposing(event) || isModified || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      handler();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** Whether an input method takes the key. Safari ends a composition before its Enter, and leaves only the 229 to tell by. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
