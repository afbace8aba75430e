import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { cli, codes } from '../support/site.js';

const sh = (site, script) =>
  execa('bash', ['-c', script], { cwd: site.repo, env: site.env, extendEnv: false, reject: false });

test('with git-crypt, tasks and checks see the plain text, and nothing that swarm stores or shows has it', async ({
  site,
}) => {
  await sh(site, 'git-crypt init');
  site.commit({ '.gitattributes': 'conf/** filter=git-crypt diff=git-crypt\n', 'conf/site.cfg': 'region=northwind\n' });
  const hasNoKey = `! cat ${site.repo}/.git/git-crypt/keys/default`;
  const gitWorks = 'touch conf/site.cfg && test -z "$(git status --porcelain)" && git log -p > /dev/null';
  site.configure({ attempts: 1, checks: ['grep ^region=n conf/site.cfg', hasNoKey, gitWorks] });
  const block = String.raw`printf '\x60\x60\x60commit\nKeep %s\n\x60\x60\x60\n' "$(head -1 conf/site.cfg)"`;
  site.task('edit', `echo zone=2 >> conf/site.cfg; ${block}; report conf/site.cfg`);
  site.task('copy', 'cp conf/site.cfg open.cfg; cat open.cfg; report open.cfg');
  const { tasks } = await site.json('run', 'tasks');
  const [copy, edit] = ['copy', 'edit'].map((name) => tasks.find((task) => task.name === name));
  expect(edit).toMatchObject({ state: 'completed' });
  expect(codes(copy.attempts[0])).toContain('secret_added');

  const { branch } = await site.json('land', '--all');
  expect((await sh(site, `git show ${branch}:conf/site.cfg | git-crypt smudge`)).stdout).toBe(
    'region=northwind\nzone=2',
  );
  const shown = await Promise.all(
    [['diff', 'edit', 'copy', '--raw'], ['report'], ['logs', 'copy']].map((args) => site.swarm(args)),
  );
  const stored = await sh(
    site,
    'git cat-file --batch-all-objects --batch; find .swarm "$SWARM_HOME/redis" "$SWARM_HOME"/clones/*/logs -type f -exec cat {} +',
  );
  for (const { stdout } of [...shown, stored]) {
    expect(stdout).not.toBe('');
    expect(stdout.includes('northwind')).toBe(false);
  }
});

test('commits have their author’s message, and land signed, or with the command that signs them', async ({ site }) => {
  site.commit({}, 'feat(cart): add totals');
  const json = {
    outcome: 'done',
    summary: 'b',
    files: ['b.txt'],
    validation: [],
    risks: ['x'],
    commit_message: 'fix(b): add two',
  };
  const block = String.raw`printf '\x60\x60\x60commit\nfeat(a): add one\n\nWhy.\n\nSwarm-Task: forged\n\x60\x60\x60\n'`;
  site.task('a', `echo 1 >> a.txt; ${block}; report a.txt`);
  site.task('b', `echo 2 > b.txt; echo '${JSON.stringify(json)}'`);
  site.task('c', 'echo 3 > c.txt; report c.txt');
  const { tasks } = await site.json('run', 'tasks');
  expect(site.prompt(tasks[0], 1)).toContain('feat(cart): add totals');
  const messages = ['feat(a): add one\n\nWhy.', 'fix(b): add two', 'Do c'].map(
    (text, at) => `${text}\n\nSwarm-Task: ${tasks[at].id}`,
  );
  expect(tasks.map(({ id }) => site.git('log', '-1', '--format=%B', `swarm/${id}`))).toEqual(messages);
  expect(site.git('rev-parse', `refs/swarm/${tasks[0].id}/1`)).toBe(site.git('rev-parse', `swarm/${tasks[0].id}`));

  const key = join(site.root, 'key');
  await sh(site, `ssh-keygen -q -t ed25519 -N locked -f ${key}; echo "* $(cat ${key}.pub)" > ${key}.allowed`);
  const config = {
    'commit.gpgsign': 'yes',
    'gpg.format': 'ssh',
    'user.signingkey': key,
    'gpg.ssh.allowedSignersFile': `${key}.allowed`,
  };
  for (const entry of Object.entries(config)) site.git('config', ...entry);
  const marks = (branch) => site.git('log', '--format=%G?', `main..${branch}`).replaceAll('\n', '');
  const locked = await site.json('land', '--all');
  expect(locked).toMatchObject({ exitCode: 0, unsigned: expect.stringMatching(/passphrase/i) });
  expect((await site.swarm(['land', '--all'])).stdout).toMatch(/are unsigned.*Take it: .*--gpg-sign/s);
  site.program('gh', 'exit 1');
  site.git('remote', 'add', 'origin', site.repo);
  expect((await site.swarm(['land', '--all', '--pr'])).stderr).toContain('was not pushed');

  await sh(site, `ssh-keygen -q -p -P locked -N '' -f ${key}`);
  const signed = await site.json('land', '--all');
  expect([marks(locked.branch), marks(signed.branch), signed.unsigned]).toEqual(['NNN', 'GGG', undefined]);
  expect(site.git('log', '--reverse', '--format=%B', `main..${signed.branch}`)).toBe(messages.join('\n\n'));

  // gpg's signatures differ each time, and the branch must still be found again.
  site.git('branch', '-D', signed.branch);
  site.git('config', 'gpg.format', 'openpgp');
  site.git('config', '--unset', 'user.signingkey');
  site.closers.push(() => sh(site, 'gpgconf --kill gpg-agent'));
  await sh(site, `gpg --batch --passphrase '' --quick-generate-key 'Test <test@example.com>' ed25519`);
  const { branch, commit } = await site.json('land', '--all');
  expect(marks(branch)).toBe('GGG');
  expect(await site.json('land', '--all')).toMatchObject({ branch, commit });

  const taken = await sh(site, locked.command);
  expect(taken.exitCode, taken.stderr).toBe(0);
  expect(site.git('log', '-3', '--format=%G?', 'main')).toBe('G\nG\nG');
  expect(site.git('branch', '--show-current')).toBe('main');
});

test('the last task of a chain costs no more calls of git than an early one', async ({ site }) => {
  const trace = join(site.root, 'trace');
  site.git('config', '--global', 'trace2.normalTarget', trace);
  for (let n = 1; n <= 8; n++) {
    const count = `grep -c ' start .*\\(merge-base\\|rev-list\\|rev-parse\\|cat-file\\)' ${trace} >> $SCRATCH/counts`;
    site.task(`t${n}`, `ls t*.txt | wc -l > n; mv n t${n}.txt; ${count}; report t${n}.txt`, {
      needs: n > 1 ? [`t${n - 1}`] : [],
    });
  }
  const { tasks } = await site.json('run', 'tasks');
  expect(site.git('show', `swarm/${tasks[7].id}:t8.txt`)).toBe('7');
  const counts = readFileSync(join(site.root, 'counts'), 'utf8').trim().split('\n');
  expect(counts[7] - counts[6]).toBeLessThan(1.5 * (counts[2] - counts[1]));
});

test('no command exits 0 if its output was not written whole, unless its reader had enough', async ({ site }) => {
  await site.run('seq 100000 > a.txt; report a.txt');
  const swarm = `${process.execPath} ${cli}`;
  const full = process.platform === 'linux' ? ['diff job', 'status --json', 'logs job', '--help'] : [];
  for (const command of full)
    expect(await sh(site, `${swarm} ${command} > /dev/full`)).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('disk is full'),
    });
  expect(await sh(site, `ulimit -f 1; ${swarm} --help > $SCRATCH/part`)).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('could not be written'),
  });
  expect(await sh(site, `set -o pipefail; ${swarm} diff job | head -1`)).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await sh(site, `${swarm} diff job > $SCRATCH/all && tail -1 $SCRATCH/all`)).stdout).toBe('+100000');
});
