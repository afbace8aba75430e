import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { SwarmError } from '../error/swarm-error.js';
import { withLock } from '../process/lock.js';
import { adoptName, birthOf, cloneName, nameAt } from './clone-identity.js';
import { tryGit } from './git.js';

export interface Repository {
  /** The root of the checkout that swarm was started in. */
  cwd: string;
  /** The git folder that all of the clone's worktrees share. */
  commonDir: string;
  /** Names this clone on this machine. */
  clone: string;
  /** Tells its git folder from a later one at the same path. */
  birth?: string;
  /** The name is a guess from its present path, until the store has been asked for earlier ones. */
  isNameGuessed?: boolean;
}

export async function openRepository(folder: string): Promise<Repository> {
  const cwd = resolve(folder);
  if (!existsSync(cwd)) throw new SwarmError('input', { message: `There is no folder ${cwd}` });
  const found = await tryGit({ cwd }, ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir']);
  const [root, common] = found.stdout.split('\n');
  if (found.code !== 0 || !root || !common) {
    throw new SwarmError(
      'missing',
      found.stderr.includes('not a git repository')
        ? { message: `${cwd} is not in a git repository`, hint: 'Run swarm inside one, pass -C DIR, or run git init' }
        : { message: `git cannot use ${cwd}: ${found.stderr.replace(/\s+/g, ' ').trim()}` },
    );
  }
  const commonDir = await realpath(common);
  const clone = await cloneName(commonDir);
  if (clone === undefined) return { cwd: root, commonDir, clone: nameAt(commonDir), isNameGuessed: true };
  return { cwd: root, commonDir, clone, birth: birthOf(commonDir) };
}

/** Replaces a guessed name. `projects` leads from each stored project to the checkout that last submitted to it. */
export async function settleName(repo: Repository, projects: Record<string, string>): Promise<void> {
  const clone = await adoptName(repo.commonDir, Object.values(projects).map(commonDirOf), Object.keys(projects));
  Object.assign(repo, { clone, birth: birthOf(repo.commonDir), isNameGuessed: false });
}

/** git fails now and then when worktrees are added or removed beside each other, or beside a fetch. */
export async function withRepositoryLock<T>(repo: Repository, work: () => Promise<T>): Promise<T> {
  requireInPlace(repo);
  return withLock(join(repo.commonDir, 'swarm', 'worktrees'), work);
}

/** The git folder that a checkout shares with the clone's others, also if that has been moved away. */
export function commonDirOf(checkout: string): string {
  const dotGit = join(checkout, '.git');
  try {
    if (statSync(dotGit).isDirectory()) return realpathSync(dotGit);
    const gitDir = resolve(checkout, readFileSync(dotGit, 'utf8').replace(/^gitdir: |\s+$/g, ''));
    const common = gitDir.replace(/\/worktrees\/[^/]+$/, '');
    return existsSync(common) ? realpathSync(common) : common;
  } catch {
    return dotGit;
  }
}

/** Whether the clone has left the place where it was opened. Another may be there by now. */
export function hasMoved({ commonDir, birth }: Repository): boolean {
  return birth !== undefined && birthOf(commonDir) !== birth;
}

export function requireInPlace(repo: Repository): void {
  if (hasMoved(repo)) throw new Error(`the repository is no longer at ${repo.cwd}`);
}
