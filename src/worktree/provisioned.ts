import { createHash } from 'node:crypto';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fields, type GitPlace, git } from '../git/git.js';
import { withParents } from './byte-path.js';
import { type ChangedPaths, listAmong } from './drift.js';
import { toolLeftovers } from './git-index.js';
import { isRealFolder } from './walk.js';

const mostFilesMade = 1000;
/** A clone, a virtual environment, or a cache such as Cargo's `target`. */
export const installSigns: string[] = ['.git', 'pyvenv.cfg', 'CACHEDIR.TAG'];

interface Place extends GitPlace {
  changedPaths?: ChangedPaths;
  submodules?: { path: string; content?: { worktree: Place } }[];
}

/** What was in a worktree before the agent started, and so is not the agent's work. */
export interface Provisioned {
  /** Files and folders that never enter a commit, whatever `.gitignore` becomes. */
  excluded: string[];
  /** Those of them that came from `copy`. */
  copied?: string[];
  /** Files that set-up wrote, with a hash. They count only if the agent changes them further. */
  written: Record<string, string>;
}

export async function noteProvisioned(place: Place, copied: string[]): Promise<Provisioned> {
  const provisioned: Provisioned = { excluded: [...copied], copied, written: {} };
  for (const [code, path] of await looseEntries(place)) {
    if (code === '!!') provisioned.excluded.push(path.replace(/\/$/, ''));
    else if (path.endsWith('/')) provisioned.excluded.push(...(await madeIn(place.cwd, path.slice(0, -1))));
    else provisioned.written[path] = await fingerprint(join(place.cwd, path));
  }
  return provisioned;
}

/** Ignored files, and ignored folders with a trailing slash. */
export async function listIgnored(place: Place): Promise<string[]> {
  return (await looseEntries(place)).filter(([code]) => code === '!!').map(([, path]) => path);
}

export function provisionedTest(root: string, provisioned?: Provisioned): (path: string) => Promise<boolean> {
  const { excluded = [], written = {} } = provisioned ?? {};
  const never = new Set(excluded);
  return async (path) => {
    if (withParents(path).some((each) => never.has(each))) return true;
    return Object.hasOwn(written, path) && written[path] === (await fingerprint(join(root, path)));
  };
}

async function looseEntries(place: Place, prefix = ''): Promise<[code: string, path: string][]> {
  const flags = ['--no-renames', '--ignored=matching', '--untracked-files=normal', '--ignore-submodules=all'];
  const rows = fields(
    await listAmong(place.changedPaths?.untracked, (paths) =>
      git(place, ['status', '--porcelain', '-z', ...flags, ...paths]),
    ),
  );
  const entries = rows.map((row): [string, string] => [row.slice(0, 2), prefix + row.slice(3)]);
  for (const { path, content } of place.submodules ?? []) {
    if (content && isRealFolder(content.worktree.cwd))
      entries.push(...(await looseEntries(content.worktree, `${prefix}${path}/`)));
  }
  return entries;
}

/** The files of a new folder that git does not ignore, since an agent may add work beside them. Installed packages count as a whole. */
async function madeIn(root: string, folder: string): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => undefined);
  if (!entries || toolLeftovers.includes(basename(folder)) || entries.some(({ name }) => installSigns.includes(name)))
    return [folder];
  const paths: string[] = [];
  for (const entry of entries) {
    const path = `${folder}/${entry.name}`;
    paths.push(...(entry.isDirectory() ? await madeIn(root, path) : [path]));
    if (paths.length > mostFilesMade) return [folder];
  }
  return paths;
}

async function fingerprint(file: string): Promise<string> {
  const stats = await lstat(file).catch(() => undefined);
  if (stats?.isSymbolicLink()) return `link ${await readlink(file)}`;
  if (!stats?.isFile()) return 'absent';
  return `${stats.mode} ${createHash('sha256')
    .update(await readFile(file))
    .digest('hex')}`;
}
