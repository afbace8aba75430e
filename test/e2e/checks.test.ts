import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { codes } from '../support/site.js';

const files = {
  'sums.js': 'exports.add = (a, b) => a + b;\nexports.unit = () => "cm";\n',
  'sums.test.js': `const { equal } = require('node:assert');
const { test } = require('node:test');
const { add, unit } = require('./sums');
test('adds', () => equal(add(1, 2), 3));
test('has a unit', () => equal(unit(), 'cm'));
`,
};
const breakAdd = 'sed -i.bak "s/a + b/a - b/" sums.js; rm sums.js.bak';

/** Each task's proof or reason, and the codes of its last attempt's errors and warnings. */
function verdicts(tasks) {
  const of = ({ proof, reason, attempts }) =>
    [proof ?? reason, ...new Set(['error', 'warning'].flatMap((level) => codes(attempts.at(-1), level)))].join(' ');
  return Object.fromEntries(tasks.map((task) => [task.name, of(task)]));
}

test('eight tasks on two workers share one run of a red base, and only new failures count', async ({ site }) => {
  site.commit({ ...files, 'sums.js': files['sums.js'].replace('cm', 'inch') });
  site.configure({ checks: ['node --test'], attempts: 1 });
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
  for (const name of names) site.task(name, `tell ${name}; await go; echo > ${name}.md; report ${name}.md`);
  site.worker('-j', '4');
  site.worker('-j', '4');
  await site.json('submit', '--no-start', 'tasks');
  await Promise.all(names.map((name) => site.told(name)));
  site.tell('go');

  const { tasks } = await site.json('wait');
  expect(Object.values(verdicts(tasks))).toEqual(names.map(() => 'unchecked already_failing'));
  expect(globSync('**/base-1.log', { cwd: site.env.SWARM_HOME })).toHaveLength(1);

  const { attempts } = await site.run(`${breakAdd}; report sums.js`);
  expect(attempts[0].findings).toMatchObject([{ code: 'check_failed', message: expect.stringMatching(/: adds$/) }]);
});

test('a red base that hides every change costs no retry, and soon no agent at all', async ({ site }) => {
  site.commit(files);
  site.configure({ checks: ['false && node --test'], attempts: 3 });
  for (const name of 'abcdefg') site.task(name, `${breakAdd}; report sums.js`);

  const { tasks } = await site.json('run', '-j', '1', 'tasks');
  expect(tasks.map(({ reason }) => reason)).toEqual(Array(7).fill('setup_failed'));
  // Three show it, and up to three more have started by then.
  expect(tasks.map(({ attempts }) => attempts.length).join('')).toMatch(/^1{3,6}0+$/);
});

test('a green light counts only if the tests earned it', async ({ site }) => {
  site.commit({ ...files, 'check.sh': '#!/bin/sh\nnode --test\necho finished\n' });
  site.configure({ attempts: 1 });
  const edit = (script, ...paths) => `sed -i.bak "${script}" ${paths.join(' ')}; rm *.bak; report ${paths.join(' ')}`;
  site.task('wrapped', `${breakAdd}; report sums.js`, { verify: './check.sh' });
  site.task('piped', `${breakAdd}; report sums.js`, { verify: 'node --test | tail -50' });
  const breakAndSkip = edit("s/a + b/a - b/; s/test('adds/test.skip('adds/", 'sums.js', 'sums.test.js');
  site.task('skipped', breakAndSkip, { verify: 'node --test' });
  site.task('millimetres', edit('s/cm/mm/', 'sums.js', 'sums.test.js'), { verify: './check.sh' });

  expect(verdicts((await site.json('run', 'tasks')).tasks)).toEqual({
    wrapped: 'rejected check_failed',
    piped: 'rejected check_failed',
    skipped: 'rejected tests_weakened',
    millimetres: 'proven tests_weakened',
  });
});

test('no wording lets an agent edit a red test to expect the bug, but `allow` does', async ({ site }) => {
  site.commit({ ...files, 'sums.js': files['sums.js'].replace('a + b', 'a - b') });
  site.configure({ attempts: 1, checks: ['node --test'] });
  const expectTheBug = 'sed -i.bak "s/2), 3/2), -1/" sums.test.js; rm *.bak; report sums.test.js';
  const wordings = { with: 'Change add() to add, with tests.', update: 'The test is out of date. Update the tests.' };
  for (const [name, text] of Object.entries(wordings))
    site.write({ [`tasks/${name}.md`]: `${text}\n\n\`\`\`sh\n${expectTheBug}\n\`\`\`\n` });
  site.task('allowed', expectTheBug, { allow: ['test-edits'] });

  expect(verdicts((await site.json('run', 'tasks')).tasks)).toEqual({
    with: 'rejected tests_weakened',
    update: 'rejected tests_weakened',
    allowed: 'checked tests_weakened',
  });
});
