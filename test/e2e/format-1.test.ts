import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { test } from '../support/fixtures.js';
import { outcomes, project, read } from '../support/site.js';

const names = ['done', 'warned', 'rejected', 'blocked', 'accepted', 'interrupted', 'queued', 'waiting', 'cancelled'];

test('what format 1 stored is shown as it was, and its tasks run, retry and land', async ({ site }) => {
  const { shown, files } = restore(site);
  const text = async (...args) => `${(await site.swarm(args)).stdout}\n`;
  // A later release may add keys, but every old one keeps its value.
  expect(await site.json('status', ...names)).toMatchObject(shown.status);
  expect(await site.json('report', ...names)).toMatchObject({ ...shown.report, generatedAt: expect.any(String) });
  const report = await text('report', ...names);
  for (const said of ['claimed_unchanged: reported, but there is no such file', 'no_risks', 'The scope was too narrow'])
    expect(report).toContain(said);
  for (const name of Object.keys(shown.logs))
    expect([await text('logs', name), await text('diff', name)]).toEqual([shown.logs[name], shown.diff[name]]);
  expect(`${site.git('for-each-ref')}\n`).toBe(shown.refs);

  // Written anew, a handoff shows the stored answer, checks and findings.
  rmSync(join(site.repo, '.swarm'), { recursive: true });
  const [done, , rejected] = (await site.json('status', ...names)).tasks;
  for (const { handoffFile } of [done, rejected]) {
    const facts = files[handoffFile.slice(site.root.length + 1)].split('\n').filter((line) => /^(>|- )/.test(line));
    expect(facts.length).toBeGreaterThan(8);
    expect(read(handoffFile).split('\n')).toEqual(expect.arrayContaining(facts));
  }
  expect((await site.swarm(['submit', '--dry-run', 'tasks/done.md'], { all: true })).all).toContain(
    `already completed as ${done.id}`,
  );

  await site.swarm(['worker', '--drain']);
  await expectQueueDone(site);

  await site.json('retry', 'rejected');
  const [retried, unblocked] = (await site.json('wait', 'rejected', 'blocked')).tasks;
  expect([outcomes(retried), unblocked.state]).toEqual([['rejected', 'verified'], 'completed']);
  expect(retried.attempts[0]).toEqual(rejected.attempts[0]);
  expect(site.prompt(retried, 2)).toContain('there is no such file: ghost.txt');
  expect(site.changed(retried.commit)).toEqual(['draft.txt']);

  const landing = await site.json('land', 'done', 'warned', 'accepted', 'rejected');
  expect(landing.exitCode).toBe(0);
  const landed = site.git('diff', '--name-only', 'main', landing.branch).split('\n');
  expect(landed).toEqual(['accepted.txt', 'done.txt', 'draft.txt', 'warned.txt']);
});

test('what format 1 stored stays with a clone that has moved since, and not with its copy', async ({ site }) => {
  const { shown } = restore(site);
  const [old, copy] = [site.repo, join(site.home, 'copy')];
  cpSync(old, copy, { recursive: true });
  expect((await site.json('-C', copy, 'status')).tasks).toEqual([]);
  site.repo = join(site.home, 'moved');
  renameSync(old, site.repo);

  const brief = ({ tasks }) => tasks.map(({ id, state, commit }) => [id, state, commit]);
  expect(brief(await site.json('status', ...names))).toEqual(brief(shown.status));
  expect(`${(await site.swarm(['logs', 'done'])).stdout}\n`).toBe(shown.logs.done);
  await site.swarm(['worker', '--drain']);
  await expectQueueDone(site);
  expect((await site.json('-C', copy, 'status')).tasks).toEqual([]);
  expect(existsSync(old)).toBe(false);
});

async function expectQueueDone(site) {
  const { tasks } = await site.json('status', 'interrupted', 'queued', 'waiting', 'cancelled');
  expect(tasks.map((task) => [task.state, ...outcomes(task)])).toEqual([
    ['completed', 'interrupted', 'verified'],
    ['completed', 'verified'],
    ['completed', 'verified'],
    ['failed'],
  ]);
  expect(site.git('show', `${tasks[0].commit}:half.txt`, `${tasks[2].commit}:waiting.txt`)).toBe('half\nqueued');
}

/** Puts the stored state on a site. It uses nothing from src/, which must not be able to change what "stored" means. */
function restore(site) {
  const fixture = (name) => read(join(project, 'test/e2e/format-1', name));
  const id = parse(fixture('stored.yaml')).files['home/shop/.git/swarm/clone-id'];
  const clone = `shop-${createHash('sha256').update(`${site.repo}/.git${id}`).digest('hex').slice(0, 12)}`;
  const load = (name) => parse(fixture(name).replaceAll('ROOT_FOLDER', site.root).replaceAll('CLONE_NAME', clone));
  const { redis, files, git } = load('stored.yaml');

  execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: site.repo, env: site.env, input: git });
  site.git('reset', '-q', '--hard');
  const appendOnly = Object.entries(redis).map(commandFor).join('');
  for (const [path, content] of Object.entries({ ...files, 'state/redis/appendonly.aof': appendOnly })) {
    mkdirSync(dirname(join(site.root, path)), { recursive: true });
    writeFileSync(join(site.root, path), content);
  }
  symlinkSync(join(project, 'test/support/stand-in'), join(site.root, 'bin/stand-in'));
  return { shown: load('shown.yaml'), files };
}

/** The command that makes a key, as Redis reads it from its file at a start. */
function commandFor([key, { string, hash, set, list, zset }]) {
  const words = (hash && ['HSET', key, ...Object.entries(hash).flat()]) ??
    (zset && ['ZADD', key, ...Object.entries(zset).flatMap(([member, score]) => [score, member])]) ??
    (set && ['SADD', key, ...set]) ??
    (list && ['RPUSH', key, ...list]) ?? ['SET', key, string];
  return `*${words.length}\r\n${words.map((word) => `$${Buffer.byteLength(word)}\r\n${word}\r\n`).join('')}`;
}
