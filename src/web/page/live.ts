import { useEffect, useState } from 'preact/hooks';
import type { Pulse } from '../messages.js';
import { listen, queries, refresh } from './server.js';

/** A merge by hand changes no record. */
const longestStaleMs = 15_000;
/** A frozen server keeps its connections, so only its silence shows it. */
const longestSilenceMs = 5000;

export type Link = { kind: 'connecting' | 'live' | 'no-server' | 'no-token' } | { kind: 'no-redis'; remedy: string };

/** Keeps what the page shows current, and says whether it can. */
export function useLink(): Link {
  const [kind, setKind] = useState<Link['kind']>('connecting');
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

export function isOffline({ kind }: Link): boolean {
  return kind !== 'live' && kind !== 'connecting';
}

/** The time, which moves on only while `ticking`. */
export function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    setNow(Date.now());
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}
