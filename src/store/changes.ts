import { EventEmitter, once } from 'node:events';
import type { TaskState } from '../task/task.js';
import type { Connection } from './connection.js';
import type { TaskStore } from './task-store.js';

const pollMs = 1000;

export interface Changes {
  /** Tells of each task that changes. Once a second it tells of none in particular, since a message can be missed. */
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

/**
 * Calls `isDone` now and after changes, until it says yes or the signal aborts. A change that leaves a task running
 * counts only `withSteps`: most changes are of that kind, and they settle nothing.
 */
export async function until(
  changes: Changes,
  isDone: () => Promise<boolean>,
  signal?: AbortSignal,
  withSteps = false,
): Promise<void> {
  const bell = new EventEmitter();
  const stopListening = changes.listen((_id, state) => (withSteps || state !== 'running') && bell.emit('change'));
  const giveUp = (): boolean => bell.emit('abort');
  signal?.addEventListener('abort', giveUp);
  const loop = async (): Promise<void> => {
    while (!signal?.aborted) {
      const next = once(bell, 'change');
      if (await isDone()) return;
      await next;
    }
  };
  // A race, because `isDone` waits for as long as Redis is down.
  await Promise.race([once(bell, 'abort'), loop()]).finally(() => {
    signal?.removeEventListener('abort', giveUp);
    stopListening();
  });
}
