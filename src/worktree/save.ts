import { lstatSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { treeOf } from '../git/files.js';
import { filterSettings, readFilters } from '../git/filters.js';
import { git, tryGit } from '../git/git.js';
import { commitTree, createRef, findCommit } from '../git/refs.js';
import { type Repository, requireInPlace } from '../git/repository.js';
import { isWithin } from '../sandbox/policy.js';
import type { Snapshot } from '../task/attempt.js';
import { bytesOf, fileAt } from './byte-path.js';
import { type ChangedPaths, folderTest } from './drift.js';
import { readEncrypted } from './encrypted.js';
import { mendGitDir, resetHead } from './git-dir.js';
import { addFiles, storable, toolLeftovers, untrackedFiles } from './git-index.js';
import { provisionedTest } from './provisioned.js';
import { snapshotTree, withScratchIndex, workAmong } from './snapshot.js';
import { keepCopied } from './uncommittable.js';
import { grantOwnerAccess, isRealFolder, walk } from './walk.js';
import { recallWorktree, type SaveJob, type Worktree } from './worktree.js';

/**
 * Puts what an attempt left in a worktree under its ref. Any process may call it, any number of times: the
 * first snapshot stands. An attempt whose agent never started left what it began with.
 */
export async function saveWork(
  repo: Repository,
  path: string,
  job: SaveJob,
  changedPaths?: ChangedPaths,
): Promise<Snapshot> {
  requireInPlace(repo);
  const { ref } = job;
  const worktree = await recallWorktree(path);
  const holdsWork = worktree?.job?.ref === ref && isRealFolder(path);
  const tree = await (holdsWork ? takeWork(repo, { ...worktree, changedPaths }, job) : treeOf(repo, job.start)).catch(
    async (error: unknown) => {
      const saved = await findCommit(repo, ref);
      return saved === undefined ? Promise.reject(error) : treeOf(repo, saved);
    },
  );
  const made = await commitTree(repo, tree, [job.base], job.message);
  const commit = await createRef(repo, ref, made);
  return { ref, commit, tree: commit === made ? tree : await treeOf(repo, commit) };
}

/** Work is saved before its report is read. This is the one time that a snapshot's ref moves, and its files stay the same. */
export async function rewordSnapshot(
  repo: Repository,
  job: SaveJob,
  saved: Snapshot,
  message: string,
): Promise<Snapshot> {
  const commit = await commitTree(repo, saved.tree, [job.base], message);
  await git(repo, ['update-ref', job.ref, commit, saved.commit]);
  return { ...saved, commit };
}

async function takeWork(repo: Repository, noted: Worktree, job: SaveJob): Promise<string> {
  const encrypted = job.allowsSecrets ? undefined : await readEncrypted(repo, job.start);
  const worktree = { ...(await followMove(repo, noted)), encrypted };
  mendGitDir(worktree);
  // The snapshot does not need HEAD, so a second process that is saving the same work must not make this one fail.
  await resetHead(worktree).catch(() => {});
  const { newIgnoreRules } = await makeReadableByGit(worktree);
  const tree = await snapshotTree(worktree);
  if (newIgnoreRules) await saveHidden(repo, worktree, tree, `${job.ref}-ignored`);
  await keepCopied(repo, worktree, job.ref, worktree.provisioned?.copied ?? []);
  return tree;
}

const mostFiles = 1000;
const largestFile = 1024 * 1024;

/**
 * Puts the files that an agent's own ignore rules keep out of its snapshot under a ref of their own. Most are
 * build output, so they are no part of the result and there are limits, but a rule that is too wide hides work.
 */
function saveHidden(repo: Repository, worktree: Worktree, snapshot: string, ref: string): Promise<void> {
  return withScratchIndex(worktree, async (own) => {
    const earlierRules = `${own.index}.ignore`;
    await writeFile(earlierRules, (await tryGit(own, ['cat-file', 'blob', `${worktree.start}:.gitignore`])).stdout);
    await git(own, ['read-tree', snapshot]);
    const listed = await untrackedFiles(
      own,
      [worktree.ignoreRules, earlierRules].map((file) => `--exclude-from=${file}`),
    );
    const hidden = (await workAmong(listed, provisionedTest(own.cwd, own.provisioned)))
      .filter((path) => (storable(own.cwd, path)?.size ?? 0) <= largestFile)
      .sort((a, b) => a.length - b.length)
      .slice(0, mostFiles);
    if (hidden.length === 0) return;
    await git(own, ['read-tree', '--empty']);
    await addFiles(own, hidden);
    await createRef(
      repo,
      ref,
      await commitTree(repo, await git(own, ['write-tree']), [], 'Files hidden by new ignore rules'),
    );
  });
}

/** A worktree as it was written down, with its paths into the repository leading to where that is now. */
async function followMove(repo: Repository, worktree: Worktree): Promise<Worktree> {
  const former = dirname(dirname(worktree.gitDir));
  if (former === repo.commonDir) return worktree;
  const moved: Worktree = JSON.parse(JSON.stringify(worktree), (_, value) =>
    typeof value === 'string' && isWithin(former, value) ? repo.commonDir + value.slice(former.length) : value,
  );
  relinkObjects(moved);
  return { ...moved, settings: [...(moved.settings ?? []), ...filterSettings(await readFilters(repo))] };
}

function relinkObjects({ submodules = [] }: Worktree): void {
  for (const { lender, worktree } of submodules.flatMap(({ content }) => content ?? [])) {
    const info = join(worktree.gitDir, 'objects/info');
    if (isRealFolder(info)) writeFileAtomic.sync(join(info, 'alternates'), `${join(lender, 'objects')}\n`);
    relinkObjects(worktree);
  }
}

const readByGit = /(^|\/)\.git(ignore$|attributes$|modules$|\/)/;

/**
 * Readies what an agent left for git, which passes over a folder that it cannot read, and waits for ever on a
 * pipe named `.gitignore`. Says whether an ignore file has been written since the checkout.
 */
async function makeReadableByGit({
  cwd,
  aside,
  provisioned,
  changedPaths = {},
}: Worktree): Promise<{ newIgnoreRules: boolean }> {
  const notWork = new Set(provisioned?.excluded.map(bytesOf));
  const checkedOutAt = lstatSync(join(aside, 'index')).ctimeMs;
  const mayHoldChanges = folderTest(changedPaths);
  let newIgnoreRules = false;
  grantOwnerAccess(cwd, 0o700);
  await walk(cwd, (path, entry) => {
    if (entry.isDirectory())
      return (
        mayHoldChanges(path) &&
        !notWork.has(path) &&
        !toolLeftovers.includes(entry.name) &&
        grantOwnerAccess(fileAt(cwd, path), 0o700)
      );
    if (!readByGit.test(path)) return false;
    const file = fileAt(cwd, path);
    if (entry.isFIFO()) rmSync(file, { force: true });
    if (!entry.isFile()) return false;
    newIgnoreRules ||= entry.name === '.gitignore' && lstatSync(file).ctimeMs > checkedOutAt;
    return grantOwnerAccess(file, 0o400);
  });
  return { newIgnoreRules };
}
