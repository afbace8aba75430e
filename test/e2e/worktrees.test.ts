import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { isAlive } from '../support/processes.js';
import { outcomes, read } from '../support/site.js';

test('16 tasks start at once from origin/main, which is fetched first', async ({ site }) => {
  site.git('clone', '-q', '--bare', '.', '../origin.git');
  site.git('remote', 'add', 'origin', '../origin.git');
  const tip = site.commit({ 'a.txt': 'newer\n' });
  site.git('push', '-q', '../origin.git', 'main');
  site.git('reset', '-q', '--hard', 'HEAD^');
  site.configure({ base: 'origin/main' });
  const config = read(join(site.repo, '.git/config'));
  for (let number = 0; number < 16; number++) site.task(`t${number}`, `echo x > f${number}; report f${number}`);

  const { tasks } = await site.json('run', 'tasks', '-j', '16');
  expect(tasks.map((task) => [task.base, ...outcomes(task)])).toEqual(Array(16).fill([tip, 'verified']));
  expect(site.git('branch', '--format=%(refname:short)').split('\n')).toHaveLength(17);
  expect(read(join(site.repo, '.git/config'))).toBe(config);
});

test('the user’s stash, index and edits are untouched, and the agent is told not to stash', async ({ site }) => {
  site.write({ 'a.txt': 'stashed\n' });
  site.git('stash', '-q');
  site.write({ 'a.txt': 'staged\n' });
  site.git('add', 'a.txt');
  site.write({ 'b.txt': 'unstaged\n' });
  const state = () => ['stash list', 'diff', 'diff --cached'].map((command) => site.git(...command.split(' ')));
  const before = state();

  const { tasks, stderr } = await site.json('run', site.task('job', 'cat a.txt > copy.txt; report copy.txt'));
  expect(site.git('show', `${tasks[0].commit}:copy.txt`)).toBe('a');
  expect(state()).toEqual(before);
  expect(stderr).toContain('The checkout is dirty');
  expect(site.prompt(tasks[0], 1)).toContain('Do not use git stash');
});

test('a deleted worktree is rebuilt, and the checkout never stands in for it', async ({ site }) => {
  const task = await site.run(`
    [ $SWARM_ATTEMPT = 1 ] && { rm -rf "$PWD"; report a.txt; exit; }
    pwd > where.txt; report where.txt`);
  expect(outcomes(task)).toEqual(['crashed', 'verified']);
  expect(site.git('show', `${task.commit}:where.txt`)).toContain(site.env.SWARM_HOME);
  expect(site.git('status', '--porcelain', '--branch')).toBe('## main');
});

test('nothing that swarm provisioned enters a commit, whatever .gitignore becomes', async ({ site }) => {
  site.commit({ '.gitignore': 'tasks/\nswarm.yaml\nnode_modules/\n.env\nvendor/\n' });
  site.write({ '.env': 'MODE=test\n', 'vendor/lib.js': '' });
  site.configure({ copy: ['.env', 'vendor'], setup: 'ln -s /usr/lib node_modules; echo built > built.txt' });
  const script = 'test -f .env -a -f vendor/lib.js || exit 1; : > .gitignore; git add -Af; git commit -qm all';
  const task = await site.run(`${script}; report .gitignore`);
  expect(outcomes(task)).toEqual(['verified']);
  expect(site.changed(task.commit)).toEqual(['.gitignore']);
});

test('no hook and no signer runs, so neither can lose or hold up the work', async ({ site }) => {
  const trap = `#!/bin/sh\ntouch ${site.root}/ran; sleep 300\n`;
  const hooks = ['pre-commit', 'post-checkout', 'reference-transaction', 'post-index-change'];
  site.write({ ...Object.fromEntries(hooks.map((hook) => [`.git/hooks/${hook}`, trap])), '.git/signer': trap });
  site.git('config', 'commit.gpgsign', 'true');
  site.git('config', 'gpg.program', join(site.repo, '.git/signer'));
  expect((await site.run('echo x >> a.txt; report a.txt')).state).toBe('completed');
  expect(existsSync(join(site.root, 'ran'))).toBe(false);
});

test('a failing set-up ends the task before any agent starts, and is tried again at the next submit', async ({
  site,
}) => {
  site.configure({ setup: 'echo "no registry"; exit 4' });
  const file = site.task('job', 'tell started; echo x >> a.txt; report a.txt');
  const [task] = (await site.json('run', file)).tasks;
  expect(task).toMatchObject({ reason: 'setup_failed', attempts: [{ outcome: 'setup_failed' }] });
  expect(read(task.handoffFile)).toContain('no registry');
  expect(existsSync(join(site.root, 'started'))).toBe(false);
  site.configure({});
  expect((await site.json('run', file)).tasks[0].state).toBe('completed');
});

test.skipIf(process.platform !== 'linux')(
  'all that the agent started is gone before the checks, even if it ignores TERM or holds stdout',
  async ({ site }) => {
    const task = await site.run(`
    bash -c 'trap "" TERM; echo $$ > $SCRATCH/stubborn; while :; do sleep 0.1; done' &
    (setsid env -i bash -c "echo \\$\\$ > $SCRATCH/daemon; exec sleep 300" &)
    await stubborn; await daemon; echo x >> a.txt; report a.txt`);
    expect(outcomes(task)).toEqual(['verified']);
    expect([await site.told('stubborn'), await site.told('daemon')].filter(isAlive)).toEqual([]);
  },
);

test('a custom agent gets the prompt as a file, and a stdin that ends', async ({ site }) => {
  site.program(
    'mine',
    'cmp "$2" - && echo x >> a.txt && printf "## Summary\\nOutcome: done\\n## Files Changed\\n- a.txt\\n## Validation\\nNot run.\\n## Remaining Risks\\n- Few.\\n"',
  );
  site.configure({ agent: 'mine', agents: { mine: { command: ['mine', '--file', '{prompt_file}'] } } });
  expect(outcomes(await site.run(''))).toEqual(['verified']);
});
