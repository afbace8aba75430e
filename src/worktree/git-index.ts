import { createHash } from 'node:crypto';
import { createReadStream, lstatSync, type PathLike, type Stats } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { fields, type GitPlace, git, tryGit } from '../git/git.js';
import { asBytes, type BytePath, fileAt, nulSeparated } from './byte-path.js';
import { listAmong } from './drift.js';
import { sealExposed } from './encrypted.js';
import type { Worktree } from './worktree.js';

/** What running a tool leaves behind. It is nobody's work, even where `.gitignore` forgets it. */
export const toolLeftovers: string[] = [
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.DS_Store',
];

/** The tracked files that differ from the index. One that has become a folder or a pipe is deleted. */
export async function changedFiles(place: Worktree): Promise<{ modified: BytePath[]; deleted: BytePath[] }> {
  const raw = await listAmong(place.changedPaths?.tracked, (paths) =>
    git(place, ['diff-files', '-z', '--ignore-submodules=all', ...paths], asBytes),
  );
  const changed = { modified: [] as BytePath[], deleted: [] as BytePath[] };
  for (const [, was, is, id = '', status, path = ''] of raw.matchAll(/:(\d+) (\d+) (\w+) \w+ (\w)\0([^\0]+)\0/g)) {
    const stats = status === 'D' ? undefined : storable(place.cwd, path);
    if (stats === undefined) changed.deleted.push(path);
    else if (was !== is || !(await isBlob(fileAt(place.cwd, path), stats, id))) changed.modified.push(path);
  }
  return changed;
}

/** Ignored files that the agent added on purpose. Its index may be broken, and then there are none. */
export async function forceAdded(worktree: Worktree, own: GitPlace): Promise<BytePath[]> {
  const args = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
  const theirs = fields(
    await listAmong(
      worktree.changedPaths?.untracked,
      async (paths) => (await tryGit(worktree, [...args, ...paths], asBytes)).stdout,
    ),
  );
  const tracked = new Set(theirs.length === 0 ? [] : fields(await git(own, args, asBytes)));
  return theirs.filter((path) => !tracked.has(path) && storable(worktree.cwd, path));
}

/**
 * git lists a nested repository as one folder and would store only a link to it, which loses its files.
 * It looks inside once the index has an entry there, so each gets one for the length of the listing.
 */
export async function untrackedFiles(place: Worktree, rules: string[]): Promise<BytePath[]> {
  const args = ['ls-files', '-z', '--others', ...rules, ...toolLeftovers.map((name) => `--exclude=${name}`)];
  const paths = fields(
    await listAmong(place.changedPaths?.untracked, (among) => git(place, [...args, ...among], asBytes)),
  );
  const probes = paths.filter((path) => path.endsWith('/')).map((folder) => `${folder}.swarm-probe`);
  if (probes.length === 0) return paths;
  const empty = await git(place, ['hash-object', '--stdin']);
  await updateIndex(
    place,
    ['--index-info'],
    probes.map((probe) => `100644 ${empty}\t${probe}`),
  );
  const inside = await untrackedFiles(place, rules);
  await updateIndex(place, ['--force-remove', '--stdin'], probes);
  return inside;
}

export async function addFiles(worktree: Worktree, paths: BytePath[]): Promise<void> {
  for (const path of worktree.inPlace ? [] : paths) {
    const stats = storable(worktree.cwd, path);
    if (stats?.isFile() && (stats.mode & 0o400) === 0) await chmod(fileAt(worktree.cwd, path), stats.mode | 0o400);
  }
  const { cwd, encrypted } = worktree;
  const files = encrypted ? paths.filter((path) => storable(cwd, path)?.isFile()) : [];
  const sealed = encrypted ? await sealExposed(worktree, encrypted, files) : new Map<BytePath, string>();
  const others = paths.filter((path) => !sealed.has(path));
  await updateIndex(worktree, ['--add', '--remove', '--replace', '--stdin'], others);
  const entries = [...sealed].map(([path, id]) => `100644 ${id}\t${path}`);
  await updateIndex(worktree, ['--replace', '--index-info'], entries);
}

export async function updateIndex(place: GitPlace, flags: string[], lines: BytePath[]): Promise<void> {
  if (lines.length === 0) return;
  const { code, stderr } = await tryGit(place, ['update-index', '-z', ...flags], { input: nulSeparated(lines) });
  // git passes over a name such as `.GIT` with a remark, and reports success.
  const [, ignored, invalid] = /^Ignoring path (.*)|Invalid path '(.*)'/m.exec(stderr) ?? [];
  if (ignored ?? invalid) throw new Error(`git refuses to store the path ${ignored ?? invalid}`);
  if (code !== 0) throw new Error(`git update-index failed: ${stderr.trim()}`);
}

/** git stores only files and links. */
export function storable(root: string, path: BytePath): Stats | undefined {
  try {
    const stats = lstatSync(fileAt(root, path));
    return stats.isFile() || stats.isSymbolicLink() ? stats : undefined;
  } catch {
    return undefined;
  }
}

/** A file that was committed against its attributes, say with CRLF, looks changed to git though nobody touched it. */
async function isBlob(file: PathLike, stats: Stats, id: string): Promise<boolean> {
  if (!stats.isFile() || (stats.mode & 0o400) === 0) return false;
  const hash = createHash(id.length === 64 ? 'sha256' : 'sha1').update(`blob ${stats.size}\0`);
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest('hex') === id;
}
