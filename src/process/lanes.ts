import { availableParallelism, cpus, freemem, totalmem } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { whenFree } from './lock.js';

const gibibyte = 1024 ** 3;
const lookEveryMs = 50;
const mostOnBusyMachine = 4;

/**
 * Runs heavy work a few pieces at a time, in order. One for each core, up to four, always runs. Another joins them
 * only while half a core is idle and there is a gibibyte for it.
 */
export class Lane {
  private readonly widest = Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / gibibyte);
  private readonly narrowest = Math.max(1, Math.min(availableParallelism(), mostOnBusyMachine, this.widest));
  private readonly limit: LimitFunction = pLimit(this.narrowest);
  private watching?: NodeJS.Timeout;

  get waiting(): number {
    return this.limit.pendingCount;
  }

  /** An abort ends the wait, but not work that has begun. */
  run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const narrow = (): void => {
      this.limit.concurrency = Math.max(this.narrowest, this.limit.activeCount - 1);
    };
    const done = whenFree(this.limit, signal, () => work().finally(narrow));
    if (this.waiting > 0) this.watching ??= this.widenWhileIdle();
    return done;
  }

  private widenWhileIdle(): NodeJS.Timeout {
    let [wasIdle, lookedAt] = [idleMs(), performance.now()];
    return setInterval(() => {
      if (this.waiting === 0) this.watching = void clearInterval(this.watching);
      const [idle, now] = [idleMs(), performance.now()];
      // macOS counts its caches as used, so little ever looks free there.
      const hasMemory = this.limit.concurrency < this.widest && (process.platform !== 'linux' || freemem() > gibibyte);
      if (this.waiting > 0 && hasMemory && idle - wasIdle >= (now - lookedAt) / 2) this.limit.concurrency++;
      [wasIdle, lookedAt] = [idle, now];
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
