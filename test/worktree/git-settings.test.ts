import { expect, vi } from 'vitest';
import { currentBranch, isDirty } from '../../src/git/branches.js';
import { eachChangedLines } from '../../src/git/changed-lines.js';
import { compare } from '../../src/git/compare.js';
import { git } from '../../src/git/git.js';
import { test } from './yard.js';

test('the user’s git settings and variables change nothing that is measured', async ({ site, yard }) => {
  const { repo } = yard;
  const text = (name) => `${name}\n`.repeat(20);
  const base = site.commit({ 'a.txt': '1\n2\n\n4\n5\n', one: text('one'), two: text('two') });
  const measure = async () => {
    const { commit } = await yard.work(
      'sed -i s/4/four/ a.txt; for f in one two; do mv $f new-$f; echo x >> new-$f; done',
    );
    const lines = [];
    await eachChangedLines(repo, base, commit, (piece) => lines.push(piece));
    const found = await git(repo, ['grep', '-l', '4', base, '--', 'a.txt']);
    return [lines, await compare(repo, base, commit), found, await currentBranch(repo), await isDirty(repo)];
  };
  const plain = await measure();
  expect(plain[0][0].added).toEqual([{ number: 4, text: 'four' }]);

  yard.sh(site.home, 'echo "* -diff" > attributes');
  const settings = `color.ui=always color.grep=always color.diff=always diff.renameLimit=1 diff.noprefix=true diff.context=9
    diff.interHunkContext=9 diff.external=false core.bigFileThreshold=1 core.attributesFile=~/attributes`;
  for (const setting of settings.split(/\s+/)) site.git('config', ...setting.split('='));
  const variables = {
    GIT_DIFF_OPTS: '-u3',
    GIT_EXTERNAL_DIFF: 'false',
    GIT_TRACE: '1',
    EDITOR: 'vi',
    GIT_SSH_COMMAND: 'ssh',
  };
  const config = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.pager', GIT_CONFIG_VALUE_0: 'false' };
  for (const [name, value] of Object.entries({ ...variables, ...config })) vi.stubEnv(name, value);
  expect(await measure()).toEqual(plain);
  site.write({ 'a.txt': 'edited' });
  expect(await isDirty(repo)).toBe(true);
});
