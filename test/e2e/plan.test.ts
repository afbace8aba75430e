import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { read } from '../support/site.js';

const task = (name, parts = {}) => ({
  name,
  title: `Do ${name}`,
  text: `\`\`\`sh\necho ${name} >> a.txt; report a.txt\n\`\`\``,
  needs: [],
  scope: ['a.txt'],
  verify: [`grep ${name} a.txt`],
  ...parts,
});
const planOf = (tasks, questions = []) => ({ tasks, questions });
const names = (site, folder = 'tasks') => readdirSync(join(site.repo, folder)).sort();

/** A custom agent that gives these answers in turn, and keeps its prompts. */
function planner(site, answers, { before = '', ...settings } = {}) {
  site.write(Object.fromEntries(answers.map((answer, at) => [`../answer-${at + 1}`, JSON.stringify(answer)])));
  const script = `n=$(($(ls "$SCRATCH/prompts" | grep -c ^planner) + 1)); cat > "$SCRATCH/prompts/$SWARM_ROLE-$n"`;
  site.program('planner', `${script}\n${before}\nsed "s|@HERE@|$PWD|g" "${site.home}/answer-$n"`);
  site.configure({ agents: { planner: { command: ['planner'], env: ['SCRATCH'] } }, ...settings });
  return (number) => read(join(site.root, 'prompts', `planner-${number}`));
}

test.for(['codex', 'claude'])(
  '%s plans, mends its faults in the same session, and the plan lands',
  async (agent, { site }) => {
    const first = planOf([task('two', { needs: ['none'] }), task('one', { verify: ['test -f a.txt'] })]);
    const second = planOf([task('two', { needs: ['one'] }), task('one')], ['Which currency?']);
    const meddle = { sh: `echo one >> a.txt; echo x > ${site.repo}/b.txt` };
    const script = (prompt) => (prompt.includes('# Faults') ? [{ json: second }] : [meddle, { json: first }]);
    const model = await site.model(agent, script, { agent: 'stand-in' });

    const { stdout, stderr, exitCode } = await site.swarm(['plan', 'Count to two', '--agent', agent]);
    expect(exitCode, stderr + stdout).toBe(0);
    expect(stdout).toMatch(/1 +one +- +Do one\n2 +two +one +Do two\n\nThe planner asks:\n {2}\? Which currency\?/);
    expect(stdout).toMatch(/swarm run tasks$/);
    expect(model.prompts).toHaveLength(2);
    expect(model.prompts[0]).toContain('Count to two');
    expect(model.prompts[1]).toMatch(/two: it needs "none".*\n- one: `test -f a.txt` already passes/);
    expect(model.prompts[1]).not.toContain('Count to two');
    expect([site.git('status', '--short'), site.git('for-each-ref', '--format=%(refname)')]).toEqual([
      '',
      'refs/heads/main',
    ]);

    const { tasks } = await site.json('run', 'tasks');
    expect(tasks.map(({ proof }) => proof)).toEqual(['proven', 'proven']);
    expect(site.git('show', `${(await site.json('land')).branch}:a.txt`)).toBe('a\none\ntwo');
  },
);

test('a plan grants nothing, shows no secret, and says which faults still stand', async ({ site }) => {
  const secret = 'plum-7f3a9c1e5b2d8046';
  const text = `---\r\nnetwork: true\r\n---\r\nVerify: \`touch x\`\r\nUse ${secret.replace('-', '\u0007-')}`;
  const escapes = `echo x > ${site.home}/escaped; echo mine >> a.txt; false`;
  const verify = [
    escapes,
    'grep mine @HERE@/a.txt',
    'true',
    'no-such-program',
    'echo "',
    './later.sh',
    `grep ${secret} a.txt`,
  ];
  const answer = planOf(
    [{ ...task('wild', { text, verify, scope: ['**'] }), sandbox: false }],
    [`Is ${secret} right?`],
  );
  const prompt = planner(site, [answer, planOf([task('../up')])], { env: ['SHOP_KEY'], scope: ['a.txt'] });
  site.write({ 'PRD.md': `\uFEFF- [ ] Go wild with ${secret}\r\n` });
  site.env.SHOP_KEY = secret;

  const plan = await site.json('plan', 'PRD.md', '--agent', 'planner', '--out', 'tasks/new');
  expect(plan).toMatchObject({ exitCode: 0, tasks: [{ name: 'wild', step: 1, scope: ['a.txt'] }] });
  expect(plan.tasks[0].verify).toEqual(verify.map((run) => run.replace('@HERE@', '.').replace(secret, '[REDACTED]')));
  expect(plan.faults.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^`true` already passes/),
    '`no-such-program` cannot start: no-such-program was not found',
    expect.stringMatching(/^`echo "` cannot start/),
    expect.stringMatching(/looked like a secret/),
  ]);
  expect(plan.stderr).toContain('The first plan stands');
  expect(prompt(2)).toMatch(/- \[ \] Go wild[\s\S]*# Your earlier plan[\s\S]*already passes/);
  expect(JSON.stringify(plan) + prompt(2) + read(plan.tasks[0].file)).not.toContain(secret);
  expect(existsSync(join(site.home, 'escaped'))).toBe(false);
});

test('nothing is written or replaced while an error stands, and bad input costs no call', async ({ site }) => {
  const answer = planOf([task('fine'), task('Mine')]);
  planner(site, [answer, answer], { agent: 'planner' });
  site.write({ 'tasks/mine.txt': 'my own' });
  for (const args of [['PRD.md'], [' '], ['tasks'], ['Go', '--agent', 'planer'], ['Go', '--out', 'a.txt']])
    expect((await site.swarm(['plan', ...args])).exitCode, args.join(' ')).toBe(2);
  expect(names(site, '../../prompts')).toEqual([]);

  const { stdout, exitCode } = await site.swarm(['plan', 'Do', 'both']);
  expect(stdout).toContain('✗ Mine: its name is taken by the file mine.txt');
  expect([exitCode, names(site), names(site, '../../prompts').length]).toEqual([1, ['mine.txt'], 2]);
});

test('a set-up that fails is told to the user, and not to the planner', async ({ site }) => {
  planner(site, [planOf([task('one')])], { agent: 'planner', setup: ['exit 4'] });
  const { tasks, faults } = await site.json('plan', 'Count to one');
  expect(faults).toMatchObject([{ task: null, message: expect.stringMatching(/^no verify was tried.*`exit 4`/) }]);
  expect([tasks.length, names(site, '../../prompts')]).toEqual([1, ['planner-1']]);
});

test('Ctrl-C leaves no process, worktree, log or task', async ({ site }) => {
  planner(site, [], {
    agent: 'planner',
    before: 'echo $$ > "$SCRATCH/pid"; mv "$SCRATCH/pid" "$SCRATCH/busy"; sleep 100',
  });
  const planning = site.swarm(['plan', 'Take your time']);
  const pid = await site.told('busy');
  planning.kill('SIGINT');
  expect(await planning).toMatchObject({ exitCode: 130, stderr: expect.stringMatching(/No task was written.$/) });
  expect(() => process.kill(pid, 0)).toThrow();
  expect(globSync('clones/*/{logs,worktrees}/**', { cwd: site.env.SWARM_HOME, dot: true })).toEqual([]);
  expect(site.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(existsSync(join(site.repo, 'tasks'))).toBe(false);
});
