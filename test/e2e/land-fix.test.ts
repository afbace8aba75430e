import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { answer, codes, read } from '../support/site.js';

test('a fix is told the failure, and must pass the check that it broke', { timeout: 240_000 }, async ({ site }) => {
  const verify = 'test -e guarded; ! grep -s intrudes other';
  site.task('a-guarded', 'touch guarded; report guarded', { verify });
  site.task('b-other', '[ $SWARM_ATTEMPT = 1 ] && echo intrudes > other || echo behaves > other; report other');
  const [guarded, other] = (await site.json('run', 'tasks')).tasks;

  const { held, commit } = await site.json('land', '--all', '--fix');
  const {
    tasks: [fix],
    landing,
  } = await site.json('wait', held[0].fix);
  expect(fix).toMatchObject({ state: 'completed', base: commit });
  expect(fix.attempts.map((attempt) => codes(attempt))).toEqual([['check_failed'], []]);
  expect(site.prompt(fix, 1)).toContain('ended:\n\n```\nintrudes');
  expect((await site.json('status')).tasks.map(({ id }) => id)).toEqual([guarded.id, other.id, fix.id]);
  expect(landing).toMatchObject({ landed: [guarded.id, fix.id], held: [] });

  site.task('by-name', 'grep -q behaves other && touch new; report new', { needs: ['b-other'], attempts: 1 });
  expect((await site.json('run', 'tasks')).tasks).toMatchObject([{ state: 'completed', base: fix.commit }]);
  site.git('merge', '-q', fix.branch);
  expect((await site.run('touch new; report new', { needs: [other.id] })).state).toBe('completed');
});

const slow = { timeout: 400_000 };
const checks = ['test -e log'];
const agentRuns = (site) => readdirSync(join(site.root, 'prompts')).length;

/** Adds a line to the log, and a file of its own. As a fix it runs `first`, takes the markers out, and reports no more than that. */
function logs(site, name, first = ':') {
  const resolve = `${first}; grep -v '^[<=>]' log > merged; mv merged log; report log`;
  site.task(
    name,
    `if grep -q '^<<<' log; then ${resolve}; else echo ${name} | tee -a log > ${name}; report log ${name}; fi`,
  );
}

test(
  'six tasks on one changelog land in 11 agent runs and one digest, past a killed worker',
  slow,
  async ({ site, slack }) => {
    const six = ['a', 'b', 'c', 'd', 'e', 'f'];
    site.commit({ log: 'start\n' });
    // Only a landing's check waits, and only once a fix is among its tasks.
    const pause = `[ $SWARM_TASK_ID != land -o ! -e c ] || { touch ${site.root}/landing; until [ -e ${site.root}/go ]; do sleep 0.1; done; }`;
    site.configure({ land: 'fix', notify: 'digest', sandbox: false, checks: [pause] });
    for (const name of six) logs(site, name);
    const killed = site.swarm(['run', 'tasks']);
    await eventually(() => readdirSync(site.root).includes('landing'), 'the third landing', 300_000);
    killed.kill('SIGKILL');
    await killed;
    site.tell('go');

    const { landing, exitCode } = await site.json('run', 'tasks');
    expect([exitCode, landing.landed.length, landing.held, agentRuns(site)]).toEqual([0, 6, [], 11]);
    await eventually(() => slack.messages.length > 0);
    expect(slack.messages.map(({ text }) => text.match(/^Take it: .*/gm))).toEqual([[`Take it: ${landing.command}`]]);
    site.git(...landing.command.split(' ').slice(1));
    expect(read(join(site.repo, 'log'))).toBe(['start', ...six, ''].join('\n'));
    expect(site.git('ls-files', ...six).split('\n')).toEqual(six);
    expect((await site.json('report')).totals).toMatchObject({ needDecision: 0, landed: 6 });
  },
);

test('by hand it goes on too, past a fix that fails, and the reviewer gets the task alone', slow, async ({ site }) => {
  site.commit({ log: 'start\n' });
  const approval = '{"requirements":[{"quote":"Do","met":true,"evidence":"log"}],"defects":[],"flags":[],"notes":[]}';
  site.program('critic', `cat > $SCRATCH/review.$SWARM_TASK_ID; echo '${approval}'`);
  const critic = { command: [join(site.root, 'bin/critic')], env: ['SCRATCH'] };
  site.configure({ checks, attempts: 1, review: 'critic', agents: { critic } });
  logs(site, 'a');
  logs(site, 'b', 'report log; exit');
  logs(site, 'c');
  await site.json('run', 'tasks');

  const first = await site.json('land', '--fix', '--no-start');
  expect(first).toMatchObject({
    goesOn: true,
    held: [{ fix: expect.any(String) }, { whyNoFix: 'it waits for the fix of b' }],
  });
  expect((await site.json('report')).totals.needDecision).toBe(1);
  await site.swarm(['worker', '--drain']);
  const { tasks, landing } = await site.json('wait');
  const [a, b, , failed, fix] = tasks;
  expect(codes(failed.attempts[0])).toEqual(['conflict_markers']);
  expect(landing).toMatchObject({ landed: [a.id, fix.id], held: [{ id: b.id, fix: failed.id }] });
  expect([agentRuns(site), fix.review.verdict]).toEqual([5, 'approved']);
  const review = read(join(site.root, `review.${fix.id}`));
  expect(review).toContain('# Do c');
  expect(review).not.toContain('could not be merged');
});

test('fixes count toward the run’s budget, and none starts once it is spent', slow, async ({ site }) => {
  const edit = { sh: `grep -v '^[<=>]' a.txt > merged; od -N8 /dev/urandom | cat merged - > a.txt; rm merged` };
  await site.model('codex', [edit, { ...answer(['a.txt']), tokens: 6000 }], { land: 'fix', checks: ['test -e a.txt'] });
  for (const name of ['a', 'b', 'c']) site.task(name, '');
  const { tasks, landing } = await site.json('run', 'tasks', '--budget', '22k');
  expect(tasks.map(({ name, state }) => `${name} ${state}`)).toEqual([...'abcb'].map((name) => `${name} completed`));
  expect(landing).toMatchObject({
    landed: [tasks[0].id, tasks[3].id],
    held: [{ id: tasks[2].id, whyNoFix: 'the run’s budget of 22000 tokens is spent' }],
  });
});

test('no fix races a revision, and none follows one that was cancelled', slow, async ({ site }) => {
  site.commit({ log: 'start\n' });
  site.configure({ checks });
  for (const name of ['a', 'b', 'c', 'd']) logs(site, name);
  const [a] = (await site.json('run', 'tasks')).tasks;
  await site.swarm(['stop']);
  const [revision] = (await site.json('retry', 'b', '-m', 'Shorter', '--no-start')).tasks;
  const { held } = await site.json('land', '--fix', '--no-start');
  expect(held.map(({ whyNoFix }) => whyNoFix)).toEqual([
    `it is being revised as ${revision.id}`,
    undefined,
    'it waits for the fix of c',
  ]);
  const rowOfD = async () => (await site.json('report', 'd')).tasks[0];
  expect(await rowOfD()).toMatchObject({ standing: 'working', outcome: expect.stringContaining('for its turn') });

  await site.swarm(['cancel', revision.id, held[1].fix]);
  await site.swarm(['worker', '--drain']);
  expect([(await site.json('wait')).landing.landed, agentRuns(site)]).toEqual([[a.id], 4]);
  expect((await rowOfD()).standing).toBe('held');
});

test('naming a result takes it unread, but not its fix', slow, async ({ site }) => {
  site.commit({ log: 'start\n' });
  site.configure({ checks });
  site.task('a', 'echo a | tee -a log > AGENTS.md; report log AGENTS.md');
  logs(site, 'b', 'touch CLAUDE.md; echo b > log; report log CLAUDE.md; exit');
  const [a] = (await site.json('run', 'tasks')).tasks;
  const { held } = await site.json('land', 'a', 'b', '--fix');
  const { landing } = await site.json('wait', held[0].fix);
  expect(landing).toMatchObject({ landed: [a.id], skipped: [{ id: held[0].fix }] });
});

test('land: fix gives up after three fixes, and starts none past the deadline', slow, async ({ site, slack }) => {
  const check = '[ $SWARM_TASK_ID != land -o ! -e cursed ]';
  site.configure({ land: 'fix', notify: 'digest', checks: [check] });
  site.task('cursed', 'echo $SWARM_TASK_ID > cursed; report cursed');
  site.task('fine', 'touch fine; report fine');
  const { tasks, landing } = await site.json('run', 'tasks');
  expect(landing).toMatchObject({ landed: [tasks[1].id], held: [{ whyNoFix: 'it is still held after 3 fixes' }] });
  await eventually(() => slack.messages.length > 0);
  expect([agentRuns(site), slack.messages.length]).toEqual([5, 1]);
  expect((await site.json('report')).tasks.slice(0, 2).map(({ standing }) => standing)).toEqual(['held', 'ready']);

  const late = [site.task('also-cursed', 'touch cursed; report cursed'), site.task('endless', 'await never')];
  const night = await site.json('run', ...late, '--until', '20s');
  expect(night.landing.held).toMatchObject([{ whyNoFix: expect.stringContaining('the deadline') }]);
  expect(agentRuns(site)).toBe(7);
});
