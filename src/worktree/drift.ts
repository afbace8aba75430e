import { rm } from 'node:fs/promises';
import { type BytePath, fileAt } from './byte-path.js';
import { type Inventory, isFolder } from './inventory.js';
import { scan } from './scan.js';

/** How a worktree differs from its checkout and from the files of its set-up. */
export interface Drift {
  /** Entries that are not just as listed. What is inside one is not named. */
  altered: BytePath[];
  /** Entries of the checkout that are gone, or are among the altered. */
  missing: BytePath[];
  /** Untracked entries in tracked folders, and altered tracked paths that are or were folders. */
  untracked: BytePath[];
  keepsSetUp: boolean;
}

/** One pass over every file. */
export async function findDrift(root: string, checkout: Inventory, setUp: Inventory = new Map()): Promise<Drift> {
  const [intact, altered, untracked]: [BytePath[], BytePath[], BytePath[]] = [[], [], []];
  let intactOfSetUp = 0;
  await scan(root, (path, stamp) => {
    const tracked = checkout.get(path);
    if (tracked === stamp) return intact.push(path) > 0;
    const isOfSetUp = tracked === undefined && setUp.get(path) === stamp;
    if (isOfSetUp) intactOfSetUp++;
    else altered.push(path);
    const parent = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    if (tracked ? isFolder(stamp) || isFolder(tracked) : parent === '' || checkout.has(parent)) untracked.push(path);
    return isOfSetUp;
  });
  const replaced = altered.filter((path) => checkout.has(path));
  // Unless something was deleted, which is rare, the altered are all that is missing.
  const left = intact.length + replaced.length === checkout.size ? undefined : new Set(intact);
  const missing = left ? [...checkout.keys()].filter((path) => !left.has(path)) : replaced;
  return { altered, missing, untracked, keepsSetUp: intactOfSetUp === setUp.size };
}

export async function removeEntries(root: string, paths: BytePath[]): Promise<void> {
  for (const path of paths) await rm(fileAt(root, path), { recursive: true, force: true });
}

const mostPaths = 200;

/** Where in a worktree git need look for an agent's work. An absent list stands for everywhere. */
export interface ChangedPaths {
  tracked?: BytePath[];
  untracked?: BytePath[];
}

/** Gives up narrowing for many paths, since git matches each against every file, and for non-ASCII ones, which macOS normalises. */
export function changedPathsOf({ missing, untracked }: Drift): ChangedPaths {
  const all = [...missing, ...untracked];
  return all.length > mostPaths || all.some((path) => /[^ -~]/.test(path)) ? {} : { tracked: missing, untracked };
}

/** What a git command lists among some paths. */
export async function listAmong(
  paths: BytePath[] | undefined,
  list: (pathspecs: string[]) => Promise<string>,
): Promise<string> {
  return paths?.length === 0 ? '' : list(['--', ...(paths ?? []).map((path) => `:(literal)${path}`)]);
}

/** Whether a folder is a changed path, is inside one or leads to one. */
export function folderTest({ tracked, untracked }: ChangedPaths): (folder: BytePath) => boolean {
  const paths = tracked && untracked && [...tracked, ...untracked].map((path) => `${path}/`);
  return (folder) => paths?.some((path) => path.startsWith(`${folder}/`) || `${folder}/`.startsWith(path)) ?? true;
}
