import { rename } from 'node:fs/promises';
import pLimit from 'p-limit';
import { changedPaths } from '../git/compare.js';
import type { Repository } from '../git/repository.js';
import { whenFree } from '../process/lock.js';
import { copyInstall, findBuiltInPaths, type Install } from './copy-install.js';
import type { Inventory } from './inventory.js';
import type { Preparation, Slot } from './slot.js';

const mostKept = 4;
const unusedMs = 60 * 60_000;

/** How to make an install that no worktree has yet. */
export interface Installer {
  isInput(path: string): boolean;
  /** Whether what it writes outside the worktree is known to be only downloads. */
  isKnown: boolean;
  /** Gives nothing if set-up failed, or left what cannot be reused. */
  run(slot: Slot): Promise<(Preparation & { files: Inventory }) | undefined>;
}

interface Entry extends Pick<Preparation, 'recipe' | 'isInput'> {
  commit: string;
  slot: Slot;
  /** The task that made it was stopped, so one of those that waited makes it anew. */
  wasCutShort?: boolean;
  /** Absent if it cannot be copied. */
  made?: { install: Install; preparation: Preparation };
  /** Held by the set-up, and then by its removal. */
  turn: ReturnType<typeof pLimit>;
  copies: Set<Promise<unknown>>;
  expiry: NodeJS.Timeout;
}

/** One install for each state of the lock files. It is made in a worktree that no agent or check ever uses. */
export class SharedInstalls {
  /** How long the last copy took. */
  copyMs = 0;
  private entries: Entry[] = [];
  private readonly lookup = pLimit(1);
  private removals: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly repo: Repository,
    private readonly newSlot: () => Slot,
  ) {}

  /**
   * Has `use` take a copy of the install for this commit, after making that if need be. `installer` gives nothing for a
   * set-up that cannot be shared. False if there is no copy to be had.
   */
  async take(
    { recipe, commit, signal }: { recipe: string; commit: string; signal: AbortSignal },
    installer: () => Promise<Installer | undefined>,
    use: (from: { commit: string; preparation: Preparation; copyTo(worktree: string): Promise<void> }) => Promise<void>,
  ): Promise<boolean> {
    const { entry, making } = await this.lookup(async () => {
      const found = await this.find(recipe, commit);
      const wanted = found ? undefined : await installer();
      if (!wanted) return { entry: found };
      const entry = this.add({ recipe, commit, isInput: wanted.isInput });
      return { entry, making: entry.turn(() => this.make(entry, wanted)) };
    });
    await (making ?? (entry && whenFree(entry.turn, signal, async () => {})));
    if (entry?.wasCutShort) return this.take({ recipe, commit, signal }, installer, use);
    if (!entry?.made || !this.entries.includes(entry)) return false;
    const { install, preparation } = entry.made;
    entry.expiry.refresh();
    const began = performance.now();
    const copy = use({ commit: entry.commit, preparation, copyTo: (worktree) => copyInstall(install, worktree) });
    entry.copies.add(copy);
    await copy.finally(() => entry.copies.delete(copy));
    this.copyMs = performance.now() - began;
    return true;
  }

  removeAll(): Promise<unknown> {
    for (const entry of this.entries) this.remove(entry);
    return this.removals;
  }

  private async find(recipe: string, commit: string): Promise<Entry | undefined> {
    for (const entry of this.entries.filter((each) => each.recipe === recipe)) {
      if (entry.commit === commit || !(await changedPaths(this.repo, entry.commit, commit)).some(entry.isInput)) {
        if (this.entries.includes(entry)) this.entries = [entry, ...this.entries.filter((other) => other !== entry)];
        return entry;
      }
    }
    return undefined;
  }

  private add(about: Pick<Entry, 'recipe' | 'commit' | 'isInput'>): Entry {
    const expiry = setTimeout(() => this.remove(entry), unusedMs).unref();
    const entry: Entry = { ...about, slot: this.newSlot(), turn: pLimit(1), copies: new Set(), expiry };
    this.entries.unshift(entry);
    for (const old of this.entries.slice(mostKept)) this.remove(old);
    return entry;
  }

  private async make(entry: Entry, { run, isKnown }: Installer): Promise<void> {
    const { slot } = entry;
    const prepared = await run(slot).catch((error: unknown) => {
      entry.wasCutShort = true;
      this.remove(entry);
      throw error;
    });
    // The next task tries again, since the fault may have been the network's.
    if (!prepared) return this.remove(entry);
    const { files, ...preparation } = prepared;
    const paths = await findBuiltInPaths(slot.path, files, !isKnown);
    // An unknown set-up that made no file in the worktree has installed elsewhere, so a copy would not replace it.
    if (!paths || (!isKnown && paths.roots.length === (preparation.provisioned.copied?.length ?? 0)))
      return slot.remove();
    const folder = `${slot.path}.install`;
    await rename(slot.path, folder);
    slot.forgetContents();
    entry.made = { install: { ...paths, madeIn: slot.path, folder }, preparation };
  }

  private remove(entry: Entry): void {
    clearTimeout(entry.expiry);
    this.entries = this.entries.filter((other) => other !== entry);
    const removal = entry.turn(() => Promise.allSettled(entry.copies).then(() => entry.slot.remove()));
    this.removals = Promise.allSettled([this.removals, removal]);
  }
}
