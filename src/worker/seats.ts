import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { lock } from 'proper-lockfile';
import { swarmHome } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';

/** The right to run one agent. */
export interface Seat {
  /** Whether all of this worker's seats were taken when it was requested. */
  isQueued: boolean;
  isHeld: boolean;
  /** Resolves once it is held, or has been given up by `leave` or by its signal. */
  ready: Promise<void>;
  leave(): void;
}

/** A worker's `concurrency`: its seats for authors and reviewers. */
export class Seats {
  /** Called when `hasRoom` may have changed. */
  onChange?: () => void;
  /** Whether set-up is slow enough to begin while a task still waits for its seat. */
  private worksAhead = false;
  private readonly limit: LimitFunction;
  private readonly waiting = { reviewer: [], author: [] } as Record<'reviewer' | 'author', (() => Promise<void>)[]>;
  private requested = 0;
  private readonly onMachine = mostAgents();

  constructor(readonly count: number) {
    this.limit = pLimit(Math.max(1, count));
  }

  /** Reviewers go first, since finishing a task goes before starting one. `signal` ends only the wait. */
  request(role: 'author' | 'reviewer', signal: AbortSignal): Seat {
    const left = new AbortController();
    const gone = once(left.signal, 'abort');
    const giveUp = (): void => void (seat.isHeld || seat.leave());
    const held = new Promise<void>((resolve) => {
      this.waiting[role].push(async () => {
        const release = await this.seatOnMachine(left.signal);
        seat.isHeld = !left.signal.aborted;
        resolve();
        await gone;
        await release?.().catch(() => {});
      });
    });
    const seat: Seat = {
      isQueued: ++this.requested > this.count,
      isHeld: false,
      ready: Promise.race([held, gone]).then(() => signal.removeEventListener('abort', giveUp)),
      leave: () => {
        if (left.signal.aborted) return;
        left.abort();
        seat.isHeld = false;
        this.requested--;
        this.onChange?.();
      },
    };
    signal.addEventListener('abort', giveUp);
    if (signal.aborted) giveUp();
    // The holder is picked when a seat comes free, so that a reviewer can overtake the authors that asked earlier.
    void this.limit(() => (this.waiting.reviewer.shift() ?? this.waiting.author.shift())?.());
    return seat;
  }

  /** Whether another task would get a seat, or could use the wait for its set-up. */
  get hasRoom(): boolean {
    return this.requested < this.count * (this.worksAhead ? 2 : 1);
  }

  setWorksAhead(worksAhead: boolean): void {
    this.worksAhead = worksAhead;
    this.onChange?.();
  }

  private async seatOnMachine(signal: AbortSignal): Promise<(() => Promise<void>) | undefined> {
    if (this.onMachine === undefined) return undefined;
    const folder = join(swarmHome(), 'seats');
    const options = { realpath: false, stale: 12_000, update: 1000, onCompromised: () => {} };
    for (; !signal.aborted; await sleep(200)) {
      await mkdir(folder, { recursive: true }).catch(() => {});
      for (let seat = 1; seat <= this.onMachine; seat++) {
        const release = await lock(join(folder, String(seat)), options).catch(() => undefined);
        if (release) return release;
      }
    }
    return undefined;
  }
}

/** `SWARM_MAX_AGENTS`: the most agents that run at once, over all of this machine's repositories. */
export function mostAgents(): number | undefined {
  const text = process.env.SWARM_MAX_AGENTS?.trim();
  if (!text) return undefined;
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new SwarmError('input', {
    message: `SWARM_MAX_AGENTS is "${text}"`,
    hint: 'Give a whole number from 1 to 9999',
  });
}
