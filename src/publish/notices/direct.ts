import { setTimeout as sleep } from 'node:timers/promises';
import { describeRefusal, reachableDestinations } from './destinations.js';
import type { Notice } from './notice.js';
import { request } from './post.js';

const heartbeatDeadlineMs = 2000;
const pauseMs = 1000;

type OnProblem = (message: string) => void;

/** For when there is no Redis to queue a notice on. */
export async function sendNow(notice: Notice, withinMs: number, onProblem?: OnProblem): Promise<void> {
  const sendings = reachableDestinations().map(async (destination) => {
    const problem = await persist(destination.url, destination.payload(notice), withinMs);
    if (problem) onProblem?.(describeRefusal(destination, problem));
  });
  await Promise.all(sendings);
}

/** Not queued: a late ping would tell the monitor that all was well at the wrong time. */
export async function pingHeartbeat(url: string | undefined, onProblem: OnProblem): Promise<void> {
  const problem = url && (await persist(url, undefined, heartbeatDeadlineMs));
  if (problem) onProblem(`The heartbeat was not taken (${problem}). Check heartbeat_url`);
}

/** Tries for as long as the time allows. Gives the last problem, if it never got through. */
async function persist(url: string, payload: object | undefined, withinMs: number): Promise<string | undefined> {
  const [signal, deadline] = [AbortSignal.timeout(withinMs), performance.now() + withinMs];
  for (;;) {
    const delivery = await request(url, payload, signal);
    if (delivery.kind === 'sent') return undefined;
    const waitMs = delivery.retryAfterMs ?? pauseMs;
    if (delivery.permanent || performance.now() + waitMs >= deadline) return delivery.problem;
    await sleep(waitMs);
  }
}
