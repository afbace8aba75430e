import { EventEmitter } from 'node:events';
import type { TaskState } from '../task/task.js';
import type { Connection } from './connection.js';
import type { TaskStore } from './task-store.js';

const pollMs = 1000;

export interface Changes {
  /** The listener gets the id and state of each task that changes, and neither once a second, since a message can be missed. */
  listen(listener: (id?: string, state?: TaskState['kind']) => void): () => void;
  close(): void;
}

export async function watchChanges(connection: Connection, { keyOf }: TaskStore): Promise<Changes> {
  const events = new EventEmitter().setMaxListeners(0);
  const subscriber = connection.another();
  subscriber.on('message', (_channel, message) => {
    const [, state, id] = /^(\w+) (.+)$/.exec(message) ?? [];
    events.emit('change', id, state);
  });
  await subscriber.subscribe(keyOf('changes'));
  const poll = setInterval(() => events.emit('change'), pollMs);
  return {
    listen: (listener) => {
      events.on('change', listener);
      return () => events.off('change', listener);
    },
    close: () => {
      clearInterval(poll);
      subscriber.disconnect();
    },
  };
}

/** Calls `isDone` now and after every change, until it says yes or the signal aborts. */
export async function until(
  changes: Changes,
  isDone: (changed: Set<string> | 'any') => Promise<boolean>,
  signal?: AbortSignal,
): Promise<void> {
  let pending: Set<string> | 'any' = 'any';
  let wake = (): void => {};
  const stopListening = changes.listen((id) => {
    pending = id === undefined || pending === 'any' ? 'any' : pending.add(id);
    wake();
  });
  let giveUp = (): void => {};
  const aborted = new Promise<true>((resolve) => {
    giveUp = () => resolve(true);
  });
  signal?.addEventListener('abort', giveUp);
  const loop = async (): Promise<void> => {
    while (!signal?.aborted) {
      const changed = pending;
      pending = new Set();
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      if (await isDone(changed)) return;
      await woken;
    }
  };
  try {
    // A race, because `isDone` waits for as long as Redis is down.
    await Promise.race([loop(), aborted]);
  } finally {
    signal?.removeEventListener('abort', giveUp);
    stopListening();
  }
}
