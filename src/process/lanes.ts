import { availableParallelism, cpus, freemem, totalmem } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { isAnyoneWaiting } from './fair-lock.js';
import { whenFree } from './lock.js';

const gibibyte = 1024 ** 3;
const lookEveryMs = 200;
const mostOnBusyMachine = 4;

/**
 * Runs heavy work a few pieces at a time. One for each core, up to four, always runs. Another joins them only after a
 * core has been idle, and if there is a gibibyte for it. Three for each core is the most, since work that idles now may
 * all need the cores a moment later.
 */
class Lane {
  private readonly memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  private readonly widest = Math.min(3 * availableParallelism(), Math.floor(this.memory / gibibyte));
  private readonly narrowest = Math.max(1, Math.min(availableParallelism(), mostOnBusyMachine, this.widest));
  private readonly limit: LimitFunction = pLimit(this.narrowest);
  private readonly line: { rank: number; begin(): Promise<void> }[] = [];
  private readonly ranks = new WeakMap<AbortSignal, number>();
  private arrivals = 0;
  private watching?: NodeJS.Timeout;

  get waiting(): number {
    return this.limit.pendingCount;
  }

  /**
   * An attempt is known by its signal. The one that came to the lane first goes first each time, so that it finishes
   * before later ones begin. An abort ends the wait, but not work that has begun.
   */
  run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const rank = this.ranks.get(signal) ?? this.arrivals++;
    this.ranks.set(signal, rank);
    const inTurn = (begin: () => Promise<void>): void => {
      this.line.splice(this.line.findLastIndex((each) => each.rank <= rank) + 1, 0, { rank, begin });
      void this.limit(() => this.line.shift()?.begin());
    };
    const done = whenFree(inTurn, signal, work);
    if (this.waiting > 0) this.watching ??= this.followLoad();
    return done;
  }

  private followLoad(): NodeJS.Timeout {
    let [wasIdle, lookedAt] = [idleMs(), performance.now()];
    return setInterval(() => {
      const [idle, now] = [idleMs(), performance.now()];
      const idleCores = (idle - wasIdle) / (now - lookedAt);
      [wasIdle, lookedAt] = [idle, now];
      // macOS counts its caches as used, so little ever looks free there.
      const hasMemory = process.platform !== 'linux' || freemem() > gibibyte;
      const { concurrency, activeCount } = this.limit;
      // Work that waits for a lock leaves the cores idle, and then begins all at once.
      const isTight = !hasMemory || idleCores < 0.25 || isAnyoneWaiting();
      const step = isTight ? -1 : this.waiting > 0 && idleCores >= 0.75 ? 1 : 0;
      const width = activeCount === 0 ? 0 : Math.min(concurrency + step, this.widest);
      this.limit.concurrency = Math.max(this.narrowest, width);
      if (activeCount === 0) this.watching = void clearInterval(this.watching);
    }, lookEveryMs);
  }
}

/** For the set-up of tasks whose agent is yet to start. */
export const setUpLane: Lane = new Lane();
/** For checks, with the set-up that they need. */
export const checkLane: Lane = new Lane();

function idleMs(): number {
  return cpus().reduce((sum, { times }) => sum + times.idle, 0);
}
