import type { Redis } from 'ioredis';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { type Connection, redisVersion, sharedUrl } from './connection.js';

const key = 'swarm:receipt:probe';
const channel = 'swarm:worker:probe';

/** What swarm, BullMQ and their scripts send, by how many arguments follow the key. */
const keyCommands = [
  'DEL UNLINK EXISTS GET INCR TYPE PERSIST PTTL HGETALL HLEN HVALS LLEN LPOP RPOP SCARD SMEMBERS ZCARD ZPOPMIN XLEN',
  'SET INCRBY EXPIRE PEXPIRE HGET HMGET HDEL HEXISTS LINDEX LPOS LPUSH RPUSH SADD SREM SISMEMBER ZREM ZSCORE BZPOPMIN',
  'HSET HMSET HSETNX HINCRBY LRANGE LREM LSET LTRIM ZADD ZCOUNT ZRANGE ZREVRANGE ZRANGEBYLEX ZRANGEBYSCORE ZREVRANGEBYSCORE ZREMRANGEBYRANK ZREMRANGEBYSCORE XTRIM',
  'XADD',
];

export const neededCommands: string[][] = [
  ...keyCommands.flatMap((names, more) => names.split(' ').map((name) => [name, key, ...Array(more).fill('0')])),
  ['RENAME', key, key],
  ['RPOPLPUSH', key, key],
  ['EVAL', 'return 0', '0'],
  ['EVALSHA', '0', '0'],
  ['PUBLISH', channel, ''],
  ['PUBSUB', 'NUMSUB', channel],
  ['TIME'],
];

/** Throws if a shared Redis could not carry a run. Gives what is merely unsafe about it, each with its fix. */
export async function examineSharedRedis(connection: Connection): Promise<string[]> {
  const url = sharedUrl();
  if (url === undefined) return [];
  const version = await redisVersion(connection);
  if (version && version.localeCompare('6.2', 'en', { numeric: true }) < 0) {
    throw new SwarmError('missing', { message: `Redis ${version} is too old`, hint: 'Install Redis 6.2 or later' });
  }
  await requireCommands(connection.redis, url);
  const info = await connection.redis.info().catch(() => '');
  const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? 'noeviction';
  const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(url.hostname);
  const warnings = [
    !loopback &&
      url.password === '' &&
      `Redis at ${url.host} has no password, and whoever can write to it can run commands on the workers. Set requirepass`,
    info === '' &&
      'Redis refuses INFO, so swarm cannot see that it keeps tasks. It needs appendonly yes and maxmemory-policy noeviction',
    policy !== 'noeviction' &&
      `Redis may evict keys (${policy}), which would lose tasks. Set maxmemory-policy noeviction`,
    /^aof_enabled:0/m.test(info) &&
      'Redis keeps no append-only file, so a restart would lose tasks. Set appendonly yes',
  ];
  return warnings.filter((warning) => warning !== false);
}

/** Redis checks a command when a transaction queues it. This one is never executed, so nothing is written. */
async function requireCommands(redis: Redis, url: URL): Promise<void> {
  const probe = redis.duplicate({ retryStrategy: () => null }).on('error', () => {});
  const refused = new Map<string, string>();
  const ask = (name: string, reply: Promise<unknown>): Promise<unknown> =>
    reply.catch((error) => refused.set(name, messageOf(error)));
  try {
    await ask('SUBSCRIBE', probe.subscribe(channel));
    await ask('UNSUBSCRIBE', probe.unsubscribe(channel));
    await ask('MULTI', probe.call('MULTI'));
    if (!refused.has('MULTI')) {
      await Promise.all(neededCommands.map(([name = '', ...args]) => ask(name, probe.call(name, ...args))));
    }
  } finally {
    probe.disconnect();
  }
  const [reason] = refused.values();
  if (reason === undefined) return;
  const names = [...refused.keys()];
  throw new SwarmError('missing', {
    message: `Redis at ${url.host} refuses ${names.join(', ')} (${reason.replace(/\.$/, '')})`,
    hint: reason.startsWith('NOPERM')
      ? `Allow them: ACL SETUSER ${decodeURIComponent(url.username) || 'default'} ~swarm:* &swarm:* ${names.map((name) => `+${name.toLowerCase()}`).join(' ')}`
      : 'Point SWARM_REDIS_URL to a primary that has free memory and no renamed commands, or unset it to use the embedded server',
  });
}
