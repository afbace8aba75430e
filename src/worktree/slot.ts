import { diffTree, git } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { startRemoving } from '../process/folders.js';
import { asBytes, type BytePath, bytesOf, fileAt, textOf } from './byte-path.js';
import { ignoreFilesOf } from './check-out.js';
import { type CheckoutOptions, checkOut, createWorktree } from './create.js';
import { type ChangedPaths, changedPathsOf, type Drift, findDrift, removeEntries } from './drift.js';
import { type Inventory, isFolder, keepsPermissions, type Stamp, stampOf, waitForClockTick } from './inventory.js';
import type { Provisioned } from './provisioned.js';
import { listAdded } from './scan.js';
import type { SharedInstalls } from './shared-installs.js';
import { removeWorktree, type Worktree } from './worktree.js';

const freshForMs = 1000;

/** A finished set-up, with what decides whether its files can be reused. */
export interface Preparation {
  /** From `recipeOf`. */
  recipe: string;
  isInput(path: string): boolean;
  provisioned: Provisioned;
}

interface Contents {
  worktree: Worktree;
  lfs: CheckoutOptions['lfs'];
  ignoreFiles: string[];
  root: Stamp;
  checkout: Inventory;
  prepared?: Preparation & { files: Inventory };
  /** What `findChangedPaths` saw, and until when the next reset may use that in place of its own scan. */
  seen?: { drift: Drift; until: number };
}

/** A reusable worktree. Before each use it is reset to the state of a fresh one. */
export class Slot {
  private contents?: Contents;
  private used = false;

  constructor(
    private readonly repo: Repository,
    readonly path: string,
    readonly installs?: SharedInstalls,
    private readonly onCheckedOut?: (tookMs: number) => void,
  ) {}

  /** The commit that it was last opened at. */
  get commit(): string | undefined {
    return this.contents?.worktree.start;
  }

  get preparation(): Contents['prepared'] {
    return this.contents?.prepared;
  }

  /** The worktree at a commit. It has `provisioned` if the files of an earlier set-up with this recipe can be reused. */
  async open(
    commit: string,
    recipe: string | undefined,
    options: CheckoutOptions = { lfs: 'content', pinned: commit },
  ): Promise<Worktree> {
    const before = this.contents?.lfs === options.lfs ? this.contents : undefined;
    this.contents = undefined;
    // An agent may have damaged the worktree so that it cannot be reset. Make a new one instead.
    const reused = before && (await this.reset(before, commit, recipe).catch(() => undefined));
    const contents = reused ?? (await this.create(commit, options));
    if (await waitForClockTick(contents.worktree.aside)) this.contents = contents;
    return { ...contents.worktree, provisioned: contents.prepared?.provisioned };
  }

  /** Notes that the worktree is now as this set-up leaves it. False for one that changed the checkout itself. */
  async keepPreparation(preparation: Preparation): Promise<boolean> {
    const { contents, path } = this;
    const written = Object.keys(preparation.provisioned.written).map(bytesOf);
    if (contents === undefined || written.some((file) => contents.checkout.has(file))) return false;
    contents.prepared = await listAdded(path, contents.checkout)
      .then((files) => (keepsPermissions(path, contents.checkout) ? { ...preparation, files } : undefined))
      .catch(() => undefined);
    await waitForClockTick(contents.worktree.aside);
    return contents.prepared !== undefined;
  }

  /** Where an agent, whose processes are gone, may have left work. */
  async findChangedPaths(): Promise<ChangedPaths> {
    const { contents } = this;
    const drift = contents && (await this.driftOf(contents).catch(() => undefined));
    if (!contents || !drift) return {};
    contents.seen = { drift, until: 0 };
    return contents.worktree.submodules?.length ? {} : changedPathsOf(drift);
  }

  /** Says that nothing has run here since `findChangedPaths`, so that a reset right after it need not scan again. */
  markUntouched(): void {
    if (this.contents?.seen) this.contents.seen.until = Date.now() + freshForMs;
  }

  forgetPreparation(): void {
    if (this.contents) this.contents.prepared = undefined;
  }

  /** For a slot that will not be opened again. */
  forgetContents(): void {
    this.contents = undefined;
  }

  /** Removes the worktree. The last of its files may go after this returns. */
  async remove(): Promise<void> {
    this.contents = undefined;
    if (this.used) await removeWorktree(this.repo, this.path, startRemoving);
  }

  private async create(commit: string, options: CheckoutOptions): Promise<Contents> {
    const { repo, path } = this;
    if (this.used) await removeWorktree(repo, path);
    this.used = true;
    const began = performance.now();
    const ignoreFiles = await ignoreFilesOf(repo);
    const worktree = await createWorktree(repo, path, commit, { ...options, ignoreFiles });
    this.onCheckedOut?.(performance.now() - began);
    return { worktree, lfs: options.lfs, ignoreFiles, checkout: await listAdded(path, new Map()), root: stampOf(path) };
  }

  private async driftOf({ root, checkout, prepared }: Contents): Promise<Drift | undefined> {
    return root === stampOf(this.path) ? findDrift(this.path, checkout, prepared?.files) : undefined;
  }

  private async reset(before: Contents, commit: string, recipe: string | undefined): Promise<Contents | undefined> {
    const { path } = this;
    const { checkout, seen, prepared } = before;
    const isFresh = seen !== undefined && Date.now() < seen.until;
    const changed = await differences(this.repo, before.worktree.start, commit);
    if (changed.some(needsNewWorktree)) return undefined;
    const drift = isFresh ? seen.drift : await this.driftOf(before);
    if (drift === undefined) return undefined;

    const { missing } = drift;
    const serves =
      prepared && prepared.recipe === recipe && drift.keepsSetUp && !changed.some((each) => outdates(each, prepared));
    await removeEntries(path, serves ? drift.altered : [...drift.altered, ...drift.untracked]);
    const worktree = { ...before.worktree, start: commit };
    const isPlain =
      changed.length === 0 && !worktree.submodules?.length && !missing.some((file) => checkoutRules.test(file));
    const files = missing.filter((file) => !isFolder(checkout.get(file)));
    await checkOut(worktree, before.ignoreFiles, isPlain ? files : undefined);

    for (const difference of changed) checkout.delete(difference.path);
    const written = changed.filter(isWritten).map((difference) => difference.path);
    for (const file of [...missing.filter((file) => checkout.has(file)), ...written])
      checkout.set(file, stampOf(fileAt(path, file)));
    return { ...before, worktree, prepared: serves ? prepared : undefined, seen: undefined };
  }
}

/** These decide how other files are checked out, also those that have not changed. */
const checkoutRules: RegExp = /(^|\/)\.(gitattributes|gitmodules|lfsconfig)$/;
const [noMode, folderMode, submoduleMode] = ['000000', '040000', '160000'];

/** A file, folder or submodule that differs between two commits, with its mode in each. */
export interface Difference {
  path: BytePath;
  modes: string[];
}

async function differences(repo: Repository, from: string, to: string): Promise<Difference[]> {
  const raw = from === to ? '' : await git(repo, [...diffTree, '-t', '-z', from, to], asBytes);
  return [...raw.matchAll(/:(\d+) (\d+) [^\0]+\0([^\0]+)\0/g)].map(([, was = '', is = '', path = '']) => ({
    path,
    modes: [was, is],
  }));
}

function needsNewWorktree({ path, modes }: Difference): boolean {
  return checkoutRules.test(path) || modes.includes(submoduleMode);
}

/** A file that became a folder is listed as both gone and written. */
function isWritten({ modes }: Difference): boolean {
  return modes[1] !== noMode;
}

/** Whether set-up read this path, or put its own files where the commit now adds or removes something. */
function outdates(
  { path, modes }: Difference,
  { isInput, files }: { isInput(path: string): boolean; files: Inventory },
): boolean {
  if (!modes.includes(folderMode)) return files.has(path) || isInput(textOf(path));
  if (modes.every((mode) => mode === folderMode)) return false;
  return files.has(path) || [...files.keys()].some((file) => file.startsWith(`${path}/`));
}
