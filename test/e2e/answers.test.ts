import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { codes, outcomes, read } from '../support/site.js';
import { said } from './review-suite.js';

const long = { timeout: 300_000 };
/** A test for the stand-in's script: whether a line of its prompt is exactly this. */
const told = (line) => `grep -qx '${line}' "$PROMPT"`;
const askedAgain = `grep -q '^Give your report again' "$PROMPT"`;
const claim = (questions) =>
  JSON.stringify({ outcome: 'blocked', summary: 'Half.', files: ['half'], validation: [], risks: ['r'], questions });

function withReviewer(site) {
  site.program('judge', `cat > "$SCRATCH/review.$SWARM_TASK_ID"\ncat <<'JSON'\n${JSON.stringify(said())}\nJSON`);
  site.configure({ review: 'judge', agents: { judge: { command: ['judge'], env: ['SCRATCH'] } } });
  return ({ id }) => read(join(site.root, `review.${id}`));
}

async function revise(site, name, note) {
  const { tasks, stderr } = await site.json('retry', name, '-m', note);
  if (!tasks) throw new Error(stderr);
  return (await site.json('wait', tasks[0].id)).tasks[0];
}

const standings = async (site) => (await site.json('report')).tasks.map(({ name, standing }) => `${name} ${standing}`);

describe.concurrent('answers and revisions', () => {
  test('a question waits through a later night, and its answer lets all go on', long, async ({ site }) => {
    const reviewOf = withReviewer(site);
    const question = 'Euros or <b>dollars</b>?';
    const script = `if ${askedAgain}; then echo '${claim([question, ' '])}'
      elif ${told('Euros')}; then test -e half && touch rest; report rest
      else touch half; OUTCOME=blocked report half; fi`;
    site.task('asks', script, { repeat: true });
    site.task('follows', 'test -e rest && touch last; report last', { needs: ['asks'] });
    site.task(
      'gives-up',
      `if ${askedAgain}; then echo '${claim([])}'; else touch half; OUTCOME=blocked report half; fi`,
    );
    const [asks, follows, givesUp] = (await site.json('run', 'tasks')).tasks;
    const command = `swarm retry ${asks.id} -m "your answer"`;
    expect(asks).toMatchObject({ reason: 'question', questions: [question], attempts: [{ outcome: 'question' }] });
    expect(follows).toMatchObject({ reason: 'blocked', questions: [], cause: expect.stringContaining(command) });
    expect([givesUp.reason, codes(givesUp.attempts[0])]).toEqual(['rejected', ['gave_up']]);

    const night = await site.json('run', 'tasks');
    expect(night.tasks).toMatchObject([{ name: 'follows', reason: 'blocked' }]);
    expect(await standings(site)).toEqual(['asks stuck', 'gives-up failed', 'follows failed']);
    for (const args of [['status'], ['report'], ['report', '--markdown']]) {
      const { stdout } = await site.swarm(args);
      expect(stdout).toMatch(/Waiting for you \(1\)\s+.*asks[^✗]*Euros or <b>dollars<\/b>\?[^✗]*-m "your answer"/);
    }
    expect((await site.swarm(['retry', 'asks'])).stderr).toContain('needs an answer');

    const answered = await revise(site, 'asks', 'Euros');
    expect([outcomes(answered), answered.questions]).toEqual([['question', 'verified'], []]);
    expect(site.changed(answered.commit)).toEqual(['half', 'rest']);
    for (const prompt of [site.prompt(answered, 2), reviewOf(answered)])
      expect(prompt).toContain(`> ${question}\n\nThe owner answered:\n\nEuros`);
    expect((await site.json('wait', 'follows')).tasks).toMatchObject([{ id: night.tasks[0].id, state: 'completed' }]);
  });

  test('revisions follow each other, and the result stands until one completes', long, async ({ site }) => {
    const reviewOf = withReviewer(site);
    const script = `if ${told('Crash')}; then echo junk > first; exit 1
      elif ${told('Nothing')}; then report
      elif ${told('Add third')}; then await go; echo 3 > third; report third
      elif ${told('Add second')}; then echo 2 > second; report second
      else echo 1 > first; report first; fi`;
    const first = await site.run(script, { attempts: 2 });
    const second = await revise(site, 'job', 'Add second');
    expect(second).toMatchObject({ state: 'completed', base: first.base, revises: first.id });
    expect(await site.status(first.id)).toMatchObject({ supersededBy: second.id, branch: null });
    expect((await site.swarm(['retry', first.id, '-m', 'x'])).stderr).toContain(`Revise ${second.id}`);

    const crashed = await revise(site, 'job', 'Crash');
    expect(site.changed(crashed.attempts[1].ref)).toEqual(['first', 'second']);
    const unchanged = await revise(site, second.id, 'Nothing');
    expect(unchanged.attempts.map((attempt) => codes(attempt))).toEqual([['no_change'], ['no_change']]);
    expect(await site.json('land', 'job')).toMatchObject({ landed: [second.id] });

    await site.swarm(['drop', 'job']);
    await site.swarm(['retry', 'job', '-m', 'Add third']);
    await site.swarm(['submit', site.task('uses', 'cp third fourth; report fourth', { needs: [second.id] })]);
    await site.until('uses', ({ waiting }) => waiting?.on === 'needs');
    expect((await site.swarm(['retry', second.id, '-m', 'x'])).stderr).toContain('being done again already');
    site.tell('go');
    const [third, uses] = (await site.json('wait', 'job', 'uses')).tasks;
    expect(uses).toMatchObject({ state: 'completed', base: third.commit });
    expect(reviewOf(third)).toMatch(/\nAdd second\n.*\nAdd third\n/s);
    expect((await site.swarm(['diff', 'job', '--since-last', '--stat'])).stdout).toMatch(/^ third .*\n 1 file/);
    expect(await site.json('land', 'uses')).toMatchObject({ landed: [third.id, uses.id], held: [] });
  });

  test('a revision lands whether its result was merged before it or meanwhile', long, async ({ site }) => {
    site.configure({ checks: ['true'] });
    const script = `if ${told('Add more')}; then echo m > more; report more
      elif ${told('Remove extra')}; then rm extra; report extra
      else echo k > kept; echo e > extra; report kept extra; fi`;
    await site.run(script);
    const old = await site.json('land', 'job');
    const smaller = await revise(site, 'job', 'Remove extra');
    site.git('merge', '-q', '--ff-only', old.branch);
    await site.swarm(['clean']);
    expect(await standings(site)).toEqual([expect.stringMatching(/job (ready|review)/), 'job closed']);
    site.git('merge', '-q', '--ff-only', (await site.json('land', 'job')).branch);
    expect(site.git('show', '--format=', '--name-status')).toBe('D\textra');
    expect(await standings(site)).toEqual(['job closed', 'job closed']);

    await site.swarm(['clean']);
    const tip = site.commit({ 'later.txt': 'x' });
    const added = await revise(site, 'job', 'Add more');
    expect(added).toMatchObject({ state: 'completed', base: tip, revises: smaller.id });
    expect(site.changed(added.commit)).toEqual(['more']);
  });

  test('a task is revised on the revision of what it needs', long, async ({ site }) => {
    site.task('a', `if ${told('Rename')}; then mv old new; report new; else echo a > old; report old; fi`);
    site.task('b', `if ${told('Follow')}; then ls new > uses; else ls old > uses; fi; report uses`, { needs: ['a'] });
    await site.swarm(['run', 'tasks']);
    const a = await revise(site, 'a', 'Rename');
    const b = await revise(site, 'b', 'Follow');
    expect([b.base, site.git('show', `${b.commit}:uses`)]).toEqual([a.commit, 'new']);
    expect(await site.json('land', 'b')).toMatchObject({ landed: [a.id, b.id] });
  });

  test('a result stands again if its revision is dropped or fails after all', long, async ({ site }) => {
    site.configure({ checks: ['true'] });
    const first = await site.run(`if ${told('Rename')}; then mv old new; report new; else touch old; report old; fi`);
    const revision = await revise(site, 'job', 'Rename');
    const uses = site.task('uses', 'cp new copy; report copy', { needs: [first.id] });
    const [{ id }] = (await site.json('run', uses)).tasks;
    expect(await site.json('drop', 'job')).toMatchObject({ reinstated: [first.id], stranded: [id] });
    expect(await site.status('job')).toMatchObject({ id: first.id, supersededBy: null, branch: first.branch });
    expect(await site.json('land')).toMatchObject({ landed: [first.id], skipped: [], held: [{ id, reason: 'needs' }] });

    const again = await revise(site, 'job', 'Rename');
    expect(again).toMatchObject({ revises: first.id, state: 'completed', id: expect.not.stringMatching(revision.id) });
    await site.swarm(['verify', 'job', '--check', 'test -e old']);
    expect((await site.status(first.id)).supersededBy).toBe(null);
    expect(site.git('rev-parse', first.branch)).toBe(first.commit);
  });

  test('the report keeps what needs a decision from every run, and lets the rest go', long, async ({ site }) => {
    site.task('good', 'touch good; report good');
    site.task('bad', 'exit 1', { attempts: 1 });
    site.task('slow', 'await go; report', { allow: ['no-change'] });
    await site.swarm(['submit', 'tasks']);
    const [good] = (await site.json('wait', 'good', 'bad')).tasks;
    await site.swarm(['run', site.task('next', 'exit 1', { attempts: 1 })]);
    site.tell('go');
    await site.swarm(['wait', 'slow']);
    expect(await standings(site)).toEqual(['bad failed', 'next failed', 'good review', 'slow closed']);

    site.git('merge', '-q', good.branch);
    await site.swarm(['run', site.task('bad', 'touch b; report b')]);
    expect(await standings(site)).toEqual(['next failed', 'bad review']);
    site.git('reset', '-q', '--hard', good.base);
    expect(await standings(site)).toEqual(['next failed', 'good review', 'bad review']);
  });
});
