import { cp, mkdir, readFile, rename } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { slotFolderOf } from '../config/home.js';
import type { Settings } from '../config/settings.js';
import { messageOf } from '../error/swarm-error.js';
import { encrypts, filterSettings, readFilters } from '../git/filters.js';
import { git, gitClient } from '../git/git.js';
import { type Repository, withRepositoryLock } from '../git/repository.js';
import type { BytePath } from './byte-path.js';
import { CheckoutError, checkOutFiles, copyIndex, ignoreFilesOf, pinIgnoreRules, shortGitError } from './check-out.js';
import { encryptedInIndex } from './encrypted.js';
import { resetGitState } from './git-dir.js';
import { updateIndex } from './git-index.js';
import { lfsFix, lfsSettings, requireLfsFilter } from './lfs.js';
import { makeWorktreesFolder } from './places.js';
import { listIgnored } from './provisioned.js';
import { checkOutSubmodules, findSubmodules } from './submodules.js';
import { asideOf, type Worktree } from './worktree.js';

export interface CheckoutOptions {
  lfs: Settings['lfs'];
  /** The user's own commit. Only it may name a server for submodules or Git LFS. */
  pinned: string;
}

const fixes: [sign: RegExp, fix: string][] = [
  [/git-lfs|filter lfs/, lfsFix],
  [/git-crypt/, 'Install git-crypt, and run `git-crypt unlock` in your checkout'],
  [/filter/, 'Install the filter that .gitattributes names, or correct its command in your git config'],
  [/promisor/, 'This partial clone lacks files: make its remote reachable'],
];

/** A detached worktree: a branch for each attempt would be left behind by a crash. */
export async function createWorktree(
  repo: Repository,
  path: string,
  start: string,
  { lfs, pinned, ignoreFiles }: CheckoutOptions & { ignoreFiles: string[] },
): Promise<Worktree> {
  try {
    const aside = asideOf(path);
    await mkdir(aside, { recursive: true, mode: 0o700 });
    const client = await gitClient(repo);
    // git names its own folder for a worktree after the path, and that name must never pass to another worktree.
    const slot = slotFolderOf(path);
    // Only the bookkeeping is locked. The files are written outside the lock, beside other worktrees'.
    await withRepositoryLock(repo, () => client.raw(['worktree', 'add', '--detach', '--no-checkout', slot, start]));
    const gitDir = resolve(slot, (await readFile(join(slot, '.git'), 'utf8')).replace(/^gitdir: |\n$/g, ''));
    await mkdir(path, { recursive: true });
    await rename(join(slot, '.git'), join(path, '.git'));
    const settings = [...(await lfsSettings(repo, lfs, start, pinned)), ...filterSettings(await readFilters(repo))];
    const worktree: Worktree = { cwd: path, gitDir, aside, start, settings, ignoreRules: join(aside, 'ignore') };
    worktree.submodules = await findSubmodules(repo, worktree, pinned);
    await checkOut(worktree, ignoreFiles);
    await requireLfsFilter(worktree);
    return worktree;
  } catch (error) {
    if (error instanceof CheckoutError) throw error;
    const said = messageOf(error);
    const [, fix = 'Mend that, or set SWARM_HOME to another folder'] = fixes.find(([sign]) => sign.test(said)) ?? [];
    throw new CheckoutError(`cannot make a worktree (${shortGitError(said)})`, fix);
  }
}

/** Puts a worktree's tracked files and git state at `start`. A new one passes here too: git copies the user's sparse patterns into it. */
export async function checkOut(worktree: Worktree, ignoreFiles: string[], only?: BytePath[]): Promise<void> {
  await resetGitState(worktree);
  await pinIgnoreRules(worktree, ignoreFiles);
  copyIndex(await checkOutFiles(worktree, only), join(worktree.gitDir, 'index'));
  // The agent's git has no key, so it would take every encrypted file for a changed one.
  if (worktree.settings?.some((setting) => encrypts(setting.split('=', 1)[0] ?? '')))
    await updateIndex(worktree, ['--assume-unchanged', '--stdin'], [...(await encryptedInIndex(worktree)).keys()]);
  await checkOutSubmodules(worktree, worktree.gitDir);
}

/** The user's own checkout, seen as a worktree. `ownFiles` are swarm's, and count as nobody's work. */
export async function worktreeInPlace(
  repo: Repository,
  head: string,
  aside: string,
  ownFiles: string[],
): Promise<Worktree> {
  const { cwd } = repo;
  const gitDir = await git(repo, ['rev-parse', '--absolute-git-dir']);
  const worktree: Worktree = { cwd, gitDir, aside, start: head, ignoreRules: join(aside, 'ignore'), inPlace: true };
  const own = { cwd, gitDir, index: join(aside, 'index') };
  await cp(join(gitDir, 'index'), own.index, { preserveTimestamps: true }).catch(() => git(own, ['read-tree', head]));
  await makeWorktreesFolder(repo);
  await pinIgnoreRules(worktree, await ignoreFilesOf(repo));
  const submodules = await findSubmodules(repo, worktree, head);
  const ignored = (await listIgnored({ ...own, submodules })).map((path) => path.replace(/\/$/, ''));
  const excluded = [...ignored, ...ownFiles.map((file) => relative(cwd, file))];
  return { ...worktree, submodules, provisioned: { excluded, written: {} } };
}
