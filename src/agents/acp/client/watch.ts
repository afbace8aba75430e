import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { totalUsage, type Usage } from '../../../task/usage.js';
import { maybe, parseJson, tokenCount } from '../../transcript/rules.js';
import type { Refusal } from './causes.js';
import type { Plan } from './plan.js';

const mostTries = 5;
const longestPauseMs = 60_000;
const requestTimeoutMs = 10_000;

type Stuck = Refusal & { isHopeless: boolean };

/** What an agent leaves out of the protocol. Neither built-in one tells its usage there before the turn ends. */
export interface Watch {
  args: string[];
  usage(): Promise<Usage | undefined>;
  /** The refusal that the agent is waiting out, and whether that has gone on for long enough. `session` is empty until one opens. */
  stuck(session: string): Promise<Stuck | undefined>;
  /** The HTTP status behind a failed turn. */
  status?(session: string): Promise<number | undefined>;
}

export async function openWatch(watch: Plan['watch']): Promise<Watch | undefined> {
  if (watch?.agent === 'gemini')
    return { args: [], usage: () => geminiUsage(watch.folder), stuck: (session) => geminiStuck(watch.folder, session) };
  return watch && watchOpenCode();
}

const geminiReply = z.object({
  id: z.string(),
  tokens: z.object({ input: tokenCount, cached: tokenCount, output: tokenCount, thoughts: tokenCount }),
});

/** Its record repeats a reply each time that it adds to it. */
async function geminiUsage(folder: string): Promise<Usage | undefined> {
  const files = (await readdir(folder, { recursive: true })).filter((path) => /\/chats\/.*\.jsonl$/.test(path));
  const texts = await Promise.all(files.map((path) => readFile(join(folder, path), 'utf8')));
  const replies = texts
    .flatMap((text) => text.split('\n'))
    .flatMap((line) => geminiReply.safeParse(parseJson(line)).data ?? []);
  return totalUsage(
    [...new Map(replies.map(({ id, tokens }) => [id, tokens])).values()].map(({ input, cached, output, thoughts }) => ({
      inputTokens: input,
      cachedTokens: cached,
      outputTokens: output + thoughts,
    })),
  );
}

/** If it cannot renew a Google login, even for want of a network, it waits on stdin for a person to log in again. */
async function geminiStuck(folder: string, session: string): Promise<Stuck | undefined> {
  const log = session ? '' : await readFile(join(folder, 'debug.log'), 'utf8');
  const message = /Cached credentials are not valid:.*/.exec(log)?.[0];
  return message ? { message, otherwise: 'outage', isHopeless: true } : undefined;
}

const cache = z.object({ read: tokenCount, write: tokenCount });
const sessions = z.array(
  z.object({
    cost: tokenCount,
    tokens: z.object({ input: tokenCount, output: tokenCount, reasoning: tokenCount, cache }),
  }),
);
const retries = z.record(z.string(), maybe(z.object({ attempt: z.number(), message: z.string(), next: z.number() })));
const failed = z.array(
  z.object({ info: z.object({ error: z.object({ data: z.object({ statusCode: z.number() }) }) }) }),
);

/** In the protocol it gives only its last request's usage, no status with an error, and no sign that it is trying again. */
async function watchOpenCode(): Promise<Watch> {
  const port = await freePort();
  const auth = `opencode:${process.env.OPENCODE_SERVER_PASSWORD}`;
  const ask = async (path: string): Promise<unknown> => {
    const request = get({ host: '127.0.0.1', port, path, auth, signal: AbortSignal.timeout(requestTimeoutMs) });
    const [response] = await once(
      request.on('error', () => {}),
      'response',
    );
    return json(response);
  };
  return {
    args: ['--port', `${port}`],
    usage: async () =>
      totalUsage(
        sessions.parse(await ask('/session')).map(({ cost, tokens: { input, output, reasoning, cache } }) => ({
          inputTokens: input + cache.read + cache.write,
          cachedTokens: cache.read,
          outputTokens: output + reasoning,
          // A model whose price it does not know costs 0.
          costUsd: cost || undefined,
        })),
      ),
    async stuck(session) {
      const retry = session ? retries.parse(await ask('/session/status'))[session] : undefined;
      if (retry === undefined) return undefined;
      const isLong = retry.next - Date.now() > longestPauseMs;
      const ending = isLong
        ? ({ otherwise: 'usage', resetsAt: retry.next } as const)
        : ({ otherwise: 'outage' } as const);
      return { message: retry.message, ...ending, isHopeless: isLong || retry.attempt >= mostTries };
    },
    status: async (session) =>
      failed.parse(await ask(`/session/${session}/message?limit=1`))[0]?.info.error.data.statusCode,
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
