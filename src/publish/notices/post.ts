import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../error/swarm-error.js';
import { type HttpReply, sendRequest } from '../../process/http.js';
import { describeRefusal, reachableDestinations } from './destinations.js';
import type { Notice } from './notice.js';

const longestWaitMs = 60 * 60_000;
const heartbeatDeadlineMs = 2000;
const pauseMs = 1000;

/** No `problem` ever holds the URL, which is a secret. */
type Delivery = { kind: 'sent' } | { kind: 'failed'; problem: string; permanent: boolean; retryAfterMs?: number };

/** Posts JSON, or with no payload makes a GET. It never throws, and follows no redirect. */
export async function request(address: string, payload: object | undefined, signal: AbortSignal): Promise<Delivery> {
  if (!URL.canParse(address) || !/^https?:/i.test(address)) {
    return { kind: 'failed', problem: 'it is not an http or https URL', permanent: true };
  }
  try {
    const { url, login } = splitLogin(address);
    const headers = { ...login, ...(payload && { 'content-type': 'application/json' }) };
    const method = payload ? 'POST' : 'GET';
    return deliveryOf(await sendRequest(url, { method, headers, body: JSON.stringify(payload), signal }));
  } catch (error) {
    return { kind: 'failed', problem: messageOf(error), permanent: false };
  }
}

/** `fetch` refuses a URL with a login in it. */
function splitLogin(address: string): { url: URL; login?: { authorization: string } } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url };
  const pair = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
  return { url: Object.assign(url, { username: '', password: '' }), login: { authorization: `Basic ${pair}` } };
}

function deliveryOf({ ok, status, headers, text: body }: HttpReply): Delivery {
  if (ok) return { kind: 'sent' };
  // Slack names a cause in a few words, such as `channel_is_archived`. Any other answer might echo the URL.
  return {
    kind: 'failed',
    problem: `HTTP ${status}${/^[a-z]{1,12}(?:_[a-z]{1,12}){1,7}$/.test(body) ? ` ${body}` : ''}`,
    permanent: status < 500 && status !== 408 && status !== 429,
    retryAfterMs: retryAfter(headers.get('retry-after') ?? ''),
  };
}

/** Seconds, or a date. */
function retryAfter(header: string): number | undefined {
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? Math.min(Math.ceil(ms), longestWaitMs) : undefined;
}

type OnProblem = (message: string) => void;

/** For when there is no Redis to queue a notice on. */
export async function sendNow(notice: Notice, withinMs: number, onProblem?: OnProblem): Promise<void> {
  const sendings = reachableDestinations().map(async (destination) => {
    const problem = await requestUntilSent(destination.url, destination.payload(notice), withinMs);
    if (problem) onProblem?.(describeRefusal(destination, problem));
  });
  await Promise.all(sendings);
}

/** Not queued: a late ping would tell the monitor that all was well at the wrong time. */
export async function pingHeartbeat(url: string | undefined, onProblem: OnProblem): Promise<void> {
  const problem = url && (await requestUntilSent(url, undefined, heartbeatDeadlineMs));
  if (problem) onProblem(`The heartbeat was not taken (${problem}). Check heartbeat_url`);
}

/** Tries for as long as the time allows. Gives the last problem, if it never got through. */
async function requestUntilSent(
  url: string,
  payload: object | undefined,
  withinMs: number,
): Promise<string | undefined> {
  const [signal, deadline] = [AbortSignal.timeout(withinMs), performance.now() + withinMs];
  for (;;) {
    const delivery = await request(url, payload, signal);
    if (delivery.kind === 'sent') return undefined;
    const waitMs = delivery.retryAfterMs ?? pauseMs;
    if (delivery.permanent || performance.now() + waitMs >= deadline) return delivery.problem;
    await sleep(waitMs);
  }
}
