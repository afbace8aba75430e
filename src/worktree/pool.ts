import { randomBytes } from 'node:crypto';
import type { Repository } from '../git/repository.js';
import { showLife } from '../process/life-sign.js';
import { lifeSignOf, makeWorktreesFolder, worktreePath } from './places.js';
import { Slot } from './slot.js';

const idleMs = 60_000;

/** The sole use of one slot, until it is given back. */
export interface Lease {
  slot: Slot;
  /** Its files may be thrown away from here on. Only the first call of this or `abandon` counts. */
  release(): Promise<void>;
  /** Leaves the files on disk, since they hold work that could not be saved. */
  abandon(): Promise<void>;
}

interface Pool {
  /** Begins the name of each of its worktrees. */
  owner: string;
  made: number;
  users: number;
  idle: Map<Slot, NodeJS.Timeout>;
  removals: Promise<unknown>;
  life: Promise<() => void>;
}

const pools = new Map<string, Pool>();

export async function leaseSlot(repo: Repository): Promise<Lease> {
  const pool = await join(repo);
  const slot = [...pool.idle.keys()].at(-1) ?? new Slot(repo, worktreePath(repo, pool.owner, ++pool.made));
  clearTimeout(pool.idle.get(slot));
  pool.idle.delete(slot);
  let ended: Promise<void> | undefined;
  const end = (reusable: boolean) => (): Promise<void> => {
    if (ended === undefined && reusable) pool.idle.set(slot, setTimeout(() => discard(pool, slot), idleMs).unref());
    ended ??= leave(repo, pool);
    return ended;
  };
  return { slot, release: end(true), abandon: end(false) };
}

/** A new slot that nobody else gets, before or after. */
export async function withOwnSlot<T>(repo: Repository, work: (slot: Slot) => Promise<T>): Promise<T> {
  const pool = await join(repo);
  const slot = new Slot(repo, worktreePath(repo, pool.owner, ++pool.made));
  try {
    return await work(slot);
  } finally {
    discard(pool, slot);
    await leave(repo, pool);
  }
}

/** Keeps this process's worktrees for reuse until the returned function is called. The last user removes them. */
export async function keepSlots(repo: Repository): Promise<() => Promise<void>> {
  const pool = await join(repo);
  return () => leave(repo, pool);
}

export async function withKeptSlots<T>(repo: Repository, work: () => Promise<T>): Promise<T> {
  const letGo = await keepSlots(repo);
  return work().finally(letGo);
}

async function join(repo: Repository): Promise<Pool> {
  const pool = pools.get(repo.clone) ?? newPool(repo);
  pools.set(repo.clone, pool);
  pool.users++;
  await pool.life.catch((error: unknown) => {
    pools.delete(repo.clone);
    throw error;
  });
  return pool;
}

function newPool(repo: Repository): Pool {
  const owner = randomBytes(4).toString('hex');
  const life = makeWorktreesFolder(repo).then(() => showLife(lifeSignOf(repo, owner)));
  return { owner, made: 0, users: 0, idle: new Map(), removals: Promise.resolve(), life };
}

async function leave(repo: Repository, pool: Pool): Promise<void> {
  if (--pool.users > 0) return;
  pools.delete(repo.clone);
  for (const slot of pool.idle.keys()) discard(pool, slot);
  await pool.removals;
  (await pool.life)();
}

function discard(pool: Pool, slot: Slot): void {
  clearTimeout(pool.idle.get(slot));
  pool.idle.delete(slot);
  // One that cannot be removed now is found again as abandoned, once this process has ended.
  pool.removals = Promise.allSettled([pool.removals, slot.remove()]);
}
