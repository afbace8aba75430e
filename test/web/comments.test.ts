import { expect } from 'vitest';
import { barriers, rowOf, shows, soon, test } from './browser.js';
import { startUi } from './support.js';

const questions = [
  'Should the old name stay as an alias for those who still import it, or may it go with the next release?',
  'Is `src/**/*.ts` all that counts?',
];

test('questions stand first, and comments on a diff go out as one revision', async ({ site, page }) => {
  site.commit({ 'sum.js': 'let total = 0;\r\nlog(total);\r\nend();\r\n' });
  const first = "printf 'let total = 0;\\r\\nlet tmp = 1;\\r\\nend();\\r\\n' > sum.js; echo new > notes.txt";
  const work = `if [ -e notes.txt ]; then sed -i s/tmp/step/ sum.js; else ${first}; fi; report sum.js notes.txt`;
  site.task('job', work, { verify: 'true' });
  const claim = { outcome: 'blocked', summary: 'Stopped.', files: [], validation: [], risks: ['None.'], questions };
  site.task('asks', `echo '${JSON.stringify(claim)}'`);
  site.task('fails', 'exit 3', { attempts: 1 });
  await site.swarm(['run', 'tasks']);
  const { url } = await startUi(site);
  await page.goto(url.href);
  const [view, dialog] = [page.getByRole('tabpanel'), page.getByRole('dialog')];
  const unsent = page.locator('.unsent');
  const { keyboard } = page;

  await soon(() => page.locator('.board h2').allTextContents()).toEqual([
    'Waiting for you (1)',
    'Failed (1)',
    'Ready to land (1)',
  ]);
  await shows(rowOf(page, 'asks'), ...questions);
  const isWhole = (row) =>
    [row, ...row.querySelectorAll('.remark')].every(
      (part) => part.scrollWidth <= part.clientWidth && part.scrollHeight <= part.clientHeight,
    );
  expect(await rowOf(page, 'asks').evaluate(isWhole)).toBe(true);

  await rowOf(page, 'job').click();
  await page.getByRole('tab', { name: 'Diff' }).click();
  const sum = view.locator('.file', { hasText: 'sum.js' });
  const comment = async (button, text) => {
    await button.press('Enter');
    await soon(() => page.evaluate('document.activeElement.tagName')).toBe('TEXTAREA');
    await keyboard.type(text);
    await keyboard.press('Escape');
  };
  await comment(sum.getByRole('button', { name: 'Comment on line 2' }), 'Call it step\nas elsewhere');
  await keyboard.press('ArrowUp');
  await comment(page.locator(':focus'), 'Why did this go?');
  await comment(sum.getByRole('button', { name: 'Comment on line 1' }), '');
  await comment(sum.getByRole('button', { name: 'Comment on line 3' }), 'Never mind');
  await shows(unsent, '3 comments');
  await view.getByRole('button', { name: 'Remove the comment on sum.js:3' }).click();
  await view.getByRole('button', { name: 'Comment on line 1' }).first().click();
  await soon(() => page.evaluate('document.activeElement.tagName')).toBe('TEXTAREA');
  await keyboard.type('Half typed');
  expect(await barriers(page)).toEqual([]);

  await page.getByRole('tab', { name: 'Log' }).click();
  await page.reload();
  await shows(rowOf(page, 'job'), '3 comments unsent');
  await page.getByRole('button', { name: 'Land tasks…' }).click();
  await shows(dialog, '3 comments unsent');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await shows(unsent, '3 comments');
  await page.getByRole('tab', { name: 'Diff' }).click();
  const written = () => view.getByRole('textbox').evaluateAll((boxes) => boxes.map(({ value }) => value));
  await soon(written).toEqual(['Half typed', 'Why did this go?', 'Call it step\nas elsewhere']);

  await unsent.getByRole('button').click();
  await page.route('**/api/retry', (route) => route.abort(), { times: 1 });
  await dialog.getByRole('button', { name: 'Send 3 comments' }).click();
  await shows(dialog, 'not answering');
  await dialog.getByRole('button', { name: 'Send 3 comments' }).click();
  await dialog.waitFor({ state: 'detached' });
  const revision = await site.until('job', ({ revises, state }) => revises && state === 'completed');
  const note = [
    'notes.txt:1: Half typed\n> new',
    'sum.js:2: Why did this go?\n> log(total);\n(That line was removed, and the number is its old one.)',
    'sum.js:2: Call it step\nas elsewhere\n> let tmp = 1;',
  ].join('\n\n');
  expect(site.prompt(revision, 1)).toContain(note);

  const changed = () => view.locator('.diff-code-insert, .diff-code-delete').allTextContents();
  await soon(changed).toEqual(['new', 'log(total);^M', 'let step = 1;^M']);
  await view.getByRole('button', { name: 'Since the last result' }).click();
  await soon(changed).toEqual(['let tmp = 1;^M', 'let step = 1;^M']);
  await shows(view, note);
  expect(await barriers(page)).toEqual([]);

  await page.locator(`#row-${revision.revises}`).click();
  await shows(page.getByRole('region', { name: 'The selected task' }), 'superseded', 'let tmp');
  expect([await unsent.count(), await view.getByRole('button', { name: /^Comment/ }).count()]).toEqual([0, 0]);
});
