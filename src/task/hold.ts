/** Why the provider refused a failed turn. It comes just before that turn's `end`. */
export interface Limit {
  kind: 'limit';
  /** `outage`: it is overloaded, failing or out of reach. `refresh`: another process is renewing the login. */
  cause: 'usage' | 'outage' | 'refresh' | 'quota' | 'login';
  message: string;
  /** Epoch milliseconds. */
  resetsAt?: number;
}

/** For the causes that pass by themselves. Each pause is twice the one before. */
const pauses: Partial<Record<Limit['cause'], { firstMs: number; longestMs: number }>> = {
  usage: { firstMs: 30_000, longestMs: 30 * 60_000 },
  outage: { firstMs: 10_000, longestMs: 10 * 60_000 },
  refresh: { firstMs: 10_000, longestMs: 10 * 60_000 },
};
/** After this many limits in a row, about five minutes of pauses, a person has to hear of it. */
const mostQuietStrikes = 5;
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
  const pause = pauses[cause];
  if (active && (active.until === undefined || (pause && (told ?? 0) <= active.until))) return active;
  if (!pause) return { cause, message, since: now, strikes: 0 };
  const follows = before?.cause === cause && now - (before.until ?? 0) < pause.longestMs;
  const strikes = follows ? before.strikes + 1 : 0;
  // No refresh takes this long, so the login has lapsed.
  if (cause === 'refresh' && strikes >= mostQuietStrikes) return { cause: 'login', message, since: now, strikes: 0 };
  const until = told ?? now + Math.min(pause.firstMs * 2 ** strikes, pause.longestMs);
  return { cause, message, since: now, until, strikes };
}

export function describeHold(agent: string, { cause }: Pick<Hold, 'cause'>): string {
  return {
    usage: `${agent} is at its usage limit`,
    outage: `${agent}’s provider is overloaded or out of reach`,
    refresh: `another process is refreshing ${agent}’s login`,
    login: `${agent} is not logged in. Log in, then run: swarm resume`,
    quota: `${agent}’s quota is used up. Add credit, then run: swarm resume`,
  }[cause];
}

/** Whether a person should hear of it. An outage that lasts may be a wrong address or proxy. */
export function needsAlert({ cause, until, strikes }: Hold): boolean {
  return until === undefined || (cause === 'outage' && strikes >= mostQuietStrikes);
}

/** Alerts about one hold, or about the many of one outage, count as one. */
export function holdKey(agent: string, { cause, since }: Hold): string {
  return `hold-${agent}-${cause === 'outage' ? cause : since}`;
}
