import { setTimeout as sleep } from 'node:timers/promises';
import { projectLabel } from '../../report/wording.js';
import { allProjects } from '../../store/keys.js';
import type { TaskStore } from '../../store/task-store.js';
import {
  type Destination,
  declareDestinations,
  describeRefusal,
  reachableDestinations,
  wantedDestinations,
} from './destinations.js';
import { type News, noticeOf } from './notice.js';
import { NoticeQueue } from './queue.js';

const redeclareMs = 60 * 60_000;
const graceMs = 1000;
const burst = { most: 5, seconds: 300 };

// A notice keeps its place, so that publishing it again decides the same.
const placeInBurst = `
local place = redis.call('HLEN', KEYS[1])
redis.call('HSETNX', KEYS[1], ARGV[1], place)
if place == 0 then redis.call('EXPIRE', KEYS[1], ARGV[2]) end
return tonumber(redis.call('HGET', KEYS[1], ARGV[1]))`;

/** A project's notices. Each destination has its own queue, so one that fails neither repeats nor blocks another. */
export class Outbox {
  private readonly queues = new Map<string, NoticeQueue>();
  private readonly delivering: NoticeQueue[];
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly project: string,
    private readonly store: TaskStore,
    onProblem: (message: string) => void,
  ) {
    const told = new Set<string>();
    this.delivering = reachableDestinations().map((destination) => {
      const queue = this.queueFor(destination);
      queue.startDelivering(destination.url, (problem) => {
        const message = describeRefusal(destination, problem);
        if (!told.has(message)) onProblem(message);
        told.add(message);
      });
      return queue;
    });
    const declare = (): Promise<void> => declareDestinations(store).catch(() => {});
    this.timer = setInterval(declare, redeclareMs).unref();
    declare();
  }

  /** Safe to repeat with the same id. Of many notices with one `sweep`, only the first few are sent. */
  async add(id: string, news: News, sweep?: string): Promise<void> {
    const wanted = await wantedDestinations(this.store);
    const admitted = wanted.length > 0 && (sweep === undefined ? news : await this.thin(id, news, sweep));
    if (!admitted) return;
    const notice = noticeOf(id, this.project, admitted, await this.label());
    for (const destination of wanted) {
      await this.queueFor(destination).add(id, destination.payload(notice), news.event === 'alert');
    }
  }

  /** The destinations that this process could send to, and that have messages left. */
  async pending(): Promise<string[]> {
    const backlogs = await this.backlogs();
    return this.delivering.flatMap(({ destination }, index) => (backlogs[index] === undefined ? [] : destination.name));
  }

  /** Waits for at most that long, and only for a queue that can be emptied in the time. */
  async flush(withinMs: number): Promise<void> {
    const deadline = performance.now() + withinMs;
    const isInReach = (ms?: number): boolean => ms !== undefined && performance.now() + ms < deadline;
    while ((await this.backlogs()).some(isInReach)) await sleep(25);
  }

  async stopDelivering(): Promise<void> {
    await Promise.all(this.delivering.map((queue) => queue.stopDelivering(graceMs)));
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.stopDelivering();
    await Promise.all([...this.queues.values()].map((queue) => queue.close()));
  }

  private backlogs(): Promise<(number | undefined)[]> {
    return Promise.all(this.delivering.map((queue) => queue.backlogMs()));
  }

  private async thin(id: string, news: News, sweep: string): Promise<News | undefined> {
    const { redis, keys } = this.store;
    const place = Number(await redis.eval(placeInBurst, 1, keys.burst(sweep), id, burst.seconds));
    if (place !== burst.most) return place < burst.most ? news : undefined;
    const message = `More ${sweep} in ${await this.label()}, with no message for each. See them: swarm report --since 1h`;
    return { event: 'alert', message };
  }

  private async label(): Promise<string> {
    return projectLabel(this.project, await this.store.redis.hkeys(allProjects));
  }

  private queueFor(destination: Destination): NoticeQueue {
    const queue = this.queues.get(destination.name) ?? new NoticeQueue(this.store.redis, this.store.keys, destination);
    this.queues.set(destination.name, queue);
    return queue;
  }
}
