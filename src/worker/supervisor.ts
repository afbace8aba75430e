import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { entryPoint } from '../config/package.js';
import type { Orders } from './background.js';

/** More than the lost workers that end one task, so that a task which kills its worker does not end the night. */
const mostDeaths = 8;
const stopSignals = ['SIGHUP', 'SIGINT', 'SIGTERM'] as const;
/** It ran out of work, or was told to stop. */
const orderlyEnds: unknown[] = [0, 129, 130, 143, ...stopSignals];

/**
 * Runs the background worker, and starts it again when it dies. If it keeps dying with no task completed in between,
 * a last process settles the queue. Gives the exit code. This process stays small, so that it outlives a lack of memory.
 */
export async function superviseWorker({ stopFile, ...orders }: Orders & { stopFile: string }): Promise<number> {
  const lastStop = (): number | undefined => statSync(stopFile, { throwIfNoEntry: false })?.mtimeMs;
  const earlierStop = lastStop();
  let [deaths, wasUp, signalled] = [0, false, false];
  let worker: ChildProcess | undefined;
  const isStopped = (): boolean => signalled || (lastStop() ?? earlierStop) !== earlierStop;
  for (const signal of stopSignals) {
    process.on(signal, () => {
      // At a shutdown the worker gets the signal too, and would take a second TERM as an order to exit at once.
      signalled = true;
      worker?.kill('SIGHUP');
    });
  }
  const hear = (news: unknown): void => {
    if (news === 'progress') deaths = 0;
    if (news !== 'ready') return;
    wasUp = true;
    if (process.connected) process.send?.(news, () => {});
    // `swarm stop` found no worker to ask while this one was starting.
    if (isStopped()) worker?.kill('SIGHUP');
  };

  for (;;) {
    worker = start(orders).on('message', hear);
    const [code, signal] = await once(worker, 'exit').catch(() => [1]);
    if (!wasUp || orderlyEnds.includes(signal ?? code)) return code ?? 1;
    const how = signal ? `was killed by ${signal}` : `exited with ${code}`;
    console.error(`${new Date().toISOString()} The worker ${how}`);
    await sleep(500 * deaths++);
    if (isStopped()) return 0;
    if (deaths < mostDeaths) continue;
    await once(
      start({ ...orders, giveUpBecause: `the background worker died ${deaths} times, and last ${how}` }),
      'exit',
    );
    return 1;
  }
}

function start(orders: Orders): ChildProcess {
  // In a group of its own, so that killing the worker's group spares this process.
  return spawn(process.execPath, [entryPoint('worker'), JSON.stringify(orders)], {
    detached: true,
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
}
