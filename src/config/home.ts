import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, SwarmError } from '../error/swarm-error.js';

const longestSocketPath = 100;

/** The folder for worktrees, logs and the embedded Redis. It is made on first use. */
export function swarmHome(): string {
  const home = homePath();
  if (existsSync(home)) return home;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new SwarmError('missing', {
      message: `Cannot make swarm's state folder (${messageOf(error)})`,
      hint: 'Set SWARM_HOME to a folder that you can write to',
    });
  }
  return realpathSync(home);
}

/** The same folder, which may not exist. */
export function homePath(): string {
  const { SWARM_HOME, XDG_STATE_HOME } = process.env;
  const home = resolve(SWARM_HOME || join(XDG_STATE_HOME || join(homedir(), '.local/state'), 'swarm'));
  return existsSync(home) ? realpathSync(home) : home;
}

/** Where the embedded Redis listens. A socket's path has a small limit, so a long home gets a stand-in. */
export function socketFolder(): string {
  const folder = join(swarmHome(), 'redis');
  if (Buffer.byteLength(`${folder}/redis.sock`) <= longestSocketPath) return folder;
  // Not TMPDIR: cron and a login shell must agree.
  return `/tmp/swarm-${process.getuid?.()}-${shortHash(folder)}`;
}

export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

/** The folder with a unique name that holds one of swarm's worktrees. Any other path is given back as it is. */
export function slotFolderOf(worktree: string): string {
  return worktree.replace(/(\/worktrees\/[\da-f]{8}-\d+)\/[^/]+$/, '$1');
}
