import { useSyncExternalStore } from 'preact/compat';

type Key = 'task' | 'since';

/** The token that this tab was opened with. It may be an earlier launch's, so no other tab gets it until it has worked. */
let untried: string | null = null;

export function hasToken(): boolean {
  return fragment().has('token');
}

/** Moves the token out of the address bar and the history. */
export function takeToken(): void {
  untried = fragment().get('token');
  if (untried !== null) history.replaceState(null, '', addressWith('token'));
}

/** As `fetch`, with the token. One that works goes into storage that only this port's pages can read. */
export async function fetchWithToken(url: string | URL, init: RequestInit): Promise<Response> {
  const token = untried ?? localStorage.getItem('token');
  const response = await fetch(url, { ...init, headers: { Authorization: `Bearer ${token}` } });
  if (response.ok && untried !== null) {
    localStorage.setItem('token', untried);
    untried = null;
  }
  return response;
}

/** What the page shows is in its address, so that Back and Reload work. */
export function useAddress(key: Key): string | undefined {
  return useSyncExternalStore(onAddressChange, () => fragment().get(key) ?? undefined);
}

export function go(key: Key, value?: string): void {
  location.hash = addressWith(key, value);
}

/** Opens a task, or with none closes the open one, and focuses a row once that has been drawn. */
export function selectTask(id: string | undefined, focused = id): void {
  const focus = (): void => document.getElementById(`row-${focused}`)?.focus();
  go('task', id);
  focus();
  addEventListener('hashchange', () => requestAnimationFrame(focus), { once: true, signal: AbortSignal.timeout(1000) });
}

function addressWith(key: Key | 'token', value?: string): string {
  const next = fragment();
  if (value) next.set(key, value);
  else next.delete(key);
  return `#${next}`;
}

function fragment(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

function onAddressChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}
