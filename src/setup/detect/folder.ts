import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

/** A folder that may hold a project, without its ignored files: a worktree will not have those. */
export interface Folder {
  /** Relative to the repository's root, which is `''`. */
  name: string;
  /** Every file below it, relative to it. */
  files: string[];
  has(file: string): boolean;
  /** False also for a lock file that was left out when its manifest was committed. */
  hasLock(lock: string, manifest: string): boolean;
  /** Empty if the file is not there. */
  read(file: string): string;
}

export function openFolder(root: string, name: string, all: string[], tracked: Set<string>): Folder {
  const prefix = name === '' ? '' : `${name}/`;
  const files = all.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
  const has = (file: string): boolean => files.includes(file);
  return {
    name,
    files,
    has,
    hasLock: (lock, manifest) => has(lock) && (tracked.has(prefix + lock) || !tracked.has(prefix + manifest)),
    read: (file) => (has(file) ? textAt(join(root, name, file)) : ''),
  };
}

/** Empty if it cannot be read. */
export function textAt(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** What git prints under the user's own settings, split at NUL. A refusal, such as "nothing is ignored", gives nothing. */
export async function askGit(root: string, args: string[], input = ''): Promise<string[]> {
  const { stdout = '', failed } = await execa('git', args, { cwd: root, input, reject: false, timeout: 60_000 });
  return failed ? [] : stdout.split('\0').filter((entry) => entry !== '');
}
