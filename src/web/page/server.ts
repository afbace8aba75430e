import { QueryClient } from '@tanstack/preact-query';
import { EventSource } from 'eventsource';
import { revealBidi } from '../../report/bidi.js';
import type { AnswerOf, BodyOf, Operation } from '../actions.js';
import type { Refusal } from '../serve.js';
import { fetchWithToken } from './address.js';

// Loopback is there even when the browser takes itself to be offline.
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

export async function ask<Answer>(path: string, init: RequestInit = {}): Promise<Answer> {
  const response = await fetchWithToken(`/api/${path}`, init).catch(() => {
    throw new Error('swarm ui is not answering');
  });
  const text = await response.text();
  if (response.ok) return parse(text);
  throw new Error(parse<Refusal>(text).error);
}

export async function act<Name extends Operation>(name: Name, body: BodyOf<Name>): Promise<AnswerOf<Name>> {
  return ask<AnswerOf<Name>>(name, { method: 'POST', body: JSON.stringify(body) }).finally(refresh);
}

/** Reads again all that can change. */
export function refresh(): Promise<void> {
  return queries.invalidateQueries({ queryKey: ['live'] });
}

export function taskPath(id: string, attempt?: number): string {
  return `tasks/${encodeURIComponent(id)}${attempt ? `/attempts/${attempt}` : ''}`;
}

export interface Listener<Message> {
  onOpen(): void;
  onMessage(message: Message, stop: () => void): void;
  onError?(status?: number): void;
}

/** Listens while the tab is in view: a browser allows one host six connections, across all of its tabs. */
export function listen<Message>(path: string, { onOpen, onMessage, onError }: Listener<Message>): () => void {
  let source: EventSource | undefined;
  const stop = (): void => {
    document.removeEventListener('visibilitychange', connect);
    source?.close();
  };
  const connect = (): void => {
    source?.close();
    if (document.hidden) return;
    // The browser's own EventSource can send no header.
    source = new EventSource(`/api/${path}`, { fetch: fetchWithToken });
    source.onopen = onOpen;
    source.onmessage = ({ data }) => onMessage(parse(data), stop);
    source.onerror = ({ code }) => onError?.(code);
  };
  document.addEventListener('visibilitychange', connect);
  connect();
  return stop;
}

/** All that the page shows comes through here. `JSON.stringify` leaves bidi controls unescaped. */
function parse<Value>(json: string): Value {
  return JSON.parse(revealBidi(json));
}
