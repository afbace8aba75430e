import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { commonDirOf, type Repository } from '../git/repository.js';

/** Where a task was submitted from. Paths in its text that lead into `roots` mean the task's worktree. */
export interface Origin {
  clone: string;
  checkout: string;
  roots: string[];
  home: string;
}

export function originOf(repo: Repository): Origin {
  const home = homedir();
  // People write the path that they know, which may go through a link.
  const spellings = [home, process.env.PWD ?? repo.cwd]
    .filter(existsSync)
    .map((known) => resolve(known, relative(realpathSync(known), repo.cwd)))
    .filter((path) => existsSync(path) && realpathSync(path) === repo.cwd);
  return { clone: repo.clone, checkout: repo.cwd, roots: [...new Set([repo.cwd, ...spellings])], home };
}

/** A clone can have several checkouts. A task belongs to the one that it was submitted from, while that is still the clone's. */
export function checkoutFor(repo: Repository, { clone, checkout }: Origin): string {
  const isOtherCheckout = checkout !== repo.cwd && clone === repo.clone && commonDirOf(checkout) === repo.commonDir;
  return isOtherCheckout ? checkout : repo.cwd;
}
