import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { runScript } from './launch.js';

/**
 * A number that all descendants of a command inherit, so that they can be found after they have left its
 * process group or lost their parent.
 */
export type Mark = number;

export function newMark(): Mark {
  return randomInt(2 ** 40, 2 ** 42);
}

/**
 * Linux ignores the resident-size limit, yet every child inherits it and `/proc` shows it. Unlike a variable,
 * it survives `env -i`. Other systems get a variable.
 */
export function markCommand(mark: Mark, command: string[]): string[] {
  const label = process.platform === 'linux' ? 'ulimit -S -m "$0"' : 'export SWARM_PROCESS_MARK="$0"';
  return ['/bin/sh', '-c', `${label}; exec "$@"`, String(mark), ...command];
}

export async function findMarked(mark: Mark): Promise<number[]> {
  if (process.platform === 'linux') {
    const limit = new RegExp(`^Max resident set +${mark * 1024} `, 'm');
    return readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && limit.test(readProc(pid, 'limits')))
      .filter((pid) => /^State:\s+[^ZX\s]/m.test(readProc(pid, 'status')))
      .map(Number);
  }
  const lines = (await runScript('/bin/ps -axEww -o pid=,command=')).split('\n');
  return lines.filter((line) => line.includes(`SWARM_PROCESS_MARK=${mark}`)).map((line) => Number.parseInt(line, 10));
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // It ended after the listing.
  }
}

const graceMs = 2000;
const giveUpMs = 10_000;

/** Ends every process that carries the mark, and the process group if one is given: TERM, a grace, then KILL. */
export async function stopProcesses(mark: Mark, group?: number): Promise<void> {
  const started = performance.now();
  const asked = new Set<number>();
  if (group !== undefined) sendSignal(-group, 'SIGTERM');
  for (let pids = await findMarked(mark); pids.length > 0; pids = await findMarked(mark)) {
    const elapsed = performance.now() - started;
    if (elapsed > giveUpMs) break; // Stuck in the kernel, or run by another user through sudo.
    for (const pid of pids) {
      if (elapsed > graceMs) sendSignal(pid, 'SIGKILL');
      else if (!asked.has(pid)) sendSignal(pid, 'SIGTERM');
      asked.add(pid);
    }
    await sleep(25);
  }
  if (group !== undefined) sendSignal(-group, 'SIGKILL');
}

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // Already gone.
  }
}
