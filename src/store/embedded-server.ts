import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { lstat, mkdir } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import { socketFolder, swarmHome } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import { withLock } from '../process/lock.js';
import { readTail } from '../process/read-part.js';
import { forgetAtRest } from './at-rest.js';
import { repairTornTail } from './repair.js';

const startDeadlineMs = 30_000;

export function embeddedSocket(): string {
  return join(socketFolder(), 'redis.sock');
}

export async function embeddedPid(): Promise<number | undefined> {
  return Number(await readTail(join(swarmHome(), 'redis', 'redis.pid'), 20)) || undefined;
}

/** A second server on the same folder would start without complaint, so starts and stops take turns. */
export function withServerLock<T>(work: () => Promise<T>): Promise<T> {
  return withLock(join(swarmHome(), 'redis', 'server'), work);
}

/** Call under the server lock. Resolves once the server has read its file. */
export async function startServerIfDown(onNotice?: (message: string) => void): Promise<void> {
  forgetAtRest();
  await claimSocketFolder();
  if (await isListening()) return;
  const folder = join(swarmHome(), 'redis');
  const repair = async (): Promise<boolean> => {
    const news = await repairTornTail(folder);
    if (news) onNotice?.(news);
    return news !== undefined;
  };
  // A server that was cut off leaves this file. Redis itself would load a last value that ends in zeros.
  if (existsSync(join(folder, 'redis.pid'))) await repair();
  if ((await start(folder)) || ((await repair()) && (await start(folder)))) return;
  const log = join(folder, 'redis.log');
  const lastLine = (await readTail(log, 2000)).split('\n').at(-1) || 'it gave no reason';
  throw new SwarmError('missing', { message: `Redis did not start (${lastLine})`, hint: `See ${log}` });
}

async function start(folder: string): Promise<boolean> {
  const settings = {
    port: '0',
    unixsocket: embeddedSocket(),
    unixsocketperm: '700',
    dir: folder,
    logfile: 'redis.log',
    loglevel: 'warning',
    pidfile: 'redis.pid',
    save: '',
    appendonly: 'yes',
    appendfsync: 'always',
    // Redis would cut the file without a word or a copy.
    'aof-load-truncated': 'no',
    // Every start replays the file, so it is kept close to the size of the data.
    'auto-aof-rewrite-min-size': '1mb',
    'auto-aof-rewrite-percentage': '25',
    // Without the preamble, Redis and Valkey can read each other's files.
    'aof-use-rdb-preamble': 'no',
    'maxmemory-policy': 'noeviction',
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]);
  const server = spawn(await serverProgram(), args, { cwd: folder, env: {}, detached: true, stdio: 'ignore' });
  server.on('error', () => {}).unref();
  for (const started = performance.now(); server.exitCode === null && !server.signalCode; await sleep(5)) {
    const reply = await ping();
    if (reply.startsWith('+PONG')) return true;
    if (!reply.startsWith('-LOADING') && performance.now() - started > startDeadlineMs) server.kill('SIGKILL');
  }
  return false;
}

/** The server listens before it has read its file, and may yet give up on that. Empty if there is no reply. */
function ping(): Promise<string> {
  const socket = connect(embeddedSocket()).setTimeout(startDeadlineMs, () => socket.destroy());
  socket.write('PING\r\nQUIT\r\n');
  return text(socket).catch(() => '');
}

export async function isListening(): Promise<boolean> {
  const socket = connect(embeddedSocket(), () => socket.destroy());
  return Boolean(await once(socket, 'connect').catch(() => false));
}

async function serverProgram(): Promise<string> {
  const found = (await which('redis-server', { nothrow: true })) ?? (await which('valkey-server', { nothrow: true }));
  if (found) return found;
  const install = process.platform === 'darwin' ? 'brew install redis' : 'sudo apt install redis-server';
  throw new SwarmError('missing', {
    message: 'Neither redis-server nor valkey-server is on PATH',
    hint: `Install one (${install}), or set SWARM_REDIS_URL`,
  });
}

/** The folder may be in /tmp, where another user could have made it first. */
async function claimSocketFolder(): Promise<void> {
  const folder = socketFolder();
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if ((await lstat(folder)).uid === process.getuid?.()) return;
  throw new SwarmError('missing', {
    message: `${folder} belongs to another user`,
    hint: 'Set SWARM_HOME to a short path of your own',
  });
}
