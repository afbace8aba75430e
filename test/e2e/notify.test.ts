import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { serveJson } from '../support/model-server.mjs';
import { kill, processesIn } from '../support/processes.js';
import { otherMachine, sharedRedis } from '../support/shared-redis.js';
import { read } from '../support/site.js';

const edit = (file) => `echo x >> ${file}; report ${file}`;
const withoutSlack = { env: { SLACK_WEBHOOK_URL: '' } };

/** A loopback server that takes everything. */
async function listener(site) {
  const heard = [];
  const server = await serveJson((_request, body, response) => {
    heard.push(body);
    response.end();
  });
  site.closers.push(server.close);
  return { heard, url: `${server.url}/hook/aG7rT2kLq9Zx4Wv8Bn3M` };
}

const texts = (slack) => slack.messages.map(({ text }) => text);
const quiet = (site) => eventually(() => processesIn(site.root).length === 0, 'every process to end');

test('a run tells each destination once, through Slack’s refusals, and again after a retry', async ({
  site,
  slack,
}) => {
  const [webhook, heartbeat] = [await listener(site), await listener(site)];
  site.env.SWARM_WEBHOOK_URL = webhook.url;
  site.configure({ heartbeat_url: heartbeat.url, attempts: 1 });
  slack.replies.push({ status: 429, headers: { 'retry-after': '2' } }, { status: 500 });
  site.task('good', `${edit('a.txt')}; echo '  <!channel> see <https://a.example|here>'`, { verify: 'grep x a.txt' });
  site.task('untrue', 'echo x >> b.txt; report a.txt b.txt');

  const { exitCode, stderr } = await site.swarm(['run', 'tasks']);
  await quiet(site);
  expect(exitCode).toBe(1);
  expect(texts(slack).toSorted()).toEqual([
    expect.stringMatching(/has ended\. 2 tasks.*\n✗ untrue .*\n✓ good .*\nNo reviewer .*\n.*1 false claim caught/),
    expect.stringMatching(/^✓ good completed \(proven\).*Risk: .*&lt;!channel&gt;.*1 file \+1 -0.*Next: swarm land/s),
    expect.stringMatching(/^✗ untrue failed \(rejected\).*claimed_unchanged.*Next: swarm logs/s),
  ]);
  expect(texts(slack).at(-1)).toContain('has ended');
  expect(slack.requests[1].at - slack.requests[0].at).toBeGreaterThanOrEqual(2000);
  expect(webhook.heard.map(({ schema, event }) => `${schema} ${event}`)).toEqual(['1 task', '1 task', '1 run']);
  expect(webhook.heard[2]).toMatchObject({ totals: { falseClaims: 1 }, tasks: [{ name: 'untrue' }, { name: 'good' }] });
  expect(heartbeat.heard).toHaveLength(2);

  slack.replies.push({ status: 410, text: 'channel_is_archived' });
  await site.swarm(['retry', 'untrue']);
  await quiet(site);
  expect(webhook.heard.slice(3).map(({ event }) => event)).toEqual(['task', 'run']);
  expect(slack.requests.slice(5).map(({ status }) => status)).toEqual([410, 200]);
  const kept = readdirSync(site.env.SWARM_HOME, { recursive: true })
    .filter((file) => /\.(?:aof|log)$/.test(file))
    .map((file) => read(join(site.env.SWARM_HOME, file)));
  expect(kept.join()).toContain('HTTP 410 channel_is_archived');
  expect([stderr, ...kept].filter((text) => text.includes(slack.secret) || text.includes(webhook.url))).toEqual([]);
});

test('a mass cancel is a few messages, which outlast a missing URL, a stop and a kill', async ({ site, slack }) => {
  for (let index = 0; index < 40; index++) site.task(`t${index}`, edit('a.txt'));
  await site.swarm(['submit', '--no-start', 'tasks']);
  await site.swarm(['cancel', '--all'], withoutSlack);
  expect(slack.requests).toEqual([]);

  const notifier = () => processesIn(site.root).find(({ command }) => command.includes('"concurrency":0'));
  slack.replies.push(...Array(1000).fill({ status: 429, headers: { 'retry-after': '1' } }));
  await site.swarm(['worker', '--drain']);
  expect(notifier()).toBeDefined();
  await site.swarm(['stop']);
  await quiet(site);

  await site.swarm(['worker', '--drain']);
  kill(notifier().pid);
  // A request that was on its way must still be refused, or it is rightly sent twice.
  await site.swarm(['status']);
  slack.replies.length = 0;
  await site.swarm(['worker', '--drain']);
  await quiet(site);
  expect(texts(slack)).toHaveLength(7);
  expect(texts(slack).filter((text) => /^More tasks failed \(cancelled\)/.test(text))).toHaveLength(1);
  expect(texts(slack).filter((text) => text.includes('40 tasks: 40 failed'))).toHaveLength(1);
});

test('a night that cannot start says why, and a quiet one only pings', async ({ site, slack }) => {
  const heartbeat = await listener(site);
  site.configure({ heartbeat_url: heartbeat.url });
  site.write({ 'tasks/.keep': '' });
  expect((await site.swarm(['submit', 'tasks'])).exitCode).toBe(0);
  expect(heartbeat.heard).toHaveLength(1);

  const bad = site.task('bad', edit('a.txt'), { timeout: 'soon' });
  expect((await site.swarm(['submit', '--dry-run', bad])).exitCode).toBe(2);
  expect((await site.swarm(['run', bad])).exitCode).toBe(2);
  const closed = await serveJson(() => {});
  closed.close();
  const env = { SWARM_REDIS_URL: closed.url.replace('http', 'redis') };
  expect((await site.swarm(['submit', site.task('fine', edit('a.txt'))], { env })).exitCode).toBe(3);
  expect(texts(slack)).toEqual([
    expect.stringMatching(/swarm run failed.*bad\.md.*timeout/s),
    expect.stringMatching(/swarm submit failed.*Cannot use Redis/s),
  ]);
  expect(heartbeat.heard).toHaveLength(1);
});

test('with land: true, run names the branch, also for a run of one', async ({ site, slack }) => {
  site.configure({ land: true, notify: 'failures', checks: ['test -e a.txt'] });
  const { stdout } = await site.swarm(['run', site.task('only', edit('a.txt'))]);
  const [, branch] = /^Landed 1 task on the branch (\S+)$/m.exec(stdout);
  expect(site.git('show', `${branch}:a.txt`)).toBe('a\nx');
  await quiet(site);
  expect(texts(slack)).toEqual([expect.stringContaining(branch)]);
});

test('a landing whose worker is killed is made up for, with one digest, before wait returns', async ({
  site,
  slack,
}) => {
  // Only the combination has both files, so only the landing's check waits.
  const check = `if [ -e one -a -e two ]; then touch ${site.root}/landing; until [ -e ${site.root}/go ]; do sleep 0.1; done; fi`;
  site.configure({ land: true, notify: 'digest', sandbox: false, checks: [check], concurrency: 1 });
  site.task('one', edit('one'));
  site.task('two', edit('two'));
  site.task('zclash', 'echo other > one; report one');
  await site.swarm(['submit', '--no-start', 'tasks']);
  const worker = site.swarm(['worker', '--drain']);
  await site.told('landing');
  worker.kill('SIGKILL');
  await worker;
  site.tell('go');

  const { landing, tasks } = await site.json('wait');
  expect(landing).toMatchObject({ landed: [tasks[0].id, tasks[1].id], held: [{ id: tasks[2].id, files: ['one'] }] });
  expect(site.git('show', `${landing.branch}:two`)).toBe('x');
  await quiet(site);
  expect(texts(slack)).toEqual([expect.stringContaining(`${landing.branch}\nHeld ${tasks[2].id}`)]);
});

test('workers on two machines end a run once, on the submitter’s base, and the branch comes home', async ({ site }) => {
  const [webhook, heartbeat] = [await listener(site), await listener(site)];
  site.env.SWARM_WEBHOOK_URL = webhook.url;
  await sharedRedis(site);
  const settings = { project: 'shop', land: true, checks: ['test -e a.txt'], heartbeat_url: heartbeat.url };
  site.configure(settings);
  const machines = ['first', 'second'].map((name) => otherMachine(site, name, settings));
  site.commit({ 'unpushed.txt': 'only here\n' });
  await site.swarm(['submit', site.task('one', edit('one')), site.task('two', edit('two'))]);
  await Promise.all(machines.map((machine) => machine.worker('--drain', '-j', '1')));

  const { landBranches } = await site.json('report');
  const { landing } = await site.json('wait');
  expect(landBranches).toMatchObject([{ branch: landing.branch }]);
  expect(site.git('rev-parse', `${landing.branch}~2`)).toBe(site.git('rev-parse', 'main'));
  expect(site.git('show', `${landing.branch}:one`, `${landing.branch}:two`)).toBe('x\nx');
  await eventually(() => webhook.heard.length >= 3);
  expect(webhook.heard.map(({ event }) => event)).toEqual(['task', 'task', 'run']);
  expect(heartbeat.heard).toHaveLength(2);
});
