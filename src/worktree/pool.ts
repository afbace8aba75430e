import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Repository } from '../git/repository.js';
import { showLife } from '../process/life-sign.js';
import { lifeSignOf, makeWorktreesFolder, worktreePath } from './places.js';
import { SharedInstalls } from './shared-installs.js';
import { Slot } from './slot.js';

const idleMs = 10 * 60_000;
const longestWaitMs = 2000;

/** The sole use of one slot, until it is given back. */
export interface Lease {
  slot: Slot;
  /** Gives the slot back, so that its files may be thrown away. Only the first call of this or `abandon` counts. */
  release(): Promise<void>;
  /** Leaves the files on disk, since they hold work that could not be saved. */
  abandon(): Promise<void>;
  /** Whether the folder of all worktrees has been deleted since, as with the whole of `SWARM_HOME`. */
  isWiped(): boolean;
}

interface Pool {
  /** Begins the name of each of its worktrees. */
  owner: string;
  newSlot(): Slot;
  installs: SharedInstalls;
  users: number;
  idle: Map<Slot, NodeJS.Timeout>;
  /** Those who wait for a slot to be given back, in order. */
  waiting: Set<(slot: Slot) => void>;
  /** How long the last new slot's checkout took. */
  checkoutMs: number;
  removals: Promise<unknown>;
  life?: Promise<() => void>;
}

const pools = new Map<string, Pool>();

/** Takes an idle slot, or else the next that is given back, or else a new one. */
export async function leaseSlot(repo: Repository, commit?: string): Promise<Lease> {
  const pool = await joinPool(repo);
  const slot = takeIdle(pool, commit) ?? (await nextGivenBack(pool)) ?? pool.newSlot();
  let ended: Promise<void> | undefined;
  const end = (reusable: boolean) => (): Promise<void> => {
    if (ended === undefined && reusable) giveBack(pool, slot);
    ended ??= leavePool(repo, pool);
    return ended;
  };
  const { life } = pool;
  const isWiped = (): boolean => pool.life !== life || !existsSync(lifeSignOf(repo, pool.owner));
  return { slot, release: end(true), abandon: end(false), isWiped };
}

/** One that is at `commit` already is preferred, since it needs no new set-up. */
function takeIdle(pool: Pool, commit?: string): Slot | undefined {
  const idle = [...pool.idle.keys()];
  const slot = idle.findLast((each) => each.commit === commit) ?? idle.at(-1);
  if (slot === undefined) return undefined;
  clearTimeout(pool.idle.get(slot));
  pool.idle.delete(slot);
  return slot;
}

/** Waits for as long as a new slot would take to fill and to remove. So a short peak makes none, and a long one loses little. */
function nextGivenBack({ waiting, checkoutMs, installs }: Pool): Promise<Slot | undefined> {
  return new Promise((resolve) => {
    const take = (slot?: Slot): void => {
      clearTimeout(timer);
      waiting.delete(take);
      resolve(slot);
    };
    const timer = setTimeout(take, Math.min(2 * (checkoutMs + installs.copyMs), longestWaitMs));
    waiting.add(take);
  });
}

function giveBack(pool: Pool, slot: Slot): void {
  const [take] = pool.waiting;
  if (take) take(slot);
  else pool.idle.set(slot, setTimeout(() => discard(pool, slot), idleMs).unref());
}

/** Keeps this process's worktrees for reuse until the returned function is called. The last user removes them. */
export async function keepSlots(repo: Repository): Promise<() => Promise<void>> {
  const pool = await joinPool(repo);
  return () => leavePool(repo, pool);
}

export async function withKeptSlots<T>(repo: Repository, work: () => Promise<T>): Promise<T> {
  const letGo = await keepSlots(repo);
  return work().finally(letGo);
}

async function joinPool(repo: Repository): Promise<Pool> {
  const pool = pools.get(repo.clone) ?? newPool(repo);
  pools.set(repo.clone, pool);
  pool.users++;
  await keepLifeSign(repo, pool).catch((error: unknown) => {
    pools.delete(repo.clone);
    throw error;
  });
  return pool;
}

function newPool(repo: Repository): Pool {
  const owner = randomBytes(4).toString('hex');
  let made = 0;
  const noteCheckout = (checkoutMs: number): void => void Object.assign(pool, { checkoutMs });
  const newSlot = (): Slot => new Slot(repo, worktreePath(repo, owner, ++made), pool.installs, noteCheckout);
  const pool: Pool = {
    owner,
    newSlot,
    installs: new SharedInstalls(repo, newSlot),
    users: 0,
    idle: new Map(),
    waiting: new Set(),
    checkoutMs: 0,
    removals: Promise.resolve(),
  };
  return pool;
}

/** Makes the life sign, and again if it was deleted, or other processes would take the next worktrees for a dead worker's. */
async function keepLifeSign(repo: Repository, pool: Pool): Promise<void> {
  const [{ life }, file] = [pool, lifeSignOf(repo, pool.owner)];
  const endLife = life && (await life);
  if (pool.life === life && !existsSync(file)) {
    endLife?.();
    void pool.installs.removeAll();
    pool.life = makeWorktreesFolder(repo).then(() => showLife(file));
  }
  await pool.life;
}

async function leavePool(repo: Repository, pool: Pool): Promise<void> {
  if (--pool.users > 0) return;
  pools.delete(repo.clone);
  for (const slot of pool.idle.keys()) discard(pool, slot);
  await Promise.all([pool.removals, pool.installs.removeAll()]);
  (await pool.life)?.();
}

function discard(pool: Pool, slot: Slot): void {
  clearTimeout(pool.idle.get(slot));
  pool.idle.delete(slot);
  // One that cannot be removed now is found again as abandoned, once this process has ended.
  pool.removals = Promise.allSettled([pool.removals, slot.remove()]);
}
