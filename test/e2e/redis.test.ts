import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { neededCommands } from '../../src/store/shared-server.js';
import { TaskStore } from '../../src/store/task-store.js';
import { test } from '../support/fixtures.js';
import { freePort, sharedRedis } from '../support/shared-redis.js';

const faults = ({ results }) => results.filter(({ status }) => status !== 'ok');

test('a torn tail is copied and repaired once, and damage in the middle is left alone', async ({ site }) => {
  const { id } = await site.run('echo x >> a.txt; report a.txt');
  const find = (pattern) => globSync(pattern, { cwd: join(site.env.SWARM_HOME, 'redis'), absolute: true }).sort();
  const [file] = find('**/appendonly.aof{,.*.incr.aof}').slice(-1);
  for (const [index, tail] of ['\0'.repeat(4096), '*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSE'].entries()) {
    await site.swarm(['stop']);
    appendFileSync(file, tail);
    const torn = readFileSync(file);
    const all = await Promise.all([1, 2, 3].map(() => site.json('status', id)));
    expect(all.map(({ tasks }) => tasks[0].state)).toEqual(Array(3).fill('completed'));
    const copy = find('torn-*')[index];
    expect(all.filter(({ stderr }) => stderr.includes(copy))).toHaveLength(1);
    expect(readFileSync(copy).equals(torn)).toBe(true);
  }

  const damaged = readFileSync(file).fill(0, 20, 200);
  writeFileSync(file, damaged);
  expect(await site.swarm(['status', id])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('truncate -s'),
  });
  expect(readFileSync(file).equals(damaged)).toBe(true);
});

test('a cluster is refused by name', async ({ site }) => {
  await sharedRedis(site, { settings: ['--cluster-enabled', 'yes', '--cluster-port', await freePort()] });
  expect(faults(await site.json('doctor'))).toMatchObject([{ detail: expect.stringContaining('Redis Cluster') }]);
  const run = await site.swarm(['run', site.task('job', '')]);
  expect(run).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('Redis Cluster') });
});

test('the commands that are probed carry a run without INFO, and the fix for a lacking one works', async ({
  site,
  slack,
}) => {
  await sharedRedis(site);
  const admin = new Redis(site.env.SWARM_REDIS_URL).on('error', () => {});
  site.closers.push(() => admin.disconnect());
  const allowed = [...neededCommands.map(([name]) => name), 'MULTI', 'EXEC', 'SUBSCRIBE', 'UNSUBSCRIBE'];
  const rules = ['~swarm:*', ...allowed.map((name) => `+${name}`), '-xadd', '-bzpopmin', 'resetchannels'];
  await admin.call('ACL', 'SETUSER', 'night', 'on', '>pw', ...rules);
  site.env.SWARM_REDIS_URL = site.env.SWARM_REDIS_URL.replace(/\/\/.*@/, '//night:pw@');

  const [{ detail, fix }] = faults(await site.json('doctor'));
  expect(detail).toContain('refuses SUBSCRIBE, BZPOPMIN, XADD, PUBLISH');
  const run = await site.swarm(['run', site.task('job', '')]);
  expect(run).toMatchObject({ exitCode: 3, stderr: expect.stringContaining(fix) });
  expect(await admin.dbsize()).toBe(0);

  await admin.call(...fix.slice(fix.indexOf('ACL')).split(' '));
  await admin.call('ACL', 'LOG', 'RESET');
  site.configure({ project: 'shop', land: true });
  expect(faults(await site.json('doctor'))).toMatchObject([{ status: 'warning' }]);
  expect((await site.run('echo x >> a.txt; report a.txt')).state).toBe('completed');
  expect(slack.messages).not.toEqual([]);
  const refused = JSON.stringify(await admin.call('ACL', 'LOG')).match(/(?<="object"[,:]")[^"]+/g);
  expect(refused.filter((name) => !/^(info|client)/.test(name))).toEqual([]);
});

test('a write that is sent again after a lost reply counts once, and gets the same answer', async ({ site }) => {
  await sharedRedis(site);
  const redis = new Redis(site.env.SWARM_REDIS_URL).on('error', () => {});
  site.closers.push(() => redis.disconnect());
  const once = redis.call.bind(redis);
  const store = new TaskStore(
    Object.assign(redis, { call: (...args) => once(...args).then(() => once(...args)) }),
    'shop',
  );
  expect(await store.write([['RPUSH', 'list', 'x']])).toBe(true);
  expect([await store.swap('names', 'a', null, '1'), await store.swap('names', 'a', null, '2')]).toEqual([true, false]);
  expect([await redis.lrange('list', 0, -1), await store.latestNamed('a')]).toEqual([['x'], '1']);
});
