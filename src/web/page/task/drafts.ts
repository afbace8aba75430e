import { useSyncExternalStore } from 'preact/compat';
import { useMemo } from 'preact/hooks';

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

export function useDraftText(key: string): string {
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
export function saveDraft(key: string, text?: string): void {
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
