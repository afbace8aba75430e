import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { homePath } from '../../config/home.js';
import { SwarmError } from '../../error/swarm-error.js';
import { fields, git, tryGit } from '../../git/git.js';
import { openRepository } from '../../git/repository.js';
import { isWithin } from '../../sandbox/policy.js';
import { stateFolder } from '../../worktree/places.js';

/** Where a relay command runs. Outside git, a folder stands in for the repository. */
export interface Place {
  cwd: string;
  root: string;
  inRepository: boolean;
  branch: string | null;
  /** The roots of all the repository's worktrees, the main checkout first. */
  worktrees: string[];
  /** Where swarm makes this clone's worktrees, if it has ever been used here. */
  swarmFolder?: string;
}

/** Unlike `openRepository`, this writes nothing. */
export async function readPlace(folder = '.'): Promise<Place> {
  if (!existsSync(folder)) throw new SwarmError('input', { message: `There is no folder ${resolve(folder)}` });
  const cwd = await realpath(folder);
  const { code, stdout: root } = await tryGit({ cwd }, ['rev-parse', '--show-toplevel']);
  if (code !== 0) return { cwd, root: cwd, inRepository: false, branch: null, worktrees: [cwd] };
  const [branch, listing, swarmFolder] = await Promise.all([
    git({ cwd }, ['branch', '--show-current']),
    git({ cwd }, ['worktree', 'list', '--porcelain', '-z']),
    swarmFolderOf(cwd),
  ]);
  const listed = fields(listing).flatMap((line) => /^worktree (.+)/s.exec(line)?.[1] ?? []);
  // In a submodule, git lists the git folder in place of the checkout.
  const worktrees = [...new Set([...(await Promise.all(listed.map(realFolder))), root])];
  return { cwd, root, inRepository: true, branch: branch || null, worktrees, swarmFolder };
}

async function swarmFolderOf(cwd: string): Promise<string | undefined> {
  const commonDir = await git({ cwd }, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
  // With its id in place, opening the repository writes nothing.
  if (!existsSync(join(commonDir, 'swarm', 'clone-id'))) return undefined;
  return stateFolder(await openRepository(cwd), homePath());
}

/** git no longer lists the worktree of an attempt that has ended. */
export function belongsTo({ worktrees, swarmFolder }: Place, folder: string): boolean {
  return [...worktrees, swarmFolder].some((root) => root !== undefined && isWithin(root, folder));
}

/** A path with its links resolved, as far as it still exists. */
export async function realFolder(path: string): Promise<string> {
  const parent = dirname(path);
  return realpath(path).catch(async () => (parent === path ? path : join(await realFolder(parent), basename(path))));
}

/** The worktree that holds a folder. One worktree may lie inside another. */
export function worktreeOf({ worktrees }: Place, folder: string): string | undefined {
  return worktrees.filter((root) => isWithin(root, folder)).sort((a, b) => b.length - a.length)[0];
}
