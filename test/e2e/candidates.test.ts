import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { outcomes, project, read } from '../support/site.js';
import { said } from './review-suite.js';

const standIn = { command: [`${project}/test/support/stand-in`], env: ['SCRATCH'] };

// The wrong one passes its own test, and has the smallest diff.
const tries = `
[ -e abs.test.js ] && exit 9
cases='assert.equal(abs(-2), 2); assert.equal(abs(3), 3);'
case $SWARM_ATTEMPT in
  1) echo 'exports.abs = (n) => -n;' > abs.js; cases='assert.equal(abs(-2), 2);' ;;
  2) printf 'exports.abs = (n) => {\\n  return Math.abs(n);\\n};\\n' > abs.js ;;
  3) { echo 'exports.abs = Math.abs; exports.extra = () => 1;'; seq -f '// %g' 30; } > abs.js
     cases="$cases require('./abs.js').extra();" ;;
esac
echo "const assert = require('assert'), { abs } = require('./abs.js'); require('node:test')('abs', () => { $cases });" > abs.test.js
report abs.js abs.test.js`;

test('of a wrong, a right and a bloated candidate, the right one lands, and another can be taken', async ({ site }) => {
  site.commit({ 'abs.js': 'exports.abs = (n) => n;\n' });
  site.configure({ agent: ['stand-in', 'other'], agents: { other: standIn }, checks: ['node --test'] });
  const run = await site.json('run', site.task('job', tries, { candidates: 3 }));
  const [task] = run.tasks;
  expect([run.exitCode, run.tasks.length, task.proof, task.decidingAttempt]).toEqual([0, 1, 'proven', 2]);
  expect(task.candidates.map(({ agent, why }) => `${agent}: ${why}`)).toEqual([
    'stand-in: fails another candidate’s tests',
    'other: the smallest diff',
    'stand-in: a larger diff',
  ]);
  for (const attempt of [2, 3]) expect(site.prompt(task, attempt)).not.toContain('# Earlier attempts');
  expect((await site.swarm(['report', '--markdown'])).stdout).toContain('| 2 (result) | `other` | proven, ready |');

  await site.json('land');
  const [taken] = (await site.json('accept', 'job', '--candidate', '3')).tasks;
  expect([taken.proof, taken.candidates[2].why]).toEqual(['proven', 'you took it']);
  expect(site.git('show', `${taken.branch}:abs.js`)).toContain('extra');
  expect((await site.json('report')).landBranches).toEqual([]);
  await site.json('accept', 'job', '--attempt', '2');
  site.git('merge', '--ff-only', (await site.json('land')).branch);
  expect(site.git('show', 'main:abs.js')).toContain('return Math.abs(n)');
  expect((await site.swarm(['accept', 'job', '--candidate', '3'])).stderr).toContain('has landed');

  expect((await site.json('report', '--agents')).agents).toMatchObject([
    { agent: 'other', tasks: 1, landed: 1, verifiedFirst: { count: 1, of: 1 }, costPerLandedUsd: null },
    { agent: 'stand-in', tasks: 1, landed: 0, verifiedFirst: { count: 2, of: 2 } },
  ]);
  expect((await site.swarm(['report', '--agents'])).stdout).toMatch(/other +default +1 +100% \(1 of 1\) .* unknown$/m);
});

test('a killed worker and a cancel lose no candidate’s work, and a need waits for the one result', async ({ site }) => {
  site.configure({ checks: ['true'] });
  const script = `echo $SWARM_ATTEMPT >> a.txt
case $SWARM_ATTEMPT in 2|3) tell at$SWARM_ATTEMPT; await never ;; esac
report a.txt`;
  const files = [
    site.task('job', script, { candidates: 2 }),
    site.task('next', 'cp a.txt c.txt; report c.txt', { needs: 'job' }),
  ];
  await site.swarm(['submit', '--no-start', ...files]);
  const worker = site.worker();
  await site.told('at2');
  worker.kill('SIGKILL');
  site.worker();
  await site.told('at3');
  expect((await site.status('next')).waiting.on).toBe('needs');
  const [task] = (await site.json('cancel', 'job')).tasks;
  expect([task.reason, ...outcomes(task)]).toEqual(['cancelled', 'verified', 'lost', 'cancelled']);
  expect(task.attempts.map(({ ref }) => site.git('show', `${ref}:a.txt`))).toEqual(['a\n1', 'a\n2', 'a\n2\n3']);

  expect((await site.json('accept', 'job')).tasks[0]).toMatchObject({ proof: 'checked', decidingAttempt: 1 });
  const next = await site.until('next', ({ state }) => state === 'completed');
  expect(site.git('show', `${next.commit}:c.txt`)).toBe('a\n1');
  const refused = await site.swarm(['accept', 'job', '--candidate', '2', '-m', 'Better']);
  expect(refused.stderr).toContain(`${next.id} builds on the present result`);
  await site.json('verify', 'job', '--check', 'test "$(wc -l < a.txt)" = 1');
  const take = async () => (await site.swarm(['accept', 'job', '--candidate', '2', '-m', 'Better'])).stderr;
  expect(await take()).toContain(`${next.id} builds on the former result`);
  site.git('branch', `swarm/${task.id}`, next.commit);
  expect(await take()).toContain('has commits of yours');
});

test('a stop in the rivals’ tests loses no evidence, and a review stays with its candidate', async ({
  site,
  slack,
}) => {
  const review = JSON.stringify(said({ notes: ['a nit'] }));
  site.program('judge', `cat >> "$SCRATCH/reviews"; echo '${review}'`);
  // Hangs the first time that the right one's test meets the wrong one's code.
  const hangs = `grep -qs right a.test.js && grep -q wrong a.txt && mkdir ${site.root}/open/met && sleep 100`;
  mkdirSync(join(site.root, 'open'));
  site.configure({
    review: 'judge',
    agents: { judge: { command: ['judge'], env: ['SCRATCH'] } },
    sandbox: { write: [join(site.root, 'open')] },
    checks: [`${hangs} || node --test`],
  });
  const script = `word=wrong; [ $SWARM_ATTEMPT = 1 ] || word=right; seq -f "$word %g" $SWARM_ATTEMPT >> a.txt
echo "require('node:test')('a', () => require('assert').match(require('fs').readFileSync('a.txt', 'utf8'), /\${word/wrong/1}/));" > a.test.js
report a.txt a.test.js`;
  await site.swarm(['submit', '--no-start', site.task('job', script, { candidates: 2 })]);
  const worker = site.worker();
  await eventually(() => existsSync(join(site.root, 'open/met')), 'the rivals’ tests');
  worker.kill('SIGTERM');
  await worker;
  expect(read(join(site.root, 'reviews'))).not.toContain('a nit');
  site.worker();
  const task = await site.until('job', ({ state }) => state === 'completed');
  expect(outcomes(task)).toEqual(['verified', 'interrupted', 'verified']);
  const choice = 'candidate 2 of 2 (stand-in): the best on the other candidates’ tests';
  await eventually(() => slack.messages.some(({ text }) => text.includes(choice)), 'the notice');
  expect(read(join(site.repo, `.swarm/handoffs/${task.id}.md`))).toContain(choice);
});

test('a candidate that is taken replaces the one that an older land branch has brought in', async ({ site }) => {
  site.configure({ checks: ['true'] });
  await site.run('seq $SWARM_ATTEMPT > try$SWARM_ATTEMPT; report try$SWARM_ATTEMPT', { candidates: 2 });
  const old = await site.json('land');
  await site.json('accept', 'job', '--candidate', '2');
  site.git('merge', '--ff-only', old.branch);
  site.git('merge', '--ff-only', (await site.json('land')).branch);
  expect(site.git('ls-files', 'try*')).toBe('try2');
  expect((await site.json('report', 'job')).tasks[0].landed).toBe(true);
});
