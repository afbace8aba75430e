import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { totalUsage, type Usage } from '../../../task/usage.js';
import { Json } from '../../json.js';
import type { Refusal } from './causes.js';

const mostTries = 5;
const longestPauseMs = 60_000;
const requestTimeoutMs = 10_000;

/** Where to find what an agent leaves out of the protocol. */
export type Watched = { agent: 'gemini'; folder: string } | { agent: 'opencode' };

type Stuck = Refusal & { isHopeless: boolean };

/** What an agent leaves out of the protocol. Neither built-in one tells its usage there before the turn ends. */
interface Watch {
  args: string[];
  usage(): Promise<Usage | undefined>;
  /** The refusal that the agent is waiting out, and whether that has gone on for long enough. `session` is empty until one opens. */
  stuck(session: string): Promise<Stuck | undefined>;
  /** The HTTP status behind a failed turn. */
  status?(session: string): Promise<number | undefined>;
}

export async function openWatch(watch?: Watched): Promise<Watch | undefined> {
  if (watch?.agent === 'gemini')
    return { args: [], usage: () => geminiUsage(watch.folder), stuck: (session) => geminiStuck(watch.folder, session) };
  return watch && watchOpenCode();
}

/** Its record repeats a reply each time that it adds to it. */
async function geminiUsage(folder: string): Promise<Usage | undefined> {
  const files = (await readdir(folder, { recursive: true })).filter((path) => /\/chats\/.*\.jsonl$/.test(path));
  const texts = await Promise.all(files.map((path) => readFile(join(folder, path), 'utf8')));
  const replies = new Map<string, Usage>();
  for (const reply of texts.flatMap((text) => text.split('\n')).map(Json.parse)) {
    const [id, tokens] = [reply.text('id'), reply.at('tokens')];
    const [inputTokens, cachedTokens] = [tokens.sum('input'), tokens.sum('cached')];
    if (id && tokens.value)
      replies.set(id, { inputTokens, cachedTokens, outputTokens: tokens.sum('output', 'thoughts') });
  }
  return totalUsage([...replies.values()]);
}

/** If it cannot renew a Google login, even for want of a network, it waits on stdin for a person to log in again. */
async function geminiStuck(folder: string, session: string): Promise<Stuck | undefined> {
  const log = session ? '' : await readFile(join(folder, 'debug.log'), 'utf8');
  const message = /Cached credentials are not valid:.*/.exec(log)?.[0];
  return message ? { message, otherwise: 'outage', isHopeless: true } : undefined;
}

/** In the protocol it gives only its last request's usage, no status with an error, and no sign that it is trying again. */
async function watchOpenCode(): Promise<Watch> {
  const port = await freePort();
  const auth = `opencode:${process.env.OPENCODE_SERVER_PASSWORD}`;
  const ask = async (path: string): Promise<Json> => {
    const request = get({ host: '127.0.0.1', port, path, auth, signal: AbortSignal.timeout(requestTimeoutMs) });
    request.on('error', () => {});
    return new Json(await json((await once(request, 'response'))[0]));
  };
  return {
    args: ['--port', `${port}`],
    usage: async () => totalUsage((await ask('/session')).list().map(openCodeUsage)),
    async stuck(session) {
      const retry = session ? (await ask('/session/status')).at(session) : undefined;
      const [message, resetsAt] = [retry?.text('message'), retry?.number('next')];
      if (!retry || message === undefined || resetsAt === undefined) return undefined;
      if (resetsAt - Date.now() > longestPauseMs) return { message, otherwise: 'usage', resetsAt, isHopeless: true };
      return { message, otherwise: 'outage', isHopeless: retry.sum('attempt') >= mostTries };
    },
    status: async (session) =>
      (await ask(`/session/${session}/message?limit=1`)).number('0', 'info', 'error', 'data', 'statusCode'),
  };
}

function openCodeUsage(session: Json): Usage | undefined {
  const [tokens, cache] = [session.at('tokens'), session.at('tokens', 'cache')];
  if (!tokens.value) return undefined;
  return {
    inputTokens: tokens.sum('input') + cache.sum('read', 'write'),
    cachedTokens: cache.sum('read'),
    outputTokens: tokens.sum('output', 'reasoning'),
    // A model whose price it does not know costs 0.
    costUsd: session.sum('cost') || undefined,
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
