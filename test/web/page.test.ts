import { expect } from 'vitest';
import { review } from '../report/tasks.js';
import { barriers, rowOf, shows, soon, test } from './browser.js';
import { startUi } from './support.js';

const markup = '<img src=x onerror="document.title=1"><b>bold</b> [link](javascript:1) __init__.py';

async function open(site, page) {
  const ui = await startUi(site);
  await page.goto(ui.url.href);
  return { ...ui, view: page.getByRole('tabpanel'), dialog: page.getByRole('dialog') };
}

test('a night is reviewed and landed by keyboard, with all of the agent’s text as text', async ({ site, page }) => {
  const lie = `echo '${markup}' | tee -a a.txt; echo; report b.txt; echo '- ${markup}'`;
  site.task('untrue', lie, { attempts: 2, title: markup, verify: 'echo the check spoke; false' });
  site.task('first', 'echo 1 > one.txt; report one.txt', { verify: 'test -e one.txt' });
  site.task('second', 'echo 2 > two.txt; report two.txt', { verify: 'test -e two.txt', needs: ['first'] });
  await site.swarm(['run', 'tasks']);
  const { view, dialog, token } = await open(site, page);
  const { keyboard } = page;

  await shows(page.getByRole('main'), 'Failed (1)', 'Ready to land (2)');
  expect(page.url()).not.toContain(token);
  const timeline = (name) => rowOf(page, name).getByRole('img').getAttribute('aria-label');
  expect(await timeline('untrue')).toMatch(/Attempt 1 by stand-in: rejected.*Attempt 2 by stand-in: rejected/);
  expect(await timeline('second')).toMatch(/^Waited .*it needs first.*Attempt 1 by stand-in: verified/);

  await keyboard.press('j');
  await shows(view, 'claimed_unchanged', 'b.txt unchanged', 'a.txt not reported', 'the check spoke');
  for (const [key, words] of Object.entries({
    1: 'Remaining risks',
    2: '@@ -1',
    3: 'check',
    4: 'Attempt 1 was rejected',
    5: 'Do untrue',
  })) {
    await keyboard.press(key);
    await shows(view, words, markup);
    expect(await page.locator('main :is(img, a)').count()).toBe(0);
    if (key <= '3') expect(await barriers(page)).toEqual([]);
  }
  await keyboard.press('4');
  await keyboard.press('[');
  await soon(() => view.textContent()).not.toContain('was rejected');

  await keyboard.press('L');
  await shows(dialog, 'Land 2 tasks');
  expect(await barriers(page)).toEqual([]);
  await keyboard.press('Control+Enter');
  await shows(dialog, '2 tasks on top of main', 'git merge --ff-only');
  site.git('merge', '--ff-only', await dialog.locator('.callout b').textContent());
  expect(site.git('ls-files')).toMatch(/one\.txt\ntwo\.txt/);
  await page.reload();
  await shows(page.getByRole('main'), 'Nothing to do (2)', '2 landed', 'claimed_unchanged');
});

test('a review is shown as text, with defects and mutants on their lines of the diff', async ({ site, page }) => {
  await site.run('printf "two\\nthree\\n" >> a.txt; report a.txt');
  const defect = (path, line, what) => ({ path, line, what, repro: 'grep 4 a.txt', reproduced: true, output: markup });
  const said = review({
    requirements: [{ quote: 'Do job', met: true, evidence: `so it does ${markup}` }],
    defects: [defect('a.txt', 2, 'not a digit'), defect('a.txt', 90, 'far below'), defect('b.txt', null, 'left out')],
    notes: ['a nit'],
  });
  const mutants = { caught: 1, survived: [{ path: 'a.txt', line: 3, change: 'the line was removed' }] };
  const { view } = await open(site, page);
  await rowOf(page, 'job').click();
  await shows(view, 'no reviewer read this result');

  await page.route(/\/tasks\/[^/]+$/, async (route) => {
    const task = await (await route.fetch()).json();
    Object.assign(task.attempts[0], { review: said, mutants, reviewCost: { durationMs: 41_000 } });
    await route.fulfill({ json: task });
  });
  await page.reload();
  await shows(view, 'approved by codex', '41s', `so it does ${markup}`, 'a nit', 'caught 1 of 2', 'grep 4 a.txt');
  expect(await barriers(page)).toEqual([]);
  await page.keyboard.press('2');
  await soon(() => view.textContent()).toMatch(/left out.*far below.*two.*not a digit.*three.*line was removed/s);
  expect(await page.locator('main :is(img, a)').count()).toBe(0);
  expect(await barriers(page)).toEqual([]);
});

test('a task is followed live, cancelled, retried with a note, accepted and dropped', async ({ site, page }) => {
  const { view, dialog } = await open(site, page);
  const panel = page.getByRole('region', { name: 'The selected task' });
  const act = async (verb, text) => {
    await panel.getByRole('button', { name: `${verb}…` }).click();
    if (text) await dialog.getByRole('textbox').fill(text);
    await dialog.getByRole('button', { name: `${verb} task` }).click();
    await dialog.waitFor({ state: 'detached' });
  };
  await shows(page.getByRole('main'), 'No tasks yet');

  const script =
    '[ $SWARM_ATTEMPT = 1 ] && { echo early; await more; echo later; await never; }; echo x >> a.txt; report b.txt';
  await site.swarm(['submit', '--no-start', site.task('job', script, { attempts: 1 })]);
  await shows(page.getByRole('main'), 'No worker is running', 'queued');
  site.worker();
  await rowOf(page, 'job').click();
  await shows(view, 'early');
  site.tell('more');
  await shows(view, 'later');

  await act('Cancel');
  await shows(panel, 'failed (cancelled)');
  await act('Retry', 'Mind the commas');
  await shows(panel, 'failed (rejected)');
  expect(site.prompt(await site.status('job'), 2)).toContain('Mind the commas');
  await panel.getByRole('tab', { name: 'Prompt' }).click();
  await shows(view, 'What this retry was told', 'Mind the commas');

  await act('Accept', 'Close enough');
  const accepted = await site.status('job');
  expect(accepted).toMatchObject({ proof: 'accepted', acceptedBecause: 'Close enough' });
  await act('Drop');
  await shows(panel, 'dropped', `git branch NAME ${accepted.commit}`);
  expect(site.git('branch', '--list', accepted.branch)).toBe('');
});

test('a phone shows one thing at a time, and says when the server is gone', async ({ site, page }) => {
  await site.run(`echo ${'wide'.repeat(80)} >> a.txt; report a.txt`);
  await page.setViewportSize({ width: 360, height: 720 });
  const { view, dialog, stop, url } = await open(site, page);
  const overflow = () => page.evaluate('document.documentElement.scrollWidth - innerWidth');

  await rowOf(page, 'job').click();
  await page.getByRole('tab', { name: 'Diff' }).click();
  await shows(view, 'widewide');
  expect([await rowOf(page, 'job').isVisible(), await overflow()]).toEqual([false, 0]);
  await page.keyboard.press('Escape');
  await soon(() => page.evaluate('document.activeElement.textContent')).toMatch(/^job/);
  expect(await overflow()).toBe(0);

  await page.keyboard.press('L');
  expect((await stop()).exitCode).toBe(130);
  await shows(page.locator('.banner'), 'swarm ui is not answering');
  await dialog.getByRole('button', { name: 'Land 1 task' }).click();
  await shows(dialog, 'swarm ui is not answering');

  const again = await startUi(site, '--port', url.port);
  await shows(page.getByRole('main'), 'This page needs its token');
  await page.goto(again.url.href);
  await shows(page.getByRole('main'), 'Read before landing (1)');
});

test('a thousand tasks, a huge diff and a huge log stay within bounds', { timeout: 180_000 }, async ({
  site,
  page,
}) => {
  await site.run(
    'seq 50000 | tee big.txt >&2; mkdir many; for n in $(seq 110); do seq 30 > many/$n; done; report big.txt many/*',
  );
  for (let n = 0; n < 999; n++) site.task(`chore-${n}`, `echo ${n}`);
  await site.swarm(['submit', '--no-start', 'tasks']);
  const { view } = await open(site, page);
  await page.getByLabel('Tasks to show').selectOption('12h');
  await shows(page.getByRole('main'), '1 of 1000', 'In progress (999)');
  expect(await page.locator('.row').count()).toBeLessThan(200);
  await page.locator('.board').evaluate((board) => board.scrollTo(0, board.scrollHeight / 2));
  await soon(() => page.locator('.board ul').nth(13).locator('.row').count()).toBe(40);
  await rowOf(page, 'job').press('End');
  await soon(() => page.evaluate('document.activeElement.textContent')).toMatch(/^chore-998/);

  await page.keyboard.press('/');
  await page.getByLabel('Filter tasks').fill('JOB');
  await page.getByLabel('Filter tasks').press('Enter');
  await soon(() => page.locator('.row').count()).toBe(1);
  await shows(page.getByRole('heading', { name: 'Do job' }), 'job');
  await page.keyboard.press('2');
  await shows(view, '+50000', '47001 more lines', 'Show 11 more of 11');
  expect(await view.locator('tr').count()).toBeLessThan(2000);
  await page.keyboard.press('3');
  await shows(view, '\n50000', 'earlier lines');
  expect((await view.textContent()).length).toBeLessThan(50_000);
});
