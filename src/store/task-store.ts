import type { Redis } from 'ioredis';
import { SwarmError } from '../error/swarm-error.js';
import type { AttemptDetail } from '../task/attempt.js';
import { decidingNumber, isSettled, questionsOf, type Task, taskFormat, waitOf } from '../task/task.js';
import type { Transition } from '../task/transitions.js';
import { type Guard, guardedWrite, type Write } from './guarded-write.js';
import { type KeyOf, type TaskIndex, unsettledEverywhere } from './keys.js';

export interface Submission {
  task: Task;
  text: string;
  fingerprint: string;
  /** The task that this file was last submitted as, when the decision to queue it was made. */
  earlier?: string;
  /** Further fingerprints that it is stored under. */
  also?: Pick<Submission, 'fingerprint' | 'earlier'>[];
}

/** One project's task records. */
export class TaskStore {
  /** For BullMQ, which keeps its queues beside the records. */
  readonly queueOptions: { connection: Redis; prefix: string; skipVersionCheck: boolean };

  constructor(
    readonly redis: Redis,
    project: string,
    /** Whether other clones may share the project. Commits and logs then travel through Redis. */
    readonly shared: boolean = false,
  ) {
    // Where INFO is refused, the ready check is off, and BullMQ must not ask for it either.
    const skipVersionCheck = !redis.options.enableReadyCheck;
    this.queueOptions = { connection: redis, prefix: `swarm:${encodeURIComponent(project)}`, skipVersionCheck };
  }

  readonly keyOf: KeyOf = (name, id) => `${this.queueOptions.prefix}:${name}${id === undefined ? '' : `:${id}`}`;

  get isConnected(): boolean {
    return this.redis.status === 'ready';
  }

  /** Adds tasks, all or none. A new run becomes the latest. False if an id is taken or another submit got in between. */
  async add(submissions: Submission[]): Promise<boolean> {
    const { keyOf } = this;
    const guards = submissions.flatMap(({ task, fingerprint, earlier, also = [] }): Guard[] => [
      [keyOf('task', task.id), 'revision', ''],
      ...[{ fingerprint, earlier }, ...also].map((it): Guard => [keyOf('files'), it.fingerprint, it.earlier ?? '']),
    ]);
    const writes = submissions.flatMap(({ task, text, fingerprint, also = [] }): Write[] => [
      ['HSET', keyOf('task', task.id), 'text', text],
      ...[{ fingerprint }, ...also].map((it): Write => ['HSET', keyOf('files'), it.fingerprint, task.id]),
      ['HSET', keyOf('names'), task.name.normalize('NFC'), task.id],
      ['ZADD', keyOf('ids'), '0', task.id],
      ['RPUSH', keyOf('run', task.run), task.id],
      ...recordWrites(keyOf, task),
    ]);
    const run = submissions[0]?.task.run ?? '';
    if (!(await this.redis.exists(keyOf('run', run)))) writes.push(['SET', keyOf('latest-run'), run]);
    return guardedWrite(this.redis, guards, writes);
  }

  /**
   * Applies a transition to the present record. `detail` is stored for the deciding attempt in the same write.
   * A task takes its locks as it starts, and does not start if another has one.
   */
  async update(id: string, transition: Transition, detail?: AttemptDetail): Promise<Task | undefined> {
    for (;;) {
      const before = await this.get(id);
      const after = transition(before);
      if (after === undefined) return undefined;
      const task = { ...after, revision: before.revision + 1, updatedAt: new Date().toISOString() };
      const key = this.keyOf('task', id);
      const writes = recordWrites(this.keyOf, task, before);
      if (detail) writes.unshift(['HSET', key, `detail:${decidingNumber(before)}`, JSON.stringify(detail)]);
      const wanted = locksHeld(task).filter((name) => !locksHeld(before).includes(name));
      const guards = wanted.map((name): Guard => [this.keyOf('locks'), name, '']);
      if (await guardedWrite(this.redis, [[key, 'revision', String(before.revision)], ...guards], writes)) return task;
      if (wanted.length > 0) return undefined;
    }
  }

  async get(id: string): Promise<Task> {
    const record = await this.redis.hget(this.keyOf('task', id), 'record');
    if (record === null) throw new SwarmError('missing', { message: `Redis has no record of task ${id}` });
    const task: Task = JSON.parse(record);
    if (task.format === taskFormat) return task;
    throw new SwarmError('missing', { message: `Task ${id} was stored by a newer swarm`, hint: 'Upgrade swarm' });
  }

  getAll(ids: string[]): Promise<Task[]> {
    return Promise.all(ids.map((id) => this.get(id)));
  }

  async text(id: string): Promise<string> {
    return (await this.redis.hget(this.keyOf('task', id), 'text')) ?? '';
  }

  async detail(id: string, attempt: number): Promise<AttemptDetail | undefined> {
    const detail = await this.redis.hget(this.keyOf('task', id), `detail:${attempt}`);
    return detail === null ? undefined : JSON.parse(detail);
  }

  async lastSubmittedAs(fingerprint: string): Promise<Task | undefined> {
    const id = await this.redis.hget(this.keyOf('files'), fingerprint);
    return id === null ? undefined : this.get(id);
  }

  async latestRun(): Promise<{ run: string | null; ids: string[] }> {
    const run = await this.redis.get(this.keyOf('latest-run'));
    return { run, ids: run === null ? [] : await this.idsInRun(run) };
  }

  idsInRun(run: string): Promise<string[]> {
    return this.redis.lrange(this.keyOf('run', run), 0, -1);
  }

  async idsIn(index: TaskIndex): Promise<string[]> {
    return (await this.redis.smembers(this.keyOf(index))).sort();
  }

  async tasksIn(index: TaskIndex): Promise<Task[]> {
    return this.getAll(await this.idsIn(index));
  }

  count(index: TaskIndex): Promise<number> {
    return this.redis.scard(this.keyOf(index));
  }

  /** Of the tasks that changed, or that retention looked at, between two times. */
  idsBetween(index: 'updated' | 'retained', from: number, to: number, most = -1): Promise<string[]> {
    return this.redis.zrangebyscore(this.keyOf(index), from, to, 'LIMIT', 0, most);
  }

  async has(id: string): Promise<boolean> {
    return (await this.redis.exists(this.keyOf('task', id))) === 1;
  }

  async dependentsOf(id: string): Promise<Task[]> {
    return this.getAll(await this.redis.smembers(this.keyOf('needed-by', id)));
  }

  latestNamed(name: string): Promise<string | null> {
    return this.redis.hget(this.keyOf('names'), name.normalize('NFC'));
  }

  /** Has a name find an earlier task again, unless a third has been given it since. */
  async handBackName(from: Task, to: Task): Promise<void> {
    const [names, name] = [this.keyOf('names'), from.name.normalize('NFC')];
    await guardedWrite(this.redis, [[names, name, from.id]], [['HSET', names, name, to.id]]);
  }

  /** From each name to its latest task, or from each lock to the task that has it. */
  async taskIdsBy(table: 'names' | 'locks'): Promise<Map<string, string>> {
    return new Map(Object.entries(await this.redis.hgetall(this.keyOf(table))));
  }

  /** The commit that a clone last made the task's `branch` at, and the last `work` of another clone that it received. */
  async cloneNotes(id: string, clone: string): Promise<{ branch?: string | null; work?: string | null }> {
    const [branch, work] = await this.redis.hmget(this.keyOf('task', id), `branch:${clone}`, `work:${clone}`);
    return { branch, work };
  }

  async noteForClone(id: string, clone: string, note: 'branch' | 'work', commit: string): Promise<void> {
    await this.redis.hset(this.keyOf('task', id), `${note}:${clone}`, commit);
  }

  async postponeRetention(id: string): Promise<void> {
    await this.redis.zadd(this.keyOf('retained'), 'XX', Date.now(), id);
  }

  allIds(): Promise<string[]> {
    return this.redis.zrangebylex(this.keyOf('ids'), '-', '+');
  }

  async isUnpublished(id: string): Promise<boolean> {
    return (await this.redis.sismember(this.keyOf('unpublished'), id)) === 1;
  }

  async markPublished({ id, revision }: Task): Promise<void> {
    const guard: Guard = [this.keyOf('task', id), 'revision', String(revision)];
    await guardedWrite(this.redis, [guard], [['SREM', this.keyOf('unpublished'), id]]);
  }
}

/** The writes that store a task's record, and keep every index in step with it. */
function recordWrites(keyOf: KeyOf, task: Task, before?: Task): Write[] {
  const { id } = task;
  const now = String(Date.parse(task.updatedAt));
  const membership = (set: string, belongs: (task: Task) => boolean, member = id): Write[] =>
    belongs(task) === (before !== undefined && belongs(before)) ? [] : [[belongs(task) ? 'SADD' : 'SREM', set, member]];
  const neededBy = (verb: 'SADD' | 'SREM', record?: Task): Write[] =>
    (record?.needs ?? []).map((need) => [verb, keyOf('needed-by', need), id]);
  const isOpen = (record: Task): boolean => !isSettled(record);
  const unpublished: Write[] =
    isSettled(task) || (before && isSettled(before))
      ? [[isSettled(task) ? 'SADD' : 'SREM', keyOf('unpublished'), id]]
      : [];
  const settling: Write[] =
    isSettled(task) && before && isOpen(before)
      ? [['HSET', keyOf('unended-runs'), task.run, `${id}-${task.revision}`]]
      : [];
  return [
    ['HSET', keyOf('task', id), 'record', JSON.stringify(task), 'revision', String(task.revision)],
    ...membership(keyOf('unsettled'), isOpen),
    ...membership(unsettledEverywhere, isOpen, keyOf('task', id)),
    ...membership(keyOf('open', task.run), isOpen),
    ...membership(keyOf('running'), ({ state }) => state.kind === 'running'),
    ...membership(keyOf('asking'), (record) => questionsOf(record).length > 0),
    ...membership(keyOf('parked'), (record) => waitOf(record) !== undefined),
    ...(task.needs === before?.needs ? [] : [...neededBy('SREM', before), ...neededBy('SADD', task)]),
    ...(task.state === before?.state ? [] : unpublished),
    ...settling,
    ...(before ? locksHeld(before) : []).map((name): Write => ['HDEL', keyOf('locks'), name]),
    ...locksHeld(task).map((name): Write => ['HSET', keyOf('locks'), name, id]),
    isSettled(task) && !task.cleaned ? ['ZADD', keyOf('retained'), now, id] : ['ZREM', keyOf('retained'), id],
    ['ZADD', keyOf('updated'), now, id],
    ['PUBLISH', keyOf('changes'), `${task.state.kind} ${id}`],
  ];
}

function locksHeld({ state, settings }: Task): string[] {
  return state.kind === 'running' ? settings.locks : [];
}
