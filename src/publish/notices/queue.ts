import { type Job, Queue, UnrecoverableError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Keys } from '../../store/keys.js';
import type { Destination } from './destinations.js';
import { request } from './post.js';

const requestDeadlineMs = 10_000;
const longestBackoffMs = 60_000;
const keepTryingMs = 60 * 60_000;
const leastTries = 3;
const staleMs = 24 * 60 * 60_000;

interface Parcel {
  format: 1;
  payload: object;
}

/** One destination's messages on their way out. They have a queue, so that they survive a crash and hold up no task. */
export class NoticeQueue {
  private readonly queue: Queue<Parcel>;
  private readonly cutOff = new AbortController();
  private worker?: Worker<Parcel>;

  constructor(
    private readonly redis: Redis,
    private readonly keys: Keys,
    readonly destination: Destination,
  ) {
    const options = { connection: redis, prefix: keys.prefix, streams: { events: { maxLen: 100 } } };
    this.queue = new Queue<Parcel>(`notices-${destination.name}`, options);
    this.queue.on('error', () => {});
  }

  /** A second one with the same id is dropped. An urgent one goes ahead of those that wait. */
  async add(id: string, payload: object, urgent: boolean): Promise<void> {
    // What a crash left half-published may be published again only on the next night.
    const keep = { age: 7 * 24 * 60 * 60, count: 1000 };
    const options = { jobId: id, lifo: urgent, removeOnComplete: keep, removeOnFail: keep };
    await this.queue.add('notice', { format: 1, payload }, options);
  }

  startDelivering(url: string, onProblem: (problem: string) => void): void {
    this.worker = new Worker<Parcel>(this.queue.name, (job) => this.deliver(job, url, onProblem), {
      connection: this.redis,
      prefix: this.keys.prefix,
      limiter: { max: 1, duration: this.destination.gapMs },
      lockDuration: 10_000,
      stalledInterval: 2000,
      maxStalledCount: 5,
    });
    this.worker.on('error', () => {});
  }

  /** The least time that sending what is left will take. `undefined` if nothing is left. */
  async backlogMs(): Promise<number | undefined> {
    const [{ waiting = 0, active = 0 }, pausedMs] = await Promise.all([
      this.queue.getJobCounts('waiting', 'active'),
      this.queue.getRateLimitTtl(),
    ]);
    if (waiting === 0) return active > 0 ? 0 : undefined;
    return Math.max(0, pausedMs) + (waiting - 1) * this.destination.gapMs;
  }

  /** A request that is still unanswered after `graceMs` is given up, and its message stays queued. */
  async stopDelivering(graceMs: number): Promise<void> {
    const timer = setTimeout(() => this.cutOff.abort(), graceMs);
    await this.worker?.close();
    clearTimeout(timer);
  }

  close(): Promise<void> {
    return this.queue.close();
  }

  private async deliver(job: Job<Parcel>, url: string, onProblem: (problem: string) => void): Promise<void> {
    const age = Date.now() - job.timestamp;
    if (age > staleMs) throw new UnrecoverableError('too old to be news');
    // Held in a variable: `AbortSignal.any` alone does not keep a timeout from being collected.
    const timeout = AbortSignal.timeout(requestDeadlineMs);
    const delivery = await request(url, job.data.payload, AbortSignal.any([timeout, this.cutOff.signal]));
    if (delivery.kind === 'sent') return;
    const { problem, permanent, retryAfterMs } = delivery;
    const givenUp = permanent || (age > keepTryingMs && job.attemptsStarted >= leastTries);
    const isTrouble = timeout.aborted || (retryAfterMs === undefined && !this.cutOff.signal.aborted);
    if (givenUp || isTrouble) onProblem(problem);
    if (givenUp) throw new UnrecoverableError(problem);
    // The whole queue waits, for every process: that keeps the order, and spares a server that is in trouble.
    await this.queue.rateLimit(retryAfterMs ?? Math.min(500 * 2 ** job.attemptsStarted, longestBackoffMs));
    throw Worker.RateLimitError();
  }
}
