import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../store/connection.js';
import type { TaskStore } from '../../store/task-store.js';
import { reachableDestinations } from './destinations.js';

const patienceMs = 10_000;

/** Like a worker, a notifier is alive while it is subscribed. Gives the function that withdraws it. */
export async function announceNotifier(
  connection: Connection,
  store: TaskStore,
  onStop: () => void,
): Promise<() => Promise<void>> {
  const subscriber = connection.another().on('message', onStop).on('end', onStop);
  const served = reachableDestinations().map(({ name }) => channelOf(store, name));
  await subscriber.subscribe(channelOf(store), ...served);
  return async () => {
    await subscriber
      .off('end', onStop)
      .unsubscribe()
      .finally(() => subscriber.disconnect());
  };
}

/** Whether a notifier is alive, and for each of these destinations one that can send to it. */
export async function hasNotifier(store: TaskStore, destinations: string[] = []): Promise<boolean> {
  const channels = [channelOf(store), ...destinations.map((name) => channelOf(store, name))];
  return !(await store.redis.pubsub('NUMSUB', ...channels)).includes(0);
}

/** What they have not sent stays queued. */
export async function stopNotifiers(store: TaskStore): Promise<void> {
  await store.redis.publish(channelOf(store), 'stop');
  for (let waited = 0; waited < patienceMs && (await hasNotifier(store)); waited += 25) await sleep(25);
}

function channelOf({ keys }: TaskStore, destination = 'any'): string {
  return `${keys.prefix}:notifier:${destination}`;
}
