import { join } from 'node:path';
import { expect } from 'vitest';
import { read } from '../support/site.js';
import { barriers, rowOf, shows, soon, test } from './browser.js';
import { startUi } from './support.js';

const typed = [
  'Globs: src/**/*.ts and lib/**/*.js, C:\\me\\.config, a &amp; b, `date`, \\* and 2*3*4',
  '3. third\n4. fourth',
  '- old\n+ new',
  '> quoted\n\n    indented\n\n~~~diff\n- a\n~~~\nTitle\n---',
].join('\n\n');

test('reports, checks and diffs are shown as they were written', async ({ site, page }) => {
  site.commit({ 'typed.txt': `${typed}\n`, 'dos.txt': 'one\ntwo\n', 'end.txt': 'first\n\n\nlast\n' });
  site.git('config', 'diff.suppressBlankEmpty', 'true');
  const edits = "printf 'one\\r\\ntwo\\n' > dos.txt; printf 'first\\n\\n\\nlast' > end.txt";
  const report =
    'echo Said up front.; report dos.txt end.txt; echo; cat typed.txt; printf "\\n## Notes\\nSaid last.\\n"';
  const red = (word) => `printf '\\033[1;31m%s\\033(B\\033[m\\n' ${word}`;
  const file = site.task('written', `${edits}; ${report}`, { verify: red('tinted') });
  site.write({ [file]: `${read(join(site.repo, file))}\n${typed}\n` });
  site.task('broken', `${red('fatal')} >&2; exit 3`, { attempts: 1 });
  // Its list of files is in doubt, so that its claim is asked for again.
  const json = { outcome: 'done', summary: 'Put as data.', files: ['a.txt'], validation: [], risks: ['Few.'] };
  const loose = 'echo x >> a.txt; printf "I changed a.txt.\\n\\n## Notes\\nMind the cache.\\n"';
  site.task('loose', `if [ -e $SCRATCH/asked ]; then echo '${JSON.stringify(json)}'; else tell asked; ${loose}; fi`);
  await site.swarm(['run', 'tasks']);
  await page.goto((await startUi(site)).url.href);
  const view = page.getByRole('tabpanel');

  await rowOf(page, 'written').click();
  await shows(view, typed, 'Said up front.', '## Notes\nSaid last.');
  expect(await view.locator('.run .output').textContent()).toBe('tinted');
  expect(await barriers(page)).toEqual([]);
  await page.keyboard.press('5');
  await shows(view, 'Do written', typed);

  await page.keyboard.press('2');
  const rows = () =>
    view
      .locator('tr')
      .evaluateAll((all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent).join('|')));
  await soon(rows).toEqual([
    ...['@@ -1,2 +1,2 @@', '1||one', '|1|one^M', '2|2|two'],
    ...['@@ -1,4 +1,4 @@', '1|1|first', '2|2| ', '3|3| ', '4||last', '|4|last', '\\ No newline at end of file'],
  ]);

  await page.keyboard.press('1');
  await rowOf(page, 'broken').click();
  await soon(() => view.locator('.output').allTextContents()).toEqual(['fatal']);
  expect(await page.getByRole('main').textContent()).not.toContain('\u001b');
  await rowOf(page, 'loose').click();
  await shows(view, 'Put as data.', '## Notes\nMind the cache.');
});

test('a live log has one heading for a step, and a cancel keeps what was measured', async ({ site, page }) => {
  const chatter = 'for n in 1 2 3; do echo out$n; await out$n; echo err$n >&2; await err$n; done';
  const verify = ['echo the quick check spoke', 'echo the slow check began; sleep 600'];
  const script = `${chatter}; echo x | tee -a a.txt >> b.txt; report a.txt`;
  await site.swarm(['submit', '--no-start', site.task('job', script, { verify })]);
  site.worker();
  await page.goto((await startUi(site)).url.href);
  const view = page.getByRole('tabpanel');
  await rowOf(page, 'job').click();
  for (const line of ['out1', 'err1', 'out2', 'err2', 'out3', 'err3']) {
    await shows(view, line);
    site.tell(line);
  }
  await shows(view, 'out1\nerr1\nout2\nerr2\nout3\nerr3\n', 'the slow check began');
  expect(await view.getByRole('heading', { name: /^agent/ }).allTextContents()).toEqual(['agentstderr']);
  expect(await view.getByTitle('stderr').allTextContents()).toEqual(['err1\n', 'err2\n', 'err3\n']);

  await site.swarm(['cancel', 'job']);
  await shows(view, 'In git');
  expect(await view.locator('.files li').allTextContents()).toEqual(['M b.txt not reported', 'M a.txt ']);
  expect(await view.locator('.box > summary').allTextContents()).toEqual(['echo the quick check spoke passes ']);
});
