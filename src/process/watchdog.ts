import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { entryPoint } from '../config/package.js';
import { type AwakeTimer, awakeTimer } from './awake-timer.js';
import { type Mark, stopProcesses } from './mark.js';

/** A worker that has stood still for this long may have lost its tasks to another. */
export const longestStandstillMs = 8000;

interface Report {
  marks: Mark[];
  /** Whether the next report comes within a second, unless the reporter is frozen. */
  beating: boolean;
}

const guarded = new Set<Mark>();
let beating = 0;
let watchdog: Writable | undefined;

/** Tells the watchdog to end the marked processes if this one dies, even by SIGKILL. Returns a function that undoes that. */
export function guard(mark: Mark): () => void {
  guarded.add(mark);
  report();
  return () => {
    guarded.delete(mark);
    report();
  };
}

/** Tells the watchdog to end them also if this process is frozen. Returns a function that undoes that. */
export function guardAgainstFreeze(): () => void {
  beating++;
  const timer = setInterval(() => guarded.size > 0 && report(), 1000);
  return () => {
    beating--;
    clearInterval(timer);
  };
}

/** The watchdog's side. The pipe closes when the reporter dies. */
export async function watchOver(input: Readable): Promise<void> {
  let last: Report = { marks: [], beating: false };
  let silence: AwakeTimer | undefined;
  const stopAll = (): Promise<unknown> => Promise.all(last.marks.map((mark) => stopProcesses(mark)));
  for await (const line of createInterface({ input })) {
    last = JSON.parse(line);
    silence?.cancel();
    // Later than the worker's own limit, so that on waking it knows why its agent is gone.
    silence = last.beating && last.marks.length > 0 ? awakeTimer(longestStandstillMs + 2000, stopAll) : undefined;
  }
  silence?.cancel();
  await stopAll();
}

function report(): void {
  watchdog ??= startWatchdog();
  watchdog.write(`${JSON.stringify({ marks: [...guarded], beating: beating > 0 } satisfies Report)}\n`);
}

function startWatchdog(): Writable {
  const child = spawn(process.execPath, [entryPoint('watchdog')], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const forget = (): void => {
    if (watchdog === child.stdin) watchdog = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  (child.stdin as Socket).on('error', forget).unref();
  return child.stdin;
}
