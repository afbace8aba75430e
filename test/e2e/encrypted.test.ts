import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { otherMachine, sharedRedis } from '../support/shared-redis.js';
import { codes, read } from '../support/site.js';

const sh = async (site, script) =>
  (await execa('bash', ['-c', script], { cwd: site.repo, env: site.env, extendEnv: false })).stdout;

async function encrypt(site) {
  await sh(site, 'git-crypt init');
  site.commit({ '.gitattributes': 'conf/** filter=git-crypt diff=git-crypt\n', 'conf/site.cfg': 'region=northwind\n' });
}

test('an edit to an encrypted file is not ready unseen, and no plain text reaches Redis or Slack', async ({
  site,
  slack,
}) => {
  await encrypt(site);
  await sharedRedis(site);
  const requirements = [{ quote: 'Do edit', met: true, evidence: 'It has region=northwind' }];
  const reviewer = await site.model('codex', [{ json: { requirements, defects: [], flags: [], notes: [] } }]);
  const settings = { project: 'shop', attempts: 1, checks: ['true'] };
  site.configure(settings);
  const block = String.raw`printf '\x60\x60\x60commit\nSet %s\n\x60\x60\x60\n' "$(tail -1 conf/site.cfg)"`;
  site.task('edit', `echo zone=west''wind >> conf/site.cfg; ${block}; report conf/site.cfg`, { review: 'codex' });
  site.task('crash', 'cp conf/site.cfg open.cfg; cat open.cfg >&2; exit 1');
  await site.swarm(['run', 'tasks']);
  const edit = await site.status('edit');
  expect([edit.state, edit.review.verdict]).toEqual(['completed', 'approved']);
  expect(site.git('log', '-1', '--format=%s', edit.commit)).toMatch(/^Set (?!.*westwind)/);
  expect(codes(edit.attempts[0], 'warning')).toEqual(['unreviewed']);
  expect(reviewer.prompts[0]).toMatch(/are encrypted.*conf\/site\.cfg/s);
  expect((await site.json('land')).branch).toBeFalsy();

  // A clone without the key would commit such a file as it is.
  const locked = otherMachine(site, 'locked', settings);
  const added = await locked.run('echo southwind > conf/new.cfg; report conf/new.cfg');
  expect(codes(added.attempts[0])).toEqual(['secret_added']);
  expect((await site.swarm(['diff', 'job'])).stderr).toContain('it holds a secret');
  expect((await locked.swarm(['diff', 'edit'])).exitCode).toBe(0);
  const stored = 'git cat-file --batch-all-objects --batch; find "$SCRATCH"/redis-* .swarm -type f -exec cat {} +';
  expect((await sh(locked, stored)).includes('northwind')).toBe(false);
  expect(JSON.stringify(slack.messages)).toContain('crash');
  expect(JSON.stringify(slack.messages)).not.toContain('northwind');
});

test('swarm exec keeps the plain text out of git and its files, also what is not committed yet', async ({ site }) => {
  await encrypt(site);
  site.write({ 'conf/site.cfg': 'region=northwind\ncity=eastwind\n' });
  const task = site.task('job', 'cat conf/site.cfg >&2; tail -1 conf/site.cfg > open.cfg; report open.cfg');
  const [handoff, status] = ['handoff', 'status'].map((name) => join(site.root, name));
  await site.swarm(['exec', task, handoff, status]);
  expect(read(handoff)).toContain('secret_added');
  const stored = await sh(site, `git cat-file --batch-all-objects --batch; cat ${handoff} ${status}`);
  expect(stored.match(/northwind|eastwind/g)).toBeNull();
  expect(read(join(site.repo, 'open.cfg'))).toBe('city=eastwind\n');
});
