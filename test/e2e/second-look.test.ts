import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { codes, outcomes, read } from '../support/site.js';

const edit = 'echo x >> a.txt; report a.txt';

test('verify judges again, either way, and no agent runs', async ({ site }) => {
  const database = join(site.root, 'database');
  const task = await site.run(edit, { verify: `test -e ${database}`, attempts: 1 });
  site.tell('database');
  const [passed] = (await site.json('verify', 'job')).tasks;
  expect([task.reason, passed.state, passed.attempts.length]).toEqual(['rejected', 'completed', 1]);
  expect(site.changed(passed.branch)).toEqual(['a.txt']);

  const stricter = await site.json('verify', 'job', '--check', 'grep y a.txt');
  expect([stricter.exitCode, codes(stricter.tasks[0].attempts[0])]).toEqual([1, ['check_failed']]);
  expect([site.git('branch', '--list', 'swarm/*'), site.changed(task.attempts[0].ref)]).toEqual(['', ['a.txt']]);
  expect(read(task.statusFile)).toContain('- State: failed');
});

test('accept overrules a rejection visibly, and revives what it blocked', async ({ site }) => {
  site.task('job', edit, { verify: 'false', attempts: 1 });
  site.task('next', 'cp a.txt copy; report copy', { needs: ['job'] });
  await site.swarm(['run', 'tasks']);
  expect((await site.swarm(['accept', 'job'])).exitCode).toBe(2);
  await site.swarm(['accept', 'job', '-m', 'The check is wrong']);

  const [job, next] = (await site.json('wait')).tasks;
  expect([job.proof, codes(job.attempts[0]), next.state]).toEqual(['accepted', ['check_failed'], 'completed']);
  for (const shown of [read(job.statusFile), read(job.handoffFile), (await site.swarm(['status'])).stdout]) {
    expect(shown).toMatch(/accepted.*The check is wrong/is);
  }
});

test('a person takes a failure over in a worktree at its snapshot, with its findings', async ({ site }) => {
  await site.run(edit, { verify: 'echo said-$((6 * 7)); false', attempts: 1 });
  site.program('claude', 'cat a.txt; echo "$1"; echo mine >> a.txt; exit 7');
  const first = await site.swarm(['relay', 'claude', '--task', 'job']);
  expect([first.exitCode, first.stdout]).toEqual([7, expect.stringMatching(/^a\nx\n.*Do job.*check_failed.*said-42/s)]);
  await site.swarm(['clean', '--force']);
  expect((await site.swarm(['relay', 'claude', '--task', 'job'])).stdout).toMatch(/^a\nx\nmine\n/);
  const short = await site.swarm(['relay', 'preview', 'codex', '--task', 'job', '--max-chars', '700']);
  expect(short.stdout.length).toBeLessThanOrEqual(700);
  expect(short.stdout).toMatch(/The task.*rejected.*trust the repository/s);
});

test('when only the report was wrong, the retry asks only for the report', async ({ site }) => {
  site.task(
    'report',
    '[ $SWARM_ATTEMPT = 1 ] && { echo x | tee -a a.txt >> b.txt; report a.txt; } || report a.txt b.txt',
  );
  site.task('work', 'echo $SWARM_ATTEMPT >> a.txt; report a.txt', { verify: 'grep 2 a.txt' });
  const { tasks } = await site.json('run', 'tasks');
  expect(tasks.map(outcomes)).toEqual(Array(2).fill(['rejected', 'verified']));
  expect(tasks.map((task) => site.prompt(task, 2).includes('Only the report is needed'))).toEqual([true, false]);
});

test('a check cannot read the env file, wherever that is', async ({ site }) => {
  site.env.SWARM_ENV_FILE = join(site.root, 'my.env');
  writeFileSync(site.env.SWARM_ENV_FILE, 'PRIVATE=words\n', { mode: 0o600 });
  expect(outcomes(await site.run(edit, { verify: `! grep words ${site.env.SWARM_ENV_FILE}` }))).toEqual(['verified']);
});

test('a value from a copied file that the base already holds is no secret', async ({ site }) => {
  const line = 'DB_PASSWORD=localdev-shop-4821\n';
  site.commit({ '.env.example': line });
  site.write({ '.env': line, '.git/info/exclude': '.env\n' });
  site.configure({ copy: ['.env'] });
  expect(outcomes(await site.run('echo "Log in with $(cut -d= -f2 .env)" > NOTES; report NOTES'))).toEqual([
    'verified',
  ]);
});

test('a secret in a task’s title or check is shown nowhere', async ({ site }) => {
  const key = `ghp_${'x7Kq2'.repeat(7)}Z`;
  const task = await site.run(edit, { title: `Rotate ${key}`, verify: `API_TOKEN=${key} false`, attempts: 1 });
  const subject = site.git('log', '-1', task.attempts[0].ref);
  expect([read(task.handoffFile), read(task.statusFile), JSON.stringify(task), subject].join()).not.toContain(key);
});

test('after an added secret the retry starts from the base, and the secret shows nowhere', async ({ site }) => {
  const secret = ['tk', '8Hq2LmZx91VbNc47RtYw'].join('_');
  site.write({ '.env': `MAIL_API=${secret}\n`, '.git/info/exclude': '.env\n' });
  site.configure({ copy: ['.env'] });
  const task = await site.run(
    `[ $SWARM_ATTEMPT = 1 ] && { cut -d= -f2 .env | tee leak.txt >&2; touch $(cat leak.txt); report leak.txt; exit; }; ${edit}`,
  );
  expect([codes(task.attempts[0]), site.changed(task.commit)]).toEqual([
    ['changed_unclaimed', 'secret_added'],
    ['a.txt'],
  ]);
  const shown = [
    site.prompt(task, 2),
    read(task.handoffFile),
    JSON.stringify(task),
    (await site.swarm(['logs', '--raw'])).stdout,
  ];
  expect(shown.join()).not.toContain(secret);
});
