import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { SwarmError } from '../error/swarm-error.js';
import type { AttemptDetail } from '../task/attempt.js';
import { decidingNumber, isSettled, questionsOf, type Task, taskFormat, waitOf } from '../task/task.js';
import type { Transition } from '../task/transitions.js';
import { type KeyName, type KeyOf, type TaskIndex, unsettledEverywhere } from './keys.js';

export interface Submission {
  task: Task;
  text: string;
  fingerprint: string;
  /** The task that this file was last submitted as, when the decision to queue it was made. */
  earlier?: string;
  /** Further fingerprints that it is stored under. */
  also?: Pick<Submission, 'fingerprint' | 'earlier'>[];
}

export type Write = [command: string, ...args: string[]];
/** A hash field and the value that it must still have. Empty means absent. */
type Guard = [key: string, field: string, value: string];

// ioredis sends a command again if a reconnect lost its reply. The receipt, KEYS[1], keeps it from counting twice.
const guardedWrite = `
for _, guard in ipairs(cjson.decode(ARGV[1])) do
  if (redis.call('HGET', guard[1], guard[2]) or '') ~= guard[3] then return redis.call('EXISTS', KEYS[1]) end
end
if not redis.call('SET', KEYS[1], '', 'EX', 600, 'NX') then return 1 end
local at = 2
while at <= #ARGV do
  redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return 1`;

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

  /** Makes all of the writes if every guard holds, and otherwise none. */
  async write(writes: Write[], guards: Guard[] = []): Promise<boolean> {
    const flat = writes.flatMap((write) => [String(write.length), ...write]);
    const receipt = `swarm:receipt:${randomUUID()}`;
    return (await this.redis.call('EVAL', [guardedWrite, 1, receipt, JSON.stringify(guards), ...flat])) === 1;
  }

  /** As `write`, and wakes the processes that watch the project. */
  writeAndWake(writes: Write[], guards?: Guard[]): Promise<boolean> {
    return this.write([...writes, ['PUBLISH', this.keyOf('changes'), '']], guards);
  }

  /** Sets a hash's field, if it still has the value `from`. `null` means absent. */
  swap(hash: KeyName, field: string, from: string | null, to: string | null): Promise<boolean> {
    const key = this.keyOf(hash);
    return this.write([to === null ? ['HDEL', key, field] : ['HSET', key, field, to]], [[key, field, from ?? '']]);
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
    return this.write(writes, guards);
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
      if (await this.write(writes, [[key, 'revision', String(before.revision)], ...guards])) return task;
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

  /** The tasks that last changed, or that retention last looked at, between two times. */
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
    await this.swap('names', from.name.normalize('NFC'), from.id, to.id);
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
    await this.write(
      [['SREM', this.keyOf('unpublished'), id]],
      [[this.keyOf('task', id), 'revision', String(revision)]],
    );
  }
}

/** The writes that store a task's record, and keep every index in step with it. */
function recordWrites(keyOf: KeyOf, task: Task, before?: Task): Write[] {
  const { id, state } = task;
  const writes: Write[] = [
    ['HSET', keyOf('task', id), 'record', JSON.stringify(task), 'revision', String(task.revision)],
    ['PUBLISH', keyOf('changes'), `${state.kind} ${id}`],
  ];
  // No index tells an attempt's steps apart.
  if (state.kind === 'running' && before?.state.kind === 'running') return writes;

  const [was, is] = [new Set(before && setsOf(keyOf, before)), new Set(setsOf(keyOf, task))];
  const memberOf = (set: string): string => (set === unsettledEverywhere ? keyOf('task', id) : id);
  for (const set of was) if (!is.has(set)) writes.push(['SREM', set, memberOf(set)]);
  for (const set of is) if (!was.has(set)) writes.push(['SADD', set, memberOf(set)]);
  for (const name of before ? locksHeld(before) : []) writes.push(['HDEL', keyOf('locks'), name]);
  for (const name of locksHeld(task)) writes.push(['HSET', keyOf('locks'), name, id]);

  const now = String(Date.parse(task.updatedAt));
  const [wasSettled, settled] = [before !== undefined && isSettled(before), isSettled(task)];
  if (settled && !wasSettled) writes.push(['HSET', keyOf('unended-runs'), task.run, `${id}-${task.revision}`]);
  if (settled || wasSettled) {
    if (state !== before?.state) writes.push([settled ? 'SADD' : 'SREM', keyOf('unpublished'), id]);
    writes.push(settled && !task.cleaned ? ['ZADD', keyOf('retained'), now, id] : ['ZREM', keyOf('retained'), id]);
  }
  return [...writes, ['ZADD', keyOf('updated'), now, id]];
}

/** The sets that a task belongs in, by its record alone. */
function setsOf(keyOf: KeyOf, task: Task): string[] {
  const sets = task.needs.map((need) => keyOf('needed-by', need));
  if (!isSettled(task)) sets.push(keyOf('unsettled'), unsettledEverywhere, keyOf('open', task.run));
  if (task.state.kind === 'running') sets.push(keyOf('running'));
  if (questionsOf(task).length > 0) sets.push(keyOf('asking'));
  if (waitOf(task)) sets.push(keyOf('parked'));
  return sets;
}

function locksHeld({ state, settings }: Task): string[] {
  return state.kind === 'running' ? settings.locks : [];
}
