import { join } from 'node:path';
import { expect } from 'vitest';
import { read } from '../support/site.js';
import { rowOf, shows, soon, test } from './browser.js';
import { startUi } from './support.js';

async function whileFrozen(pid, look) {
  process.kill(pid, 'SIGSTOP');
  await look().finally(() => process.kill(pid, 'SIGCONT'));
}

test('the page says when the worker, the server or Redis has stopped, and what to do', async ({ site, page }) => {
  const script = '[ $SWARM_ATTEMPT = 1 ] && { tell began; await never; }; echo x >> a.txt; report a.txt';
  await site.swarm(['submit', '--no-start', site.task('job', script)]);
  const worker = site.worker();
  const { url, pid } = await startUi(site);
  await page.goto(url.href);
  const [row, link, banner] = [rowOf(page, 'job'), page.locator('.link'), page.getByRole('alert')];
  const cancel = page.getByRole('button', { name: 'Cancel…' });
  await site.told('began');
  await row.click();
  await shows(row, 'running');
  await cancel.waitFor();

  await whileFrozen(pid, async () => {
    await shows(banner, 'swarm ui is not answering', 'run swarm ui and open the new address');
    expect([await link.textContent(), await cancel.count()]).toEqual(['Offline', 0]);
  });
  await shows(link, 'Live');

  worker.kill('SIGKILL');
  await worker;
  const killedAt = Date.now();
  await shows(row, 'its worker has died');
  await shows(page.getByRole('main'), 'Waiting for you (1)', 'swarm worker --drain');
  const [{ endedAt, startedAt }] = (await site.json('report')).tasks[0].attempts;
  expect(await site.status('job')).toMatchObject({ state: 'queued', waiting: { on: 'worker' } });
  const clock = await row.locator('.figures').textContent();

  const redis = Number(read(join(site.env.SWARM_HOME, 'redis/redis.pid')));
  await whileFrozen(redis, () => shows(banner, 'Redis is not answering', `kill -CONT ${redis}`));
  await shows(link, 'Live');
  await page.reload();
  await shows(row, 'its worker has died');
  expect(await row.locator('.figures').textContent()).toBe(clock);

  await site.swarm(['worker', '--drain']);
  expect((await site.status('job')).attempts[0]).toMatchObject({ outcome: 'lost', endedAt });
  expect(Date.parse(endedAt)).toBeLessThanOrEqual(killedAt);
  // The worker lived through the server's freeze, which took five seconds to notice.
  expect(Date.parse(endedAt) - Date.parse(startedAt)).toBeGreaterThan(2000);
});

test('an earlier launch’s address is refused in its own tab only', async ({ site, browser }) => {
  const earlier = await startUi(site);
  await earlier.stop();
  const { url } = await startUi(site, '--port', earlier.url.port);
  const tabs = await browser.newContext();
  const [working, stale] = [await tabs.newPage(), await tabs.newPage()];
  await working.goto(url.href);
  await shows(working.getByRole('main'), 'No tasks yet');
  await stale.goto(earlier.url.href);
  await shows(stale.getByRole('main'), 'This page needs its token');
  await working.reload();
  await soon(() => working.locator('.link').textContent()).toBe('Live');
  await tabs.close();
});
