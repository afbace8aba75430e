/** Why the provider refused a failed turn. It comes just before that turn's `end`. Only `usage` passes by itself. */
export interface Limit {
  kind: 'limit';
  cause: 'usage' | 'quota' | 'login';
  message: string;
  /** Epoch milliseconds. */
  resetsAt?: number;
}

const firstBackOffMs = 30_000;
const longestBackOffMs = 30 * 60_000;
const longestResetMs = 8 * 24 * 60 * 60_000;

/** Why no task may start with an agent. Without `until`, it lasts until `swarm resume`. */
export interface Hold {
  cause: Limit['cause'];
  message: string;
  since: number;
  until?: number;
  /** How many limits came one after the other. */
  strikes: number;
}

export interface Holds {
  paused: boolean;
  agents: Map<string, Hold>;
}

export function isActive(hold: Hold | undefined, now: number): hold is Hold {
  return hold !== undefined && (hold.until === undefined || hold.until > now);
}

/** The hold that follows a limit. All running attempts meet the same limit, and only the first one counts. */
export function holdAfter({ cause, message, resetsAt }: Limit, before: Hold | undefined, now: number): Hold {
  const active = isActive(before, now) ? before : undefined;
  const told = resetsAt !== undefined && resetsAt > now ? Math.min(resetsAt, now + longestResetMs) : undefined;
  if (active && (active.until === undefined || (cause === 'usage' && (told ?? 0) <= active.until))) return active;
  if (cause !== 'usage') return { cause, message, since: now, strikes: 0 };
  const strikes = before?.until !== undefined && now - before.until < longestBackOffMs ? before.strikes + 1 : 0;
  const until = told ?? now + Math.min(firstBackOffMs * 2 ** strikes, longestBackOffMs);
  return { cause, message, since: now, until, strikes };
}

export function describeHold(agent: string, { cause }: Pick<Hold, 'cause'>): string {
  if (cause === 'usage') return `${agent} is at its usage limit`;
  return cause === 'login'
    ? `${agent} is not logged in. Log in, then run: swarm resume`
    : `${agent}’s quota is used up. Add credit, then run: swarm resume`;
}

/** Alerts about one hold count as one. */
export function holdKey(agent: string, { since }: Hold): string {
  return `hold-${agent}-${since}`;
}
