import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openRepository } from '../../src/git/repository.js';
import { saveWork } from '../../src/worktree/save.js';
import { recallWorktree } from '../../src/worktree/worktree.js';
import { test } from './yard.js';

function encrypt(site, yard) {
  yard.sh(site.repo, 'git-crypt init; git-crypt init -k ops');
  site.commit({
    '.gitattributes': 'conf/** filter=git-crypt\nops/** filter=git-crypt-ops\n',
    'conf/site.cfg': 'debug=false\nregion=northwind\nname=in the clear too\n',
    'ops/kéy.bin': Buffer.from('\0\x01northwind\0\x02'),
    'readme.txt': 'name=in the clear too\n',
  });
}

const objects = 'git cat-file --batch-all-objects --batch';

test('no way of handling an encrypted file puts its text or the key in any object', async ({ site, yard }) => {
  encrypt(site, yard);
  const key = join(site.repo, '.git/git-crypt/keys/default');
  const sealedBy = async (script) => {
    const { commit } = await yard.work(script);
    return yard.sh(site.repo, `git grep -al '^swarm encrypted' ${commit} | cut -d: -f2 | xargs`);
  };
  expect(await sealedBy('echo more >> conf/site.cfg; cp conf/site.cfg conf/new.cfg')).toBe('');
  expect(await sealedBy(`printf 'debug=false\\nname=in the clear too\\n' > example.cfg`)).toBe('');
  expect(await sealedBy('mv conf/site.cfg moved; echo more >> moved; cp ops/*.bin copy')).toBe('copy moved');
  expect(await sealedBy('grep region conf/site.cfg >> a.txt; base64 -w0 conf/site.cfg >> b.txt')).toBe('a.txt b.txt');
  expect(await sealedBy('sleep 1; sed -i /^conf/d .gitattributes')).toBe('conf/site.cfg');
  expect(await sealedBy(`echo '* filter=no-crypt' > conf/.gitattributes; echo x >> conf/site.cfg`)).toBe(
    'conf/site.cfg',
  );
  expect(await sealedBy('cp conf/site.cfg hidden; echo hidden >> .gitignore')).toBe('');
  expect(await sealedBy(`cp ${key} key; base64 ${key} > key.txt`)).toBe('key key.txt');
  expect(yard.sh(site.repo, `${objects} | grep -ac 'northwind\\|GITCRYPTKEY' || true`)).toBe('0');
  expect(yard.sh(site.repo, 'git show refs/swarm/job/3:moved | tail -n +2 | git-crypt smudge')).toMatch(
    /northwind.*more$/s,
  );
});

test('encrypted work is saved after the clone has moved', async ({ site, yard }) => {
  encrypt(site, yard);
  const { worktree } = await yard.work('echo one >> conf/site.cfg');
  const moved = `${site.repo} 100%free`;
  renameSync(site.repo, moved);
  const { job } = await recallWorktree(worktree.cwd);
  yard.sh(moved, `git update-ref -d ${job.ref}`);
  await saveWork(await openRepository(moved), worktree.cwd, job);
  expect(yard.sh(moved, `git show ${job.ref}:conf/site.cfg | git-crypt smudge`)).toMatch(/one$/);
  renameSync(moved, site.repo);
});

test.for(['./tools/upper', 'sh tools/upper %f'])(
  'the filter %s runs the user’s script, not the agent’s',
  async (clean, { site, yard }) => {
    site.git('config', 'filter.upper.clean', clean);
    site.commit({ '.gitattributes': '*.up filter=upper\n', 'tools/upper': '#!/bin/sh\ncat $1 | tr a-z A-Z\n' });
    const { commit } = await yard.work('echo "touch $SCRATCH/ran" >> tools/upper; echo quiet > new.up');
    expect(site.git('show', `${commit}:new.up`)).toBe('QUIET');
    expect(existsSync(join(site.root, 'ran'))).toBe(false);
  },
);

test('an encrypting filter that fails stores nothing, though the config does not require it', async ({
  site,
  yard,
}) => {
  site.git('config', 'filter.vault.clean', 'false');
  site.git('config', 'filter.vault.smudge', 'cat');
  site.commit({ '.gitattributes': '*.vault filter=vault\n' });
  await expect(yard.work('echo northwind > new.vault')).rejects.toThrow(/filter/);
  expect(yard.sh(site.repo, `${objects} | grep -ac northwind || true`)).toBe('0');
});
