import { once } from 'node:events';
import { setEnvironmentData, Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { readPackageFile } from '../../config/package.js';
import type { JobRequest, Jobs } from './jobs.js';

const idleMs = 20_000;
const oneAtATime = pLimit(1);
let thread: Worker | undefined;
let idleTimer: NodeJS.Timeout | undefined;

/**
 * Runs one of the jobs in jobs.ts. Parsing a large change takes seconds, and a worker that blocks for that long loses
 * its leases. The thread starts with the first job, and ends when none has come for a while.
 */
export function inSyntaxThread<Name extends keyof Jobs>(
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  return oneAtATime(() => send({ name, args })) as Promise<Awaited<ReturnType<Jobs[Name]>>>;
}

async function send(request: JobRequest): Promise<unknown> {
  clearTimeout(idleTimer);
  setEnvironmentData('swarm:url', import.meta.url);
  // The host program's flags, such as `--input-type`, may be invalid for a thread.
  thread ??= new Worker(threadScript(), { execArgv: [] });
  thread.ref();
  thread.postMessage(request);
  try {
    const [reply] = (await once(thread, 'message')) as [{ result: unknown } | { error: unknown }];
    if ('error' in reply) throw reply.error;
    thread.unref();
    idleTimer = setTimeout(endThread, idleMs).unref();
    return reply.result;
  } catch (error) {
    // After a fault in WebAssembly, such as running out of memory, the parser cannot be used again.
    endThread();
    throw error;
  }
}

function threadScript(): URL {
  const source = Buffer.from(readPackageFile('dist/bin/syntax.js'));
  return new URL(`data:text/javascript;base64,${source.toString('base64')}`);
}

function endThread(): void {
  void thread?.terminate();
  thread = undefined;
}
