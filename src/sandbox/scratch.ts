import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash, slotFolderOf, swarmHome } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import { layeredFolders } from './layers.js';
import { readMounts } from './mount-table.js';
import { isWithin } from './policy.js';

/**
 * Holds what sandboxed commands write outside their worktrees. It is not in `SWARM_HOME` where that lies in the home,
 * since a layer cannot lie in the folder that it covers, nor on macOS, where the paths of sockets in it must be short.
 */
export function scratchRoot(): string {
  const home = swarmHome();
  const uid = process.getuid?.();
  const isApart = process.platform === 'darwin' || layeredFolders(readMounts()).some((it) => isWithin(it, home));
  const root = isApart ? `/var/tmp/swarm-${uid}-${shortHash(home).slice(0, 6)}` : join(home, 'scratch');
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const stats = lstatSync(root);
  if (stats.isDirectory() && stats.uid === uid) return realpathSync(root);
  throw new SwarmError('missing', { message: `${root} is not a folder of your own`, hint: 'Have it removed' });
}

/** A worktree's part of it, which is removed with the worktree. */
export function scratchOf(worktree: string): string {
  return join(scratchRoot(), shortHash(slotFolderOf(worktree)));
}

/** What set-up wrote outside the worktree. The later commands there see it, and cannot change it. */
export function setUpLayerOf(worktree: string): string {
  return join(scratchOf(worktree), 'setup');
}
