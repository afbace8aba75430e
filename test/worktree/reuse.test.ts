import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { newMark } from '../../src/process/mark.js';
import { listIgnored, noteProvisioned } from '../../src/worktree/provisioned.js';
import { saveWork } from '../../src/worktree/save.js';
import { rememberWorktree } from '../../src/worktree/worktree.js';
import { eventually } from '../support/eventually.js';
import { addSubmodule, describeFolder, test } from './yard.js';

const forge = (file) => `cp -p ${file} ../was; printf X | dd of=${file} conv=notrunc; touch -r ../was ${file}`;
const diverge =
  'echo 1 > a.txt; git commit -qam 1; one=$(git rev-parse HEAD); git checkout -q HEAD^; echo 2 > a.txt; git commit -qam 2';
const gitDir = '"$(git rev-parse --absolute-git-dir)"';

const mischief = [
  forge('node_modules/dep/index.js'),
  forge('a.txt'),
  forge('lib/lib.txt'),
  'echo x > node_modules/dep/added.js; touch -r a.txt node_modules/dep/added.js node_modules/dep',
  'rm node_modules/dep/index.js',
  'chmod +x node_modules/dep/index.js',
  'rm -r pkg/node_modules; ln -s ../node_modules pkg/node_modules',
  'mkdir -p dist/deep empty; echo x > dist/deep/out.js; echo x > src/debug.log; echo "*" > src/.gitignore',
  'echo "* text eol=crlf" > .gitattributes; rm a.txt; git checkout a.txt',
  'echo x > "$(printf "caf\\351")"; echo x >> "$(printf "src/\\377")"; mkfifo pipe',
  'chmod 600 a.txt; chmod +x b.txt',
  'chmod 700 src',
  'chmod 700 .',
  'rm a.txt; ln -s b.txt a.txt',
  'rm -r src; ln -s "$SCRATCH/outside" src',
  'rm -r lib; ln -s "$SCRATCH/outside" lib',
  'rm b.txt; mkdir b.txt; echo x > b.txt/inside',
  'rm -r src/deep; echo x > src/deep',
  'rm src/deep/*; mv pkg other',
  'mkdir -p spare/app; cd spare; git init -q; echo x > app/file; echo x > file.log',
  'mkdir dist; echo x > dist/forced.js; echo x > tools/forced.log; git add -f dist/forced.js tools/forced.log',
  'echo x > "src/[t]wo.js"; echo x > ":(top)x"; echo x > "*"',
  'mv src/deep src/was; mv tools src/deep; mv src/was tools',
  'ln a.txt linked; echo more >> linked',
  'git init -q src; git init -q node_modules/dep',
  `${diverge}; git rebase $one`,
  `${diverge}; git merge $one`,
  'git bisect start; git update-ref refs/worktree/mine HEAD; git worktree lock .',
  `touch ${gitDir}/{index,HEAD}.lock`,
  `echo broken > ${gitDir}/index`,
  'git update-index --skip-worktree a.txt; git update-index --assume-unchanged b.txt; echo x | tee a.txt b.txt',
  'git sparse-checkout set pkg',
  'git config --worktree core.autocrlf true; git config --worktree user.name Other',
  'cd lib; echo x > new; git add new; git commit -qm x; git config user.name Other; git tag mine',
  'echo "gitdir: /nowhere" > .git',
  'rm .git; git init -q',
  `rm -r ${gitDir}`,
  'rm -r "$PWD"',
  'here=$PWD; cd ..; rm -r "$here"; ln -s "$SCRATCH/outside" "$here"',
  'here=$PWD; cd ..; mv "$here" "$here.old"; cp -a "$here.old" "$here"; rm -r "$here.old"',
];

const edits = [
  '',
  'echo new > a.txt; echo new > src/new.js',
  'git rm -qr src/deep; chmod +x b.txt',
  'git rm -qr src; echo file > src',
  'git rm -qr pkg',
  'git rm -qr tools',
  'git rm -qr pkg; ln -s src pkg',
  'echo 2 > lock',
  'mkdir -p node_modules/dep; echo tracked > node_modules/dep/other.js; git add -f node_modules',
  'echo "*.txt text eol=crlf" > .gitattributes',
  'git -C lib commit -q --allow-empty -m Next',
];

const install = `mkdir -p node_modules/dep tools spare; touch tools/made.log; cp lock node_modules/dep/index.js
  if [ -d pkg -a ! -L pkg ]; then mkdir pkg/node_modules; cp lock pkg/node_modules/own.js; fi`;

function project({ site, yard }, kind = 'a submodule') {
  yard.library('lib');
  const lib = kind === 'a submodule' ? `${addSubmodule} ../lib` : 'mkdir lib; echo lib > lib/lib.txt';
  yard.sh(site.repo, `${lib}; git config extensions.worktreeConfig true; mkdir src`);
  if (kind === 'a submodule') yard.sh(site.repo, 'echo x > "$(printf "src/\\377")"');
  yard.sh(site.root, 'mkdir outside; echo kept > outside/file');
  const files = {
    'src/deep/one.js': '1\n',
    'src/two.js': '2\n',
    'pkg/package.json': '{}\n',
    'tools/tool': '',
    lock: '1\n',
  };
  const first = site.commit({ ...files, '.gitignore': 'node_modules\ndist\n*.log\nswarm.yaml\n' });
  return edits.map((edit) => {
    yard.sh(site.repo, `git reset -q --hard ${first}; ${edit}`);
    return site.commit({});
  });
}

async function open(yard, slot, commit) {
  const worktree = await slot.open(commit, 'recipe');
  if (worktree.provisioned) return worktree;
  yard.sh(slot.path, install);
  const provisioned = await noteProvisioned(worktree, []);
  await slot.keepPreparation({ recipe: 'recipe', isInput: (path) => /lock|package.json/.test(path), provisioned });
  return { ...worktree, provisioned };
}

function commitDeeds(yard, { path }, deeds) {
  const inOwnFolder = (deed) => `(cd ${path} && [ "$(pwd -P)" = ${path} ] && { ${deed}; }) || true`;
  yard.sh(yard.site.root, deeds.map(inOwnFolder).join('\n'));
}

function describe(yard, { cwd, gitDir }) {
  return {
    root: statSync(cwd).mode,
    files: describeFolder(cwd, basename(cwd)),
    gitDir: describeFolder(gitDir, basename(cwd), /(^|\/)index$/),
    git: yard.sh(
      cwd,
      'export GIT_OPTIONAL_LOCKS=0; git status --porcelain=2 --branch --ignored; git ls-files -sv --recurse-submodules',
    ),
  };
}

test.for(['a submodule', 'plain folders'])(
  'with %s, after any mischief and at any next commit, a reused worktree is as a new one',
  { timeout: 300_000 },
  async (kind, { site, yard }) => {
    const commits = project({ site, yard }, kind);
    const fresh = [];
    for (const commit of commits) fresh.push(describe(yard, await open(yard, yard.slot(), commit)));
    const outside = describeFolder(join(site.root, 'outside'), 'outside');

    const round = fc.tuple(
      fc.array(fc.constantFrom(...mischief), { maxLength: 3 }),
      fc.nat(edits.length - 1),
      fc.boolean(),
    );
    // Each deed alone comes first, on a worktree whose set-up would otherwise be kept.
    const examples = [
      [mischief.map((deed, at) => (kind === 'a submodule' ? [[deed], at % 2] : [[deed], 0, true]))],
      [
        edits.flatMap((_, at) => [
          [[], at],
          [[], 0],
        ]),
      ],
    ];
    const property = fc.asyncProperty(fc.array(round, { minLength: 1, maxLength: 4 }), async (rounds) => {
      const slot = yard.slot();
      await open(yard, slot, commits[0]);
      for (const [deeds, next, isAgent] of rounds) {
        commitDeeds(yard, slot, deeds);
        if (isAgent) await slot.findChangedPaths().then(() => slot.markUntouched());
        expect(describe(yard, await open(yard, slot, commits[next])), deeds.join('\n')).toEqual(fresh[next]);
      }
      await slot.remove();
      await eventually(() => !existsSync(slot.path));
    });
    await fc.assert(property, { seed: 8, numRuns: 12, examples, endOnFailure: true });
    expect(describeFolder(join(site.root, 'outside'), 'outside')).toEqual(outside);
  },
);

test('a look at only the changedPaths finds the work and the ignored files that a look at everything does', {
  timeout: 300_000,
}, async ({ site, yard }) => {
  const [start] = project({ site, yard }, 'plain folders');
  const slot = yard.slot();
  let [made, narrowed] = [0, 0];
  const look = async (worktree, changedPaths) => {
    const job = { ref: `refs/swarm/job/${++made}`, base: start, start, message: 'Work', mark: newMark() };
    rememberWorktree({ ...worktree, job });
    const { tree } = await saveWork(yard.repo, slot.path, job, changedPaths);
    const ignored = await listIgnored({ ...worktree, changedPaths, index: join(worktree.aside, 'index') });
    return { tree, ignored, hidden: site.git('for-each-ref', '--format=%(tree)', `${job.ref}-ignored`) };
  };
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...mischief), { maxLength: 4 }), async (deeds) => {
    const worktree = await open(yard, slot, start);
    commitDeeds(yard, slot, deeds);
    const changedPaths = await slot.findChangedPaths();
    if (changedPaths.tracked === undefined) return;
    narrowed++;
    expect(await look(worktree, changedPaths)).toEqual(await look(worktree, {}));
  });
  await fc.assert(property, {
    seed: 8,
    numRuns: mischief.length + 25,
    examples: mischief.map((deed) => [[deed]]),
    endOnFailure: true,
  });
  expect(narrowed).toBeGreaterThan(mischief.length);
});

test('reuse leaves untouched files, set-up and submodules where they are', async ({ site, yard }) => {
  const commits = project({ site, yard });
  const slot = yard.slot();
  const times = () =>
    ['b.txt', 'lib/lib.txt', 'node_modules/dep/index.js'].map((file) => statSync(join(slot.path, file)).ctimeMs);
  await open(yard, slot, commits[0]);
  const before = times();
  yard.sh(slot.path, 'echo x > a.txt; mkdir node_modules/.cache; git commit -qam Work');
  expect((await open(yard, slot, commits[1])).provisioned).toBeDefined();
  expect(times()).toEqual(before);
});
