import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, type RedisOptions } from 'ioredis';
import { swarmHome } from '../config/home.js';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { embeddedSocket, isListening, startServerIfDown, withServerLock } from './embedded-server.js';
import { allProjects, unsettledEverywhere } from './keys.js';

const connectDeadlineMs = 1800;

export interface Connection {
  redis: Redis;
  embedded: boolean;
  /** A second connection to the same server. The caller disconnects it. */
  another(): Redis;
  /** Also stops the embedded server, if nobody else is connected and no task is unsettled. */
  close(beforeStop?: () => Promise<void>): Promise<void>;
}

export interface ConnectOptions {
  /**
   * For an operation that lasts: outlast an outage, and bring the embedded server back. Any other connection fails
   * at once, so that a write that was reported as failed cannot land later.
   */
  patient?: boolean;
  onNotice?: (message: string) => void;
}

export async function connect({ patient, onNotice }: ConnectOptions): Promise<Connection> {
  const url = sharedUrl();
  let established = false;
  const options: RedisOptions = {
    lazyConnect: true,
    disableClientInfo: true,
    disconnectTimeout: 100,
    // The check asks for INFO, which a shared Redis may refuse.
    enableReadyCheck: url === undefined,
    // A server reads its file at every start. By default, ioredis would wait a second before it asks again.
    maxLoadingRetryTime: 10,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => (patient && established ? Math.min(tries * 100, 1000) : null),
  };
  const redis = url === undefined ? new Redis({ ...options, path: embeddedSocket() }) : new Redis(url.href, options);
  redis.on('error', () => {}); // Commands report their own failures.
  if (url === undefined) {
    // Connected under the lock, or a command that is just ending could stop the server in between.
    await withServerLock(() => startServerIfDown(onNotice).then(() => redis.connect().catch(embeddedFailed)));
    redis.on('reconnecting', () =>
      withServerLock(async () => established && startServerIfDown(onNotice)).catch(() => {}),
    );
  } else {
    await connectShared(redis, url);
  }
  established = true;
  return {
    redis,
    embedded: url === undefined,
    another: () => redis.duplicate({ lazyConnect: false }).on('error', () => {}),
    close: async (beforeStop) => {
      established = false;
      if (url !== undefined) return redis.disconnect();
      await withServerLock(async () => {
        if (redis.status === 'ready' && (await isUnused(redis).catch(() => false))) {
          await beforeStop?.().catch(() => {});
          await shutDown(redis);
        }
        // Disconnected under the lock, or the next process to leave would count this one and keep the server up.
        if (redis.status === 'ready') await redis.quit().catch(() => {});
        redis.disconnect();
      });
    },
  };
}

export function sharedUrl(): URL | undefined {
  const text = process.env.SWARM_REDIS_URL?.trim();
  if (!text) return undefined;
  if (URL.canParse(text) && /^rediss?:\/\//.test(text)) return new URL(text);
  throw new SwarmError('input', {
    message: 'SWARM_REDIS_URL is not a Redis URL',
    hint: 'Write it as redis://:PASSWORD@HOST:6379 or rediss://…, with the password percent-encoded',
  });
}

/** Stops the embedded server, unless `isNeeded` says otherwise while no process can connect. Says whether it did. */
export function stopEmbedded({ redis }: Connection, isNeeded: () => Promise<boolean>): Promise<boolean> {
  return withServerLock(async () => !(await isNeeded()) && shutDown(redis).then(() => true));
}

/** `undefined` where INFO is refused, as by some hosts. */
export async function redisVersion({ redis }: Connection): Promise<string | undefined> {
  return /^redis_version:(\S+)/m.exec(await redis.info('server').catch(() => ''))?.[1];
}

/** Call under the server lock. */
async function shutDown(redis: Redis): Promise<void> {
  await redis.call('SHUTDOWN').catch(() => {}); // The reply to a shutdown is a closed connection.
  for (let waited = 0; waited < 5000 && (await isListening()); waited += 10) await sleep(10);
}

function embeddedFailed(): never {
  throw new SwarmError('missing', {
    message: 'The embedded Redis stopped as soon as it had started',
    hint: `Check that the disk has room, and see ${join(swarmHome(), 'redis/redis.log')}`,
  });
}

async function isUnused(redis: Redis): Promise<boolean> {
  // One after the other, so that by the second the server has seen this process's other connections close.
  if ((await redis.scard(unsettledEverywhere)) > 0) return false;
  return /^connected_clients:1\s/m.test(await redis.info('clients'));
}

async function connectShared(redis: Redis, url: URL): Promise<void> {
  // These two keys are in different hash slots, so a cluster refuses them as it would refuse swarm's scripts.
  const greet = (): Promise<unknown> =>
    redis
      .exists(unsettledEverywhere, allProjects)
      .catch((error) => (messageOf(error).startsWith('LOADING') ? sleep(10).then(greet) : Promise.reject(error)));
  try {
    await new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('no answer')), connectDeadlineMs).unref();
      redis
        .once('error', reject)
        .connect()
        .then(() => Promise.all([redis.info('server').catch(() => ''), greet()]))
        .then(([info]) => Object.assign(redis.options, { enableReadyCheck: info !== '' }))
        .then(resolve, reject);
    });
  } catch (error) {
    redis.disconnect();
    throw refusal(url, messageOf(error).replace(/\.$/, ''));
  }
}

function refusal({ host }: URL, reason: string): SwarmError {
  const isCluster = /^(?:CROSSSLOT|CLUSTERDOWN|MOVED)\b/.test(reason);
  const fix = isCluster
    ? 'Point SWARM_REDIS_URL to a Redis without cluster mode'
    : reason.startsWith('NOPERM')
      ? 'Give the user in SWARM_REDIS_URL the ACL ~swarm:* &swarm:* +@all -@dangerous'
      : 'Start it and check SWARM_REDIS_URL';
  return new SwarmError('missing', {
    message: `Cannot use Redis at ${host} (${isCluster ? 'it is a Redis Cluster, which swarm does not support' : reason})`,
    hint: `${fix}, or unset that to use the embedded server`,
  });
}
