import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, type Queue, UnrecoverableError, Worker } from 'bullmq';
import { projectLabel } from '../../report/wording.js';
import { placeInBurst } from '../../store/notices.js';
import { listProjects, type Project } from '../../store/project.js';
import { queueOf } from '../../worker/queue.js';
import { type Destination, describeRefusal, reachableDestinations, wantedDestinations } from './destinations.js';
import { type News, noticeOf } from './notice.js';
import { request } from './post.js';

const hourMs = 60 * 60_000;
const requestDeadlineMs = 10_000;
const longestBackoffMs = 60_000;
const leastTries = 3;
const graceMs = 1000;
const mostInBurst = 5;

interface Message {
  format: 1;
  payload: object;
}

/**
 * A project's notices on their way out. They are jobs, so that they survive a crash and hold up no task. Each
 * destination has its own queue, so one that fails neither repeats nor blocks another.
 */
export class Outbox {
  private readonly reachable = reachableDestinations();
  private readonly cutOff = new AbortController();
  private readonly problems = new Set<string>();
  private readonly workers: Worker<Message>[];
  private readonly timer: NodeJS.Timeout;

  constructor(private readonly project: Project) {
    const options = { ...project.store.queueOptions, lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 5 };
    this.workers = this.reachable.map((destination) => {
      const limiter = { max: 1, duration: destination.gapMs };
      const deliver = (job: Job<Message>): Promise<void> => this.deliver(job, destination);
      return new Worker(this.queueFor(destination).name, deliver, { ...options, limiter }).on('error', () => {});
    });
    // Again and again, or the other processes would forget the destinations of a worker that is idle for days.
    const declare = (): Promise<unknown> => wantedDestinations(project.store).catch(() => {});
    this.timer = setInterval(declare, hourMs).unref();
    declare();
  }

  /** Safe to repeat with the same id. Of many notices of one `burst`, only the first few are sent. */
  async add(id: string, news: News, burst?: string): Promise<void> {
    const { name, store } = this.project;
    const wanted = await wantedDestinations(store);
    if (wanted.length === 0) return;
    const place = burst === undefined ? 0 : await placeInBurst(store, burst, id);
    if (place > mostInBurst) return;
    const label = projectLabel(name, Object.keys(await listProjects(store)));
    const message = `More ${burst} in ${label}, with no message for each. See them: swarm report --since 1h`;
    const notice = noticeOf(id, name, place < mostInBurst ? news : { event: 'alert', message }, label);
    // The id has to be known for days: what a crash left half-published may be published again only on the next night.
    const keep = { age: 7 * 24 * 60 * 60, count: 1000 };
    const options = { jobId: id, lifo: news.event === 'alert', removeOnComplete: keep, removeOnFail: keep };
    for (const destination of wanted) {
      await this.queueFor(destination).add('notice', { format: 1, payload: destination.payload(notice) }, options);
    }
  }

  /** Whether nothing is left that this process could send. */
  async isEmpty(): Promise<boolean> {
    return (await this.backlogsMs()).length === 0;
  }

  /** Waits for at most that long, and only for a queue that can be emptied in the time. */
  async flush(withinMs: number): Promise<void> {
    const deadline = performance.now() + withinMs;
    while ((await this.backlogsMs()).some((ms) => performance.now() + ms < deadline)) await sleep(25);
  }

  /** A request that stays unanswered is given up, and its message stays queued. */
  async stopDelivering(): Promise<void> {
    clearInterval(this.timer);
    const grace = setTimeout(() => this.cutOff.abort(), graceMs);
    await Promise.all(this.workers.map((worker) => worker.close()));
    clearTimeout(grace);
  }

  /** For each queue that has messages left, the least time that sending them will take. */
  private async backlogsMs(): Promise<number[]> {
    const backlogs: number[] = [];
    for (const destination of this.reachable) {
      const queue = this.queueFor(destination);
      const { waiting = 0, active = 0 } = await queue.getJobCounts('waiting', 'active');
      if (waiting > 0) backlogs.push(Math.max(0, await queue.getRateLimitTtl()) + (waiting - 1) * destination.gapMs);
      else if (active > 0) backlogs.push(0);
    }
    return backlogs;
  }

  private async deliver(job: Job<Message>, destination: Destination & { url: string }): Promise<void> {
    const age = Date.now() - job.timestamp;
    if (age > 24 * hourMs) throw new UnrecoverableError('too old to be news');
    // Held in a variable: `AbortSignal.any` alone does not keep a timeout from being collected.
    const timeout = AbortSignal.timeout(requestDeadlineMs);
    const delivery = await request(destination.url, job.data.payload, AbortSignal.any([timeout, this.cutOff.signal]));
    if (delivery.kind === 'sent') return;
    const { problem, permanent, retryAfterMs } = delivery;
    const givenUp = permanent || (age > hourMs && job.attemptsStarted >= leastTries);
    const isTrouble = timeout.aborted || (retryAfterMs === undefined && !this.cutOff.signal.aborted);
    if (givenUp || isTrouble) this.sayOnce(describeRefusal(destination, problem));
    if (givenUp) throw new UnrecoverableError(problem);
    // The whole queue waits, for every process: that keeps the order, and spares a server that is in trouble.
    const waitMs = retryAfterMs ?? Math.min(500 * 2 ** job.attemptsStarted, longestBackoffMs);
    await this.queueFor(destination).rateLimit(waitMs);
    throw Worker.RateLimitError();
  }

  private sayOnce(problem: string): void {
    if (!this.problems.has(problem)) this.project.notice(problem);
    this.problems.add(problem);
  }

  private queueFor({ name }: Destination): Queue<Message> {
    return queueOf(this.project.store, `notices-${name}`);
  }
}
