import { expect } from 'vitest';
import { answer } from '../support/site.js';
import { rowOf, shows, soon, test } from './browser.js';
import { startUi } from './support.js';

const question = 'Are prices stored in cents, or as decimals?';
const asks = { outcome: 'blocked', summary: 'Stopped.', files: ['prices.txt'], validation: [], risks: ['None.'] };
const approval = { requirements: [{ quote: 'Do sum', met: true, evidence: 'sum.js:1' }], defects: [], flags: [] };
const does = (sh, ...files) => [{ sh }, answer(files)];

/** Each later step depends on what the person typed having reached the model. */
function script(prompt, { role, resumed }) {
  if (resumed) return [{ json: { ...asks, questions: [question], commit_message: null } }];
  if (role === 'reviewer') return [{ json: { ...approval, notes: [] } }];
  if (prompt.includes('In cents')) return does('echo cents >> prices.txt; echo prices >> log', 'prices.txt', 'log');
  if (prompt.includes('Do prices')) return [{ sh: 'echo unit: > prices.txt' }, { say: `${question} I cannot go on.` }];
  if (prompt.includes('sum.js:1: Call it total')) return does("echo 'let total;' > sum.js", 'sum.js');
  if (prompt.includes('Do sum')) return does("echo 'let tmp;' > sum.js", 'sum.js');
  if (prompt.includes('could not be merged')) return does("grep -v '^[<=>]' log > merged; mv merged log", 'log');
  return does('echo ship >> log', 'log');
}

test('one morning after a night of Codex and Claude Code', { timeout: 600_000 }, async ({ site, page }) => {
  const start = site.commit({ log: 'start\n' });
  const claude = await site.model('claude', script);
  await site.model('codex', script, { checks: ['test -s log'], attempts: 1 });
  site.task('prices', '', { agent: 'claude' });
  site.task('ship', '');
  site.task('sum', '', { review: 'claude' });
  const night = await site.json('run', 'tasks');
  expect(night.tasks.map(({ cause }) => cause)).toEqual([expect.stringContaining(question), null, null]);
  site.worker();
  await page.goto((await startUi(site)).url.href);
  const [main, dialog, view] = ['main', 'dialog', 'tabpanel'].map((role) => page.getByRole(role));
  const panel = page.getByRole('region', { name: 'The selected task' });
  const headings = (...expected) =>
    expect.poll(() => page.locator('.board h2').allTextContents(), { timeout: 120_000 }).toEqual(expected);
  const press = (scope, name) => scope.getByRole('button', { name }).click();
  const confirm = async () => {
    await page.keyboard.press('Control+Enter');
    await dialog.waitFor({ state: 'detached' });
  };
  /** Lands what is ticked, and gives the branch, of which git must say what the page says. */
  const land = async (...names) => {
    await page.keyboard.press('L');
    await press(dialog, 'Land 3 tasks');
    await shows(dialog, `${names.length} tasks on top of main`);
    const [branch, ...listed] = (await dialog.locator('.callout.green').textContent()).split(/,? /);
    const ids = site.git('log', '--reverse', '--format=%(trailers:key=Swarm-Task,valueonly)', `main..${branch}`);
    expect([listed, ids.match(/(?<=-)[a-z]+(?=-)/g)]).toEqual([names, names]);
    return branch;
  };

  await headings('Waiting for you (1)', 'Ready to land (2)');
  await shows(rowOf(page, 'prices'), question);
  await rowOf(page, 'prices').click();
  await press(panel, 'Answer…');
  await dialog.getByRole('textbox').fill('In cents');
  await confirm();

  await rowOf(page, 'sum').click();
  await shows(panel, 'Do sum', 'approved by claude');
  await page.getByRole('tab', { name: 'Diff' }).click();
  await press(view, 'Comment on line 1');
  await view.getByRole('textbox').fill('Call it total');
  await page.locator('.unsent').getByRole('button').click();
  await press(dialog, 'Send 1 comment');
  await headings('Ready to land (3)', 'Nothing to do (1)');
  expect(claude.calls.findLast(({ role }) => role === 'reviewer').prompt).toContain('Call it total');
  await press(view, 'Since the last result');
  await soon(() => view.locator('.diff-code-delete, .diff-code-insert').allTextContents()).toEqual([
    'let tmp;',
    'let total;',
  ]);

  const first = await land('prices', 'sum');
  await shows(dialog, 'ship is held it conflicts with prices in log');
  expect(site.git('show', `${first}:log`)).toBe('start\nprices');
  await press(dialog, 'Redo ship');
  await shows(dialog, 'Queued on the landed tip');
  await press(dialog, 'Close');
  await headings('Ready to land (3)', 'Nothing to do (2)');

  const branch = await land('prices', 'sum', 'ship');
  const command = await dialog.locator('.field code').textContent();
  expect([command, site.git('rev-parse', `${branch}^`)]).toEqual([
    `git merge --ff-only ${branch}`,
    site.git('rev-parse', first),
  ]);
  await press(dialog, 'Close');
  await shows(main, command);
  expect([site.git('rev-parse', 'main'), site.git('status', '--porcelain')]).toEqual([start, '']);

  site.git(...command.split(' ').slice(1));
  expect(site.git('diff', '--name-only', start).split('\n')).toEqual(['log', 'prices.txt', 'sum.js']);
  expect(site.git('show', ':log', ':prices.txt', ':sum.js')).toBe('start\nprices\nship\nunit:\ncents\nlet total;');
  await page.reload();
  await headings('Nothing to do (5)');
  expect(await main.textContent()).not.toContain(command);
});
