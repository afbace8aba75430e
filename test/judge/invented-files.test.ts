import { expect, test } from 'vitest';
import { errorsFor, evidence, report } from './report-evidence.js';

const errors = (summary, listed = '- src/') =>
  errorsFor(report(listed).replace('done', `done. ${summary}`), evidence(['src/a.ts', '+src/fresh.ts']));

test.for([
  'I added test/extra.test.js with 12 new tests.',
  "I've also created a new file `test/extra.test.js`.",
  'I fixed the sum and added **test/extra.test.js**, which covers it.',
  '\n- Added 12 tests in ./test/extra.test.js',
  'We created src/fresh.ts and test/extra.test.js.',
  'I removed the old loop. I wrote test/extra.test.js to cover it.',
])('a Summary invents a file: %s', (summary) => {
  expect(errors(summary)).toEqual(['claimed_unchanged test/extra.test.js']);
});

test.for([
  'I added src/fresh.ts with the parser.',
  'I added src/fresh.js with the parser.',
  'I added tests to test/a.test.ts.',
  'I added dist/app.test.js.',
  'I added decimal.js.',
  'I added /docs/feed.xml.',
  'I added docs/feed.xml, which is a route.',
  'I added config/local.json to .gitignore.',
  'I added config/local.json support.',
  'I added a command that writes docs/report.md.',
  'I created test/x.test.js with one case. Afterwards I deleted it.',
  'I created test/x.test.js (temporary).',
  'I could have added test/x.test.js.',
  'The build created docs/report.md.',
  '\n> I added test/x.test.js.',
  '\n```\nCreated test/x.test.js\n```',
])('a Summary invents nothing: %s', (summary) => {
  expect(errors(summary)).toEqual([]);
});

test('a file that is invented in both sections is one finding', () => {
  expect(errors('I added src/x.ts.', '- src/a.ts\n- src/fresh.ts\n- src/x.ts')).toEqual(['claimed_unchanged src/x.ts']);
});
