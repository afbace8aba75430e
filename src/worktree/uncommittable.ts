import { copyFileSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Repository } from '../git/repository.js';
import { fileAt, textOf, withParents } from './byte-path.js';
import { toolLeftovers } from './git-index.js';
import { stateFolder } from './places.js';
import { installSigns, listIgnored } from './provisioned.js';
import { grantOwnerAccess, walk } from './walk.js';
import { notesOf, type Worktree } from './worktree.js';

/**
 * Where the files are kept that an attempt wrote, but that no commit can hold. Not under a ref: they may hold the
 * user's secrets, and every task can read the repository's objects. `ref` is the attempt's, or its task's part of it.
 */
export function keptFolder(repo: Repository, ref: string): string {
  return join(stateFolder(repo), 'kept', ref.replace('refs/swarm/', ''));
}

/** Keeps what the agent added or edited in these paths from `copy`, apart from what tools write. */
export function keepCopied(repo: Repository, worktree: Worktree, ref: string, paths: string[]): Promise<void> {
  return keepWritten(worktree, paths, keptFolder(repo, ref), (_, isFromTool) => !isFromTool);
}

/**
 * Gives the paths that no commit can hold, and keeps those files in them that the agent wrote and its answer
 * mentions. Keeping one too many does no harm: the verdict says which of them are reported as work.
 */
export async function keepUncommittable(
  repo: Repository,
  worktree: Worktree,
  { ref, answer, copies }: { ref: string; answer: string; copies: string[] },
): Promise<string[]> {
  const ignored = await listIgnored({ ...worktree, index: join(worktree.aside, 'index') });
  const copied = worktree.provisioned?.copied ?? [];
  const roots = [...ignored.map((path) => path.replace(/\/$/, '')), ...copied];
  // A folder from `copy` that git tracks a part of was copied file by file, so a new file in it is in none of those.
  const besideCopied = roots.filter((path) => copies.some((copy) => path.startsWith(`${copy}/`)));
  await keepCopied(repo, worktree, ref, besideCopied);

  const text = answer.normalize('NFC');
  const mentions = (path: string): boolean => text.includes(path.normalize('NFC'));
  await keepWritten(worktree, roots, keptFolder(repo, `${ref}-ignored`), (path, isFromTool, isFolder) =>
    isFromTool
      ? mentions(path)
      : isFolder || mentions(basename(path)) || withParents(path).some((up) => mentions(`${up}/`)),
  );
  const isFolder = (path: string): boolean =>
    lstatSync(join(worktree.cwd, path), { throwIfNoEntry: false })?.isDirectory() === true;
  return [...new Set([...ignored, ...copied.map((path) => (isFolder(path) ? `${path}/` : path))])];
}

export async function listKept(folder: string): Promise<string[]> {
  const files: string[] = [];
  if (existsSync(folder)) await walk(folder, (path, entry) => entry.isDirectory() || files.push(textOf(path)) > 0);
  return files.sort();
}

/** Copies the wanted files at or below `roots` that were written after the agent started. It follows no link. */
async function keepWritten(
  { cwd }: Worktree,
  roots: string[],
  folder: string,
  wants: (path: string, isFromTool: boolean, isFolder: boolean) => boolean,
): Promise<void> {
  const started = lstatSync(notesOf(cwd), { throwIfNoEntry: false })?.ctimeMs;
  if (roots.length === 0 || started === undefined) return;
  const [inside, onTheWay, ofTools] = [new Set(roots), new Set(roots.flatMap(withParents)), new Set<string>()];
  await walk(cwd, (bytes, entry) => {
    const [path, file, isFolder] = [textOf(bytes), fileAt(cwd, bytes), entry.isDirectory()];
    if (!inside.has(path) && !inside.has(dirname(path))) return onTheWay.has(path);
    if (isFolder ? !grantOwnerAccess(file, 0o700) : !entry.isFile()) return false;
    const isInstall = isFolder && installSigns.some((sign) => sign !== '.git' && existsSync(join(cwd, path, sign)));
    const isFromTool =
      isInstall ||
      ofTools.has(dirname(path)) ||
      path.split('/').some((name) => name === '.git' || toolLeftovers.includes(name));
    if (!wants(path, isFromTool, isFolder)) return false;
    if (isFolder) {
      inside.add(path);
      if (isFromTool) ofTools.add(path);
    } else if (lstatSync(file).ctimeMs > started && grantOwnerAccess(file, 0o400)) {
      mkdirSync(fileAt(folder, dirname(bytes)), { recursive: true, mode: 0o700 });
      copyFileSync(file, fileAt(folder, bytes));
      grantOwnerAccess(fileAt(folder, bytes), 0o600);
    }
    return isFolder;
  });
}
