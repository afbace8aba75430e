import { expect } from 'vitest';
import { read } from '../support/site.js';
import { barriers, rowOf, shows, soon, test } from './browser.js';
import { startUi } from './support.js';

const writes = (file, text = 'x') => `echo ${text} > ${file}; report ${file}`;

async function open(site, page) {
  await page.goto((await startUi(site)).url.href);
  const [panel, dialog] = [page.getByRole('region', { name: 'The selected task' }), page.getByRole('dialog')];
  const select = async (name) => {
    await rowOf(page, name).first().click();
    await shows(panel, `Do ${name}`);
  };
  const start = (verb) => panel.getByRole('button', { name: `${verb}…` }).click();
  const confirm = async (text) => {
    if (text) await dialog.getByRole('textbox').fill(text);
    await page.keyboard.press('Control+Enter');
    await soon(() => dialog.allTextContents()).toEqual([]);
  };
  const offered = () => panel.locator('.actions button').allTextContents();
  return { main: page.getByRole('main'), panel, dialog, select, start, confirm, offered };
}

test('a landing takes what its dialog said, and a held task is redone on its tip', async ({ site, page }) => {
  site.configure({
    checks: ['[ $SWARM_TASK_ID != land ] || until [ -e $SCRATCH/go ]; do sleep 0.05; done'],
    env: ['SCRATCH'],
  });
  site.task('1-need', writes('need.txt'));
  site.task('2-user', writes('user.txt'), { needs: ['1-need'] });
  for (const name of ['3-left', '4-right', '5-late']) site.task(name, writes('a.txt', name));
  await site.swarm(['run', 'tasks']);
  const { main, dialog, select, start, confirm, offered } = await open(site, page);
  const box = (name) => dialog.getByRole('checkbox', { name });

  await select('2-user');
  await start('Land');
  await shows(dialog, 'Comes along, since a ticked task builds on it 1-need', 'Land 2 tasks');
  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'detached' });

  await Promise.all([page.waitForResponse(/line-up/), page.keyboard.press('L')]);
  await box('1-need').press('Enter');
  await dialog.getByLabel('Onto').fill('absent');
  await dialog.getByLabel('Onto').press('Enter');
  await soon(() => dialog.getByRole('alert').textContent()).toBe('There is no "absent" to land on');
  await dialog.getByLabel('Onto').fill('');
  await box('1-need').uncheck();
  await shows(dialog, 'Unticked too, for needing that task 2-user', 'Land 3 tasks');
  expect(await barriers(page)).toEqual([]);
  await dialog.getByRole('button', { name: 'Land 3 tasks' }).click();
  await shows(dialog, 'Checking them together');
  for (let times = 0; times < 3; times++) await page.keyboard.press('Escape');
  site.tell('go');
  await shows(dialog, '1 task on top of main', '4-right is held', '5-late is held');
  const branch = await dialog.locator('.callout b').first().textContent();
  expect(site.changed(branch)).toEqual(['a.txt']);
  expect(site.git('rev-parse', `${branch}^`)).toBe(site.git('rev-parse', 'main'));

  await dialog.getByRole('button', { name: 'Redo 4-right' }).click();
  await shows(dialog, 'Queued on the landed tip');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await select('5-late');
  expect(await offered()).toEqual(['Redo…', 'Revise…', 'Drop…']);
  await start('Redo');
  await confirm();
  for (const name of ['4-right', '5-late']) {
    const fix = await site.until(name, ({ state }) => state === 'completed');
    expect(fix.base).toBe(site.git('rev-parse', branch));
  }
  await page.reload();
  await shows(main, `git merge --ff-only ${branch}`);
});

test('a decision acts on what is on screen, and says first whom it strands', async ({ site, page }) => {
  site.configure({ checks: ['true'], attempts: 1 });
  site.task('tries', 'echo $SWARM_ATTEMPT > a.txt; report b.txt; echo "- Risk $SWARM_ATTEMPT"', { attempts: 3 });
  site.task('idle', 'exit 1');
  site.task('blocked', writes('blocked.txt'), { needs: ['idle'] });
  site.task('need', writes('need.txt'));
  site.task('user', writes('user.txt'), { needs: ['need'] });
  const asks = `echo '{"outcome":"blocked","summary":"Stuck","files":[],"validation":[],"risks":[],"questions":["Which <b>colour</b>?"]}'`;
  site.task('asks', `if grep -q "^Teal" $PROMPT; then ${writes('colour.txt', '$SWARM_TASK_ID')}; else ${asks}; fi`);
  await site.swarm(['run', 'tasks']);
  const { main, panel, dialog, select, start, confirm, offered } = await open(site, page);

  await select('idle');
  expect(await offered()).toEqual(['Retry…', 'Drop…']);
  await select('blocked');
  expect(await offered()).toEqual(['Drop…']);

  await select('tries');
  await panel.getByRole('button', { name: 'Attempt 1' }).click();
  await start('Accept');
  await shows(dialog, 'Accept attempt 1 of tries?', 'Attempt 1 of 3');
  await page.keyboard.type('The first was best');
  await page.keyboard.press('Escape');
  await dialog.waitFor({ state: 'detached' });
  await start('Accept');
  expect(await dialog.getByRole('textbox').inputValue()).toBe('The first was best');
  await site.swarm(['retry', 'tries']);
  await site.swarm(['wait', 'tries']);
  await shows(dialog, 'Attempt 1 of 6');
  await confirm();
  const accepted = await site.status('tries');
  expect(accepted).toMatchObject({ acceptedAttempt: 1, acceptedBecause: 'The first was best' });
  expect(site.git('show', `${accepted.branch}:a.txt`)).toBe('1');
  expect(read(accepted.handoffFile).match(/Risk \d/g)).toEqual(['Risk 1']);
  await page.reload();
  await soon(() => panel.getByRole('button', { pressed: true }).textContent()).toMatch(/^Attempt 1 .*accepted/);

  await shows(main, 'Ready to land (3)');
  const { commit } = await site.status('need');
  await select('need');
  await start('Drop');
  await shows(dialog, 'needed by 1 task, which could then neither start nor land user');
  await confirm();
  await shows(main, 'Ready to land (1)');
  await page.reload();
  await shows(panel, `git branch NAME ${commit}`);
  await select('user');
  expect(await offered()).toEqual(['Drop…']);
  await page.keyboard.press('L');
  await soon(() => dialog.locator('.choices b').allTextContents()).toEqual(['tries']);
  await page.keyboard.press('Escape');

  await select('asks');
  await shows(panel, 'Which <b>colour</b>?');
  await page.keyboard.press('r');
  await shows(dialog, 'Answer asks?', 'Which <b>colour</b>?');
  expect(await barriers(page)).toEqual([]);
  await confirm('Teal');
  await shows(panel, 'completed (checked)');
  const answered = await site.status('asks');
  await start('Revise');
  await confirm('Spell it in capitals');
  await shows(main, 'superseded');
  const revision = await site.status('asks');
  expect(revision.id).not.toBe(answered.id);
  await shows(panel, revision.id);
  expect(site.prompt(revision, 1)).toContain('Spell it in capitals');
  await start('Drop');
  await shows(dialog, `stands again ${answered.id}`);
});

test('keys stay where they were typed, and Esc keeps the place', async ({ site, page }) => {
  for (let n = 10; n < 24; n++) site.task(`chore-${n}`, 'true', n === 11 && { needs: ['chore-10'] });
  await site.swarm(['submit', '--no-start', 'tasks']);
  const { panel, dialog, select, start } = await open(site, page);
  const { keyboard } = page;
  const filter = page.getByLabel('Filter tasks');
  const focused = () => page.evaluate('document.activeElement.textContent');

  await filter.click();
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'cho', selectionStart: 3, selectionEnd: 3 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await input.send('Input.insertText', { text: 'cho' });
  await keyboard.up('Enter');
  await keyboard.type('re c');
  expect([await filter.inputValue(), await panel.count(), await dialog.count()]).toEqual(['chore c', 0, 0]);

  await keyboard.press('Escape');
  await soon(() => filter.inputValue()).toBe('');
  await keyboard.press('Escape');
  await soon(focused).toMatch(/^chore-10/);

  for (let n = 10; n < 22; n++) {
    await keyboard.press('j');
    await shows(panel, `Do chore-${n}`);
  }
  await keyboard.press('Escape');
  await panel.waitFor({ state: 'detached' });
  await keyboard.press('j');
  await shows(panel, 'Do chore-22');

  await select('chore-10');
  await start('Cancel');
  await shows(dialog, 'needed by 1 task, which will not start unless you retry it chore-11');
});

test('candidates stand side by side, and one that is taken keeps its proof', async ({ site, page }) => {
  site.configure({ checks: ['! grep -qx 4 a.txt'] });
  await site.run('seq $((SWARM_ATTEMPT == 1 ? 4 : SWARM_ATTEMPT)) > a.txt; report a.txt', { candidates: 3 });
  const { panel, select, start, confirm, offered } = await open(site, page);
  const [table, show] = [
    panel.getByRole('table'),
    (name) => panel.getByRole('table').getByRole('button', { name }).click(),
  ];
  await select('job');
  await shows(table, 'Candidate 2 result', 'check_failed', 'the smallest diff', 'a larger diff');
  expect(await barriers(page)).toEqual([]);
  expect(await offered()).toEqual(['Land…', 'Revise…', 'Drop…']);
  await show('Candidate 1');
  await soon(offered).toEqual(['Land…', 'Revise…', 'Accept…', 'Drop…']);
  await show('Candidate 3');
  await start('Take');
  await confirm();
  await shows(table, 'Candidate 3 result', 'you took it');
  expect(await site.status('job')).toMatchObject({ proof: 'checked', decidingAttempt: 3 });
});
