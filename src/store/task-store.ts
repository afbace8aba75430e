import type { Redis } from 'ioredis';
import { SwarmError } from '../error/swarm-error.js';
import type { AttemptDetail } from '../task/attempt.js';
import { isSettled, type Task, taskFormat, waitOf } from '../task/task.js';
import type { Transition } from '../task/transitions.js';
import { type Guard, guardedWrite, type Write } from './guarded-write.js';
import { type Keys, unsettledEverywhere } from './keys.js';

export interface Submission {
  task: Task;
  text: string;
  fingerprint: string;
  /** The task that this file was last submitted as, when the decision to queue it was made. */
  earlier?: string;
}

/** One project's task records. */
export class TaskStore {
  constructor(
    readonly redis: Redis,
    readonly keys: Keys,
    /** Whether other clones may share the project. Commits and logs then travel through Redis. */
    readonly shared: boolean = false,
  ) {}

  /** Adds tasks, all or none. A new run becomes the latest. False if an id is taken or another submit got in between. */
  async add(submissions: Submission[]): Promise<boolean> {
    const { keys } = this;
    const guards = submissions.flatMap(({ task, fingerprint, earlier }): Guard[] => [
      [keys.task(task.id), 'revision', ''],
      [keys.files, fingerprint, earlier ?? ''],
    ]);
    const writes = submissions.flatMap(({ task, text, fingerprint }): Write[] => [
      ['HSET', keys.task(task.id), 'text', text],
      ['HSET', keys.files, fingerprint, task.id],
      ['HSET', keys.names, task.name.normalize('NFC'), task.id],
      ['ZADD', keys.ids, '0', task.id],
      ['RPUSH', keys.run(task.run), task.id],
      ...task.needs.map((need): Write => ['SADD', keys.neededBy(need), task.id]),
      ...recordWrites(keys, task),
    ]);
    const run = submissions[0]?.task.run ?? '';
    if (!(await this.redis.exists(keys.run(run)))) writes.push(['SET', keys.latestRun, run]);
    return guardedWrite(this.redis, guards, writes);
  }

  /**
   * Applies a transition to the present record. `detail` is stored for the last attempt in the same write.
   * A task takes its locks as it starts, and does not start if another has one.
   */
  async update(id: string, transition: Transition, detail?: AttemptDetail): Promise<Task | undefined> {
    for (;;) {
      const before = await this.get(id);
      const after = transition(before);
      if (after === undefined) return undefined;
      const task = { ...after, revision: before.revision + 1, updatedAt: new Date().toISOString() };
      const key = this.keys.task(id);
      const writes = recordWrites(this.keys, task, before);
      if (detail) writes.unshift(['HSET', key, `detail:${task.attempts.length}`, JSON.stringify(detail)]);
      const wanted = locksHeld(task).filter((name) => !locksHeld(before).includes(name));
      const guards = wanted.map((name): Guard => [this.keys.locks, name, '']);
      if (await guardedWrite(this.redis, [[key, 'revision', String(before.revision)], ...guards], writes)) return task;
      if (wanted.length > 0) return undefined;
    }
  }

  async get(id: string): Promise<Task> {
    const record = await this.redis.hget(this.keys.task(id), 'record');
    if (record === null) throw new SwarmError('missing', { message: `Redis has no record of task ${id}` });
    const task: Task = JSON.parse(record);
    if (task.format === taskFormat) return task;
    throw new SwarmError('missing', { message: `Task ${id} was stored by a newer swarm`, hint: 'Upgrade swarm' });
  }

  getAll(ids: string[]): Promise<Task[]> {
    return Promise.all(ids.map((id) => this.get(id)));
  }

  async text(id: string): Promise<string> {
    return (await this.redis.hget(this.keys.task(id), 'text')) ?? '';
  }

  async detail(id: string, attempt: number): Promise<AttemptDetail | undefined> {
    const detail = await this.redis.hget(this.keys.task(id), `detail:${attempt}`);
    return detail === null ? undefined : JSON.parse(detail);
  }

  async lastSubmittedAs(fingerprint: string): Promise<Task | undefined> {
    const id = await this.redis.hget(this.keys.files, fingerprint);
    return id === null ? undefined : this.get(id);
  }

  async latestRun(): Promise<{ run: string | null; ids: string[] }> {
    const run = await this.redis.get(this.keys.latestRun);
    return { run, ids: run === null ? [] : await this.redis.lrange(this.keys.run(run), 0, -1) };
  }

  async unsettledIds(): Promise<string[]> {
    return (await this.redis.smembers(this.keys.unsettled)).sort();
  }

  countUnsettled(): Promise<number> {
    return this.redis.scard(this.keys.unsettled);
  }

  async tasksIn(set: string): Promise<Task[]> {
    return this.getAll(await this.redis.smembers(set));
  }

  allIds(): Promise<string[]> {
    return this.redis.zrangebylex(this.keys.ids, '-', '+');
  }

  async isUnpublished(id: string): Promise<boolean> {
    return (await this.redis.sismember(this.keys.unpublished, id)) === 1;
  }

  async markPublished({ id, revision }: Task): Promise<void> {
    const guard: Guard = [this.keys.task(id), 'revision', String(revision)];
    await guardedWrite(this.redis, [guard], [['SREM', this.keys.unpublished, id]]);
  }
}

/** The writes that store a task's record, and keep every index in step with it. */
export function recordWrites(keys: Keys, task: Task, before?: Task): Write[] {
  const { id } = task;
  const now = String(Date.parse(task.updatedAt));
  const membership = (set: string, belongs: (task: Task) => boolean, member = id): Write[] =>
    belongs(task) === (before !== undefined && belongs(before)) ? [] : [[belongs(task) ? 'SADD' : 'SREM', set, member]];
  const isOpen = (record: Task): boolean => !isSettled(record);
  const unpublished: Write[] =
    isSettled(task) || (before && isSettled(before)) ? [[isSettled(task) ? 'SADD' : 'SREM', keys.unpublished, id]] : [];
  const settling: Write[] =
    isSettled(task) && before && isOpen(before) ? [['HSET', keys.unendedRuns, task.run, `${id}-${task.revision}`]] : [];
  return [
    ['HSET', keys.task(id), 'record', JSON.stringify(task), 'revision', String(task.revision)],
    ...membership(keys.unsettled, isOpen),
    ...membership(unsettledEverywhere, isOpen, keys.task(id)),
    ...membership(keys.openInRun(task.run), isOpen),
    ...membership(keys.running, ({ state }) => state.kind === 'running'),
    ...membership(keys.parked, (record) => waitOf(record) !== undefined),
    ...(task.state === before?.state ? [] : unpublished),
    ...settling,
    ...(before ? locksHeld(before) : []).map((name): Write => ['HDEL', keys.locks, name]),
    ...locksHeld(task).map((name): Write => ['HSET', keys.locks, name, id]),
    isSettled(task) && !task.cleaned ? ['ZADD', keys.retained, now, id] : ['ZREM', keys.retained, id],
    ['ZADD', keys.updated, now, id],
    ['PUBLISH', keys.changes, `${task.state.kind} ${id}`],
  ];
}

export function locksHeld({ state, settings }: Task): string[] {
  return state.kind === 'running' ? settings.locks : [];
}
