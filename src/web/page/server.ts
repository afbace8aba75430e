import { QueryClient } from '@tanstack/preact-query';
import { EventSource } from 'eventsource';
import { useEffect, useState } from 'preact/hooks';
import { revealBidi } from '../../report/bidi.js';
import type { AnswerOf, BodyOf, Operation } from '../actions.js';
import type { Pulse } from '../messages.js';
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
  throw new Error(parse<{ error: string }>(text).error);
}

export async function act<Name extends Operation>(name: Name, body: BodyOf<Name>): Promise<AnswerOf<Name>> {
  return ask<AnswerOf<Name>>(name, { method: 'POST', body: JSON.stringify(body) }).finally(refresh);
}

/** Reads again all that can change. */
function refresh(): Promise<void> {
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

/** A merge by hand changes no record. */
const longestStaleMs = 15_000;
/** A frozen server keeps its connections, so only its silence shows it. */
const longestSilenceMs = 5000;

export type Connection =
  { kind: 'connecting' | 'live' | 'no-server' | 'no-token' } | { kind: 'no-redis'; remedy: string };

/** Keeps what the page shows current, and says whether it can. */
export function useConnection(): Connection {
  const [kind, setKind] = useState<Connection['kind']>('connecting');
  const [remedy, setRemedy] = useState('');
  useEffect(() => {
    let dueAt = 0;
    let silence: ReturnType<typeof setTimeout> | undefined;
    const expectPulse = (): void => {
      clearTimeout(silence);
      // A hidden tab does not listen.
      if (!document.hidden) silence = setTimeout(() => setKind('no-server'), longestSilenceMs);
    };
    expectPulse();
    document.addEventListener('visibilitychange', expectPulse);
    const stop = listen<Pulse>('changes', {
      onOpen: () => {
        dueAt = 0;
      },
      onMessage: ({ changed, remedy }) => {
        expectPulse();
        setKind(remedy ? 'no-redis' : 'live');
        setRemedy(remedy ?? '');
        if (changed || remedy) dueAt = 0;
        // Never over a read that is under way, or a slow one would be started again for ever.
        if (remedy || Date.now() < dueAt || queries.isFetching({ queryKey: ['live'] }) > 0) return;
        dueAt = Date.now() + longestStaleMs;
        refresh();
      },
      onError: (status) => {
        clearTimeout(silence);
        setKind(status === 401 ? 'no-token' : 'no-server');
      },
    });
    return () => {
      document.removeEventListener('visibilitychange', expectPulse);
      clearTimeout(silence);
      stop();
    };
  }, []);
  return kind === 'no-redis' ? { kind, remedy } : { kind };
}

export function isOffline({ kind }: Connection): boolean {
  return kind !== 'live' && kind !== 'connecting';
}
