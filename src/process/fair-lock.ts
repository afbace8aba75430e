import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { swarmHome } from '../config/home.js';
import { withLock } from './lock.js';

const pollMs = 50;
/** Counted in polls, so that the time for which the machine slept does not make a live holder look dead. */
const mostSilentPolls = 240;

const waited = new WeakMap<AbortSignal, number>();
let waiters = 0;

export interface FairLock {
  /** All swarm processes with one `SWARM_HOME` share the lock of this name. */
  name: string;
  /** A word. Callers in a row that give the same one hold the lock together. Without one, it is held alone. */
  group?: string;
  signal: AbortSignal;
}

/**
 * Runs `work` once all who came earlier are done, or are of its group. Nobody overtakes, so nobody starves. A process
 * that is killed or frozen loses its places after 12 seconds. An abort ends the wait.
 */
export async function withFairLock<T>(
  { name, group = randomUUID(), signal }: FairLock,
  work: () => Promise<T>,
): Promise<T> {
  const folder = join(swarmHome(), 'turns', name);
  const { ticket, earlier } = await withLock(folder, async () => drawTicket(folder, group), signal);
  const heartbeat = setInterval(() => utimes(ticket, new Date(), new Date(), () => {}), 1000).unref();
  try {
    const others = earlier.filter((file) => file.split('.')[1] !== group);
    if (others.length > 0) await noteWait(signal, Promise.all(others.map((it) => untilGone(join(folder, it), signal))));
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(ticket, { force: true });
  }
}

/** Whether anything in this process is waiting for its turn. */
export function isAnyoneWaiting(): boolean {
  return waiters > 0;
}

/** How long the callers that gave this signal have waited, in all. */
export function waitedMs(signal: AbortSignal): number {
  return waited.get(signal) ?? 0;
}

async function noteWait(signal: AbortSignal, wait: Promise<unknown>): Promise<void> {
  const began = performance.now();
  waiters++;
  await wait.finally(() => {
    waiters--;
    waited.set(signal, waitedMs(signal) + performance.now() - began);
  });
}

/** A ticket is a file. The tickets that are there already are the ones to wait for, so no counter is needed. */
function drawTicket(folder: string, group: string): { ticket: string; earlier: string[] } {
  mkdirSync(folder, { recursive: true });
  const earlier = readdirSync(folder);
  const ticket = join(folder, `${randomUUID()}.${group}`);
  writeFileSync(ticket, '');
  return { ticket, earlier };
}

async function untilGone(ticket: string, signal: AbortSignal): Promise<void> {
  let last: number | undefined;
  for (let silent = 0; silent < mostSilentPolls; silent++) {
    signal.throwIfAborted();
    const beat = statSync(ticket, { throwIfNoEntry: false })?.mtimeMs;
    if (beat === undefined) return;
    if (beat !== last) [last, silent] = [beat, 0];
    await sleep(pollMs);
  }
  rmSync(ticket, { force: true });
}
