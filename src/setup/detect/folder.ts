import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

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
  read(file: string): Promise<string>;
}

/** What one tool chain needs in one folder. */
export interface Toolchain {
  manifest: string;
  /** The programs that show a command to be this tool chain's. */
  programs: RegExp;
  setup: string[];
  checks: string[];
  /** What set-up and checks leave behind, which git should ignore. */
  leaves: string[];
  /** Whether it takes care of the same tool chain in its subfolders. */
  isWorkspace: boolean;
  notes: string[];
}

export type Detector = (folder: Folder) => Promise<Toolchain | undefined>;

export function openFolder(root: string, name: string, all: string[], tracked: Set<string>): Folder {
  const prefix = name === '' ? '' : `${name}/`;
  const files = all.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
  const has = (file: string): boolean => files.includes(file);
  return {
    name,
    files,
    has,
    hasLock: (lock, manifest) => has(lock) && (tracked.has(prefix + lock) || !tracked.has(prefix + manifest)),
    read: async (file) => (has(file) ? await readFile(join(root, name, file), 'utf8').catch(() => '') : ''),
  };
}
