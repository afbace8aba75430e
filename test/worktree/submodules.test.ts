import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { changesBetween } from '../../src/git/compare.js';
import { isContained } from '../../src/git/contained.js';
import { git } from '../../src/git/git.js';
import { worktreeInPlace } from '../../src/worktree/create.js';
import { listIgnored, noteProvisioned } from '../../src/worktree/provisioned.js';
import { snapshotTree } from '../../src/worktree/snapshot.js';
import { resolveUrl } from '../../src/worktree/submodule-source.js';
import { editedSubmodules } from '../../src/worktree/submodules.js';
import { addSubmodule, describeFolder, test } from './yard.js';

/** The site gets the submodule `vendor/lib`, which has the submodule `inner`. */
function withSubmodules({ site, yard }) {
  yard.library('inner');
  const lib = yard.library('lib', `${addSubmodule} ../inner; echo '*.o' > .gitignore`);
  yard.sh(lib, 'git tag v1');
  yard.sh(
    site.repo,
    `${addSubmodule} ../lib vendor/lib; git -c protocol.file.allow=always submodule -q update --init --recursive`,
  );
  return { lib, base: site.commit({}) };
}

test('submodules come from the user’s copies, which are only read', async ({ site, yard }) => {
  withSubmodules({ site, yard });
  yard.sh(site.home, 'rm -rf lib inner');
  const users = () => [site.git('config', '-l'), describeFolder(join(site.repo, '.git/modules'), 'modules')];
  const before = users();
  const { commit, output } =
    await yard.work(`cat vendor/lib/inner/inner.txt; git status -s; git -C vendor/lib describe --tags
    echo x > vendor/lib/built.o; echo x > a.txt`);
  expect(output).toBe('inner\nv1');
  expect(site.changed(commit)).toEqual(['a.txt']);
  expect(users()).toEqual(before);
});

test('those that the user lacks are fetched once, and one that cannot be is named', async ({ site, yard }) => {
  const { lib } = withSubmodules({ site, yard });
  yard.sh(site.repo, `git submodule -q deinit --all; rm -rf .git/modules; mv ${lib} ${lib}.away`);
  await expect(yard.work('')).rejects.toThrow(
    /submodule vendor\/lib needs commit .*cannot be fetched.*git submodule update/,
  );
  site.git('config', 'submodule.vendor/lib.update', 'none');
  expect((await yard.work('ls -A vendor/lib')).output).toBe('');

  yard.sh(site.repo, `git config --unset submodule.vendor/lib.update; mv ${lib}.away ${lib}`);
  expect((await yard.work('cat vendor/lib/inner/inner.txt')).output).toBe('inner');
  rmSync(lib, { recursive: true });
  expect((await yard.work('cat vendor/lib/lib.txt')).output).toBe('lib');
  expect(existsSync(join(site.repo, '.git/modules'))).toBe(false);
});

test('a URL from an agent’s commit is never used', async ({ site, yard }) => {
  const { base } = withSubmodules({ site, yard });
  const other = yard.library('other');
  const id = yard.sh(other, 'git rev-parse HEAD');
  yard.sh(
    site.repo,
    `git config --remove-section submodule.vendor/lib
    git config -f .gitmodules submodule.vendor/lib.url ${other}; git add .gitmodules
    git update-index --cacheinfo 160000,${id},vendor/lib; git commit -qm Redirect`,
  );
  await expect(yard.work('', { pinned: base })).rejects.toThrow('cannot be fetched');
  expect((await yard.work('cat vendor/lib/other.txt')).output).toBe('other');
});

test('work inside a submodule is saved as plain files, and is known for no result', async ({ site, yard }) => {
  const { base } = withSubmodules({ site, yard });
  const deeds = {
    'vendor/lib/lib.txt': 'echo work > vendor/lib/lib.txt',
    'vendor/lib/inner/new.txt': 'echo work > vendor/lib/inner/new.txt',
    'vendor/lib/new.txt':
      'cd vendor/lib; echo work > new.txt; git add .; git commit -qm x; cd ../..; git commit -qam x',
    'vendor/lib/hidden.txt': 'echo vendor >> .gitignore; echo work > vendor/lib/hidden.txt; rm vendor/lib/.git',
  };
  for (const [file, script] of Object.entries(deeds)) {
    const { commit } = await yard.work(script);
    expect(site.git('show', `${commit}:${file}`)).toBe('work');
    expect(await editedSubmodules(yard.repo, base, commit)).toContain('vendor/lib');
  }
  const added = await yard.work(`${addSubmodule} ${join(site.home, 'inner')} second`);
  expect(await editedSubmodules(yard.repo, base, added.commit)).toEqual(['second']);
});

test('a submodule may be moved to a commit that exists, removed, or taken in', async ({ site, yard }) => {
  const { lib, base } = withSubmodules({ site, yard });
  const next = yard.sh(lib, 'echo 2 > lib.txt; git commit -qam Next; git rev-parse HEAD');
  const moved = await yard.work('cd vendor/lib; git fetch -q; git checkout -q origin/main');
  expect(site.git('rev-parse', `${moved.commit}:vendor/lib`)).toBe(next);
  site.git('config', 'submodule.vendor/lib.ignore', 'all');
  expect(await changesBetween(yard.repo, base, moved.commit)).toEqual([{ status: 'M', path: 'vendor/lib' }]);
  expect(await isContained(yard.repo, moved.commit, base)).toBe(false);
  site.git('config', '--unset', 'submodule.vendor/lib.ignore');
  const removed = await yard.work('rm -r vendor/lib; : > .gitmodules');
  expect(site.changed(removed.commit)).toEqual(['.gitmodules', 'vendor/lib']);
  const taken = await yard.work('echo x > vendor/lib/lib.txt; : > .gitmodules');
  for (const { commit } of [moved, removed, taken]) expect(await editedSubmodules(yard.repo, base, commit)).toEqual([]);
  const emptyCommit = await yard.work('git -C vendor/lib commit -q --allow-empty -m x; git commit -qam x');
  expect(site.changed(emptyCommit.commit)).toEqual([]);
});

test('what set-up writes in a submodule is not the agent’s work', async ({ site, yard }) => {
  const { base } = withSubmodules({ site, yard });
  const worktree = await yard.slot().open(base, undefined);
  yard.sh(worktree.cwd, 'echo x > vendor/lib/inner/config.h; echo x >> vendor/lib/lib.txt');
  const provisioned = await noteProvisioned(worktree, []);
  expect(await snapshotTree({ ...worktree, provisioned })).toBe(site.git('rev-parse', 'HEAD^{tree}'));
});

test('an edit in a submodule of the user’s own checkout is seen', async ({ site, yard }) => {
  const { base } = withSubmodules({ site, yard });
  const worktree = await worktreeInPlace(yard.repo, base, yard.sh(site.root, 'mkdir aside; realpath aside'), []);
  expect(await snapshotTree(worktree)).toBe(site.git('rev-parse', 'HEAD^{tree}'));
  site.write({ 'vendor/lib/lib.txt': 'work\n' });
  expect(site.git('show', `${await snapshotTree(worktree)}:vendor/lib/lib.txt`)).toBe('work');
});

test('swarm runs nothing that an agent configured, in a submodule, a nested repository or the worktree', async ({
  site,
  yard,
}) => {
  withSubmodules({ site, yard });
  site.git('config', 'extensions.worktreeConfig', 'true');
  const ran = join(site.root, 'ran');
  const { worktree } = await yard.work(`git init -q nested; echo x > nested/file; git -C nested add .
    for folder in vendor/lib vendor/lib/inner nested .; do (
      cd $folder; echo '* filter=mine' > .gitattributes; touch -d tomorrow *
      for key in filter.mine.clean core.fsmonitor; do git config --worktree $key 'touch ${ran}; cat'; done
    ) done`);
  const own = { ...worktree, index: join(worktree.aside, 'index') };
  await listIgnored(own);
  await git(own, ['add', '--update']);
  expect(existsSync(ran)).toBe(false);
  yard.sh(worktree.cwd, 'git -c core.fsmonitor=false status');
  expect(existsSync(ran)).toBe(true);
});

test('files in the folder of a link that nothing declares are ordinary work', async ({ site, yard }) => {
  yard.sh(
    site.repo,
    'mkdir stray; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),stray; git commit -qm Stray',
  );
  expect(site.changed((await yard.work('')).commit)).toEqual([]);
  const { commit } = await yard.work('cd stray; git init -q; echo x > new; git add .; git commit -qm x');
  expect(site.changed(commit)).toEqual(['stray', 'stray/new']);
});

test.for([
  ['../lib.git', 'https://example.com/team/shop.git', 'https://example.com/team/lib.git'],
  ['../../other/lib', 'git@example.com:team/shop', 'git@example.com:other/lib'],
  ['./lib', '/srv/shop/', '/srv/shop/lib'],
  ['ssh://example.com/lib', '/srv/shop', 'ssh://example.com/lib'],
])('%s beside %s', ([url, parent, resolved]) => expect(resolveUrl(url, parent)).toBe(resolved));
