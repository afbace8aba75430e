import { expect } from 'vitest';
import { barriers, rowOf, shows, soon, test } from './browser.js';
import { startUi } from './support.js';

const long = 'move-the-billing-service-and-all-of-its-clients-to-the-new-api-part';
const japanese = '請求サービスとそのすべてのクライアントを新しいインターフェースへ移行する';

test('the board counts, filters and tells apart what it shows', async ({ site, page }) => {
  site.configure({ attempts: 1 });
  const adds = (name) => `echo 1 > ${name}; report ${name}`;
  site.task(`${long}-1`, adds('one'), { verify: 'true' });
  site.task(`${long}-2`, 'exit 3');
  site.task(japanese, adds('two'));
  site.task('untrue', 'echo x >> a.txt; report b.txt');
  await site.swarm(['run', 'tasks']);
  await site.swarm(['drop', 'untrue']);
  await site.swarm(['submit', '--no-start', site.task('unwanted', 'true'), site.task('later', 'true')]);
  await site.swarm(['cancel', 'unwanted']);
  await site.swarm(['pause']);
  await page.goto((await startUi(site)).url.href);
  await page.getByLabel('Tasks to show').selectOption('12h');

  await shows(page.getByRole('main'), 'Failed (1)', 'Nothing to do (2)');
  expect(await page.locator('.summary div', { hasText: 'Failed' }).locator('.figure').textContent()).toBe('1');
  expect(await rowOf(page, 'untrue').locator('.badge').textContent()).toBe('dropped');

  for (const [filter, names] of Object.entries({
    crashed: [`${long}-2`],
    verified: [japanese, `${long}-1`],
    waiting: ['later'],
    checked: [`${long}-1`],
    UNCHECK: [japanese],
    'ready to land': [`${long}-1`],
    dropped: ['untrue'],
    クライアント: [japanese],
    'billing part-2': [`${long}-2`],
    '.* [': [],
  })) {
    await page.getByLabel('Filter tasks').fill(filter);
    await soon(async () => [filter, await page.locator('.row .name').allTextContents()]).toEqual([filter, names]);
  }
  await page.getByLabel('Filter tasks').fill('');

  await page.setViewportSize({ width: 390, height: 844 });
  for (const name of [`${long}-1`, `${long}-2`]) {
    const isUncut = (part) => part.scrollWidth <= part.clientWidth && part.getBoundingClientRect().right < innerWidth;
    const [start, ending] = await rowOf(page, name).locator('.name span').all();
    expect(await ending.textContent()).toBe(name.slice(-12));
    expect([await start.evaluate(isUncut), await ending.evaluate(isUncut)]).toEqual([false, true]);
  }
  expect(await barriers(page)).toEqual([]);
  await page.setViewportSize({ width: 390, height: 500 });
  await page.locator('.row').last().scrollIntoViewIfNeeded();
  expect((await page.locator('.summary').boundingBox()).y).toBeLessThan(0);

  await page.getByRole('button', { name: 'Land tasks…' }).click();
  const linesOf = (label) => {
    const range = document.createRange();
    range.selectNodeContents(label);
    return range.getClientRects().length;
  };
  const choice = page.getByRole('dialog').getByRole('listitem').filter({ hasText: japanese });
  for (const words of ['read it first', 'unchecked']) expect(await choice.getByText(words).evaluate(linesOf)).toBe(1);
});
