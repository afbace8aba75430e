import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { lockSync } from 'proper-lockfile';

const lines = new Map<string, LimitFunction>();

/**
 * Runs `work` while no other process, and nothing else in this one, holds the lock of that path. It waits for as
 * long as a live holder takes. An abort ends the wait, but not work that has begun.
 */
export function withLock<T>(path: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  // Callers in one process wait in line, so that only one of them polls the disk.
  const line = lines.get(path) ?? pLimit(1);
  lines.set(path, line);
  return whenFree(line, signal, async () => {
    let release: (() => void) | undefined;
    try {
      release = await acquire(path, signal);
      return await work();
    } finally {
      release?.();
      if (line.pendingCount === 0) lines.delete(path);
    }
  });
}

/** As `limit(work)`, but an abort ends the wait. It does not end work that has begun. */
export function whenFree<T>(
  limit: (begin: () => Promise<void>) => unknown,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const giveUp = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', giveUp);
    const begin = async (): Promise<T> => {
      signal?.removeEventListener('abort', giveUp);
      signal?.throwIfAborted();
      return work();
    };
    limit(() => begin().then(resolve, reject));
  });
}

async function acquire(path: string, signal?: AbortSignal): Promise<() => void> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 1.3, 40)) {
    signal?.throwIfAborted();
    try {
      // A holder that was frozen finds its lock taken. The default would crash it.
      const release = lockSync(path, { realpath: false, stale: 5000, update: 1000, onCompromised: () => {} });
      return () => letGo(release);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
    await sleep(pauseMs * (1 + Math.random()));
  }
}

function letGo(release: () => void): void {
  try {
    release();
  } catch {
    // It was taken meanwhile.
  }
}
