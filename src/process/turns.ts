import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { swarmHome } from '../config/home.js';
import { withLock } from './lock.js';

const pollMs = 50;
/** Counted in polls, so that the time for which the machine slept does not make a live holder look dead. */
const mostSilentPolls = 240;

export interface Turn {
  /** The line to wait in. All swarm processes with one `SWARM_HOME` share it. */
  line: string;
  /** A word. Neighbours in the line that have the same one go together. Without one, the work goes alone. */
  group?: string;
  signal: AbortSignal;
}

/**
 * Runs `work` once all who came earlier are done, or are of its group. Nobody overtakes, so nobody starves. A process
 * that is killed or frozen loses its places after 12 seconds. An abort ends the wait.
 */
export async function inTurn<T>({ line, group = randomUUID(), signal }: Turn, work: () => Promise<T>): Promise<T> {
  const folder = join(swarmHome(), 'turns', line);
  const { ticket, earlier } = await withLock(folder, async () => drawTicket(folder, group), signal);
  const heartbeat = setInterval(() => utimes(ticket, new Date(), new Date(), () => {}), 1000).unref();
  try {
    const others = earlier.filter((name) => name.split('.')[1] !== group);
    await Promise.all(others.map((name) => untilGone(join(folder, name), signal)));
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(ticket, { force: true });
  }
}

/** Those who hold a ticket already are the ones to wait for, so a ticket needs no number. */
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
