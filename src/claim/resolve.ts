import { posix } from 'node:path';
import { globOf } from './globs.js';
import { isIgnored, isKnown, type TreeIndex } from './tree-index.js';

/** What a written name turns out to be. */
export type Referent =
  | { kind: 'file' | 'folder'; path: string }
  /** A short name that fits several touched files or folders. */
  | { kind: 'ambiguous'; path: string; candidates: readonly string[] }
  | { kind: 'glob'; path: string; paths: string[] }
  | { kind: 'unchanged' | 'missing' | 'ignored' | 'outside'; path: string };

export interface Surroundings {
  index: TreeIndex;
  search: (glob: string) => string[];
  /** The folder under which the name is listed, with a trailing slash; or empty. */
  folder: string;
  /** Folders that the rest of the report gives reason to try, each with a trailing slash. */
  nearby: string[];
}

export function resolve(written: string, around: Surroundings): Referent {
  const { index, folder, nearby } = around;
  const name = posix.normalize(written).replace(/(?<=.)\/$/, '');
  if (/^(?:\/|~\/|\.\.\/|\$\w+\/)/.test(name)) return resolveForeign(name, around);
  const listed = posix.join(folder, name);
  if (listed !== name && !written.startsWith('./') && isKnown(listed, index))
    return resolveRelative(listed, [], around);
  const referent = resolveRelative(name, written.startsWith('./') ? undefined : nearby, around);
  // Under a folder, a name that is not there is not some other folder's file of that name.
  const isElsewhere = referent.kind === 'file' && !name.includes('/') && !referent.path.includes(folder);
  const isInvented = referent.kind === 'missing' || (isElsewhere && referent.path !== name);
  return isInvented && isKnown(posix.dirname(listed), index)
    ? { kind: isIgnored(listed, index) ? 'ignored' : 'missing', path: listed }
    : referent;
}

/** `nearby` is absent for a name that starts from the root. */
function resolveRelative(name: string, nearby: string[] | undefined, around: Surroundings): Referent {
  const { index } = around;
  // "`src/a.ts`, `b.ts`" means `src/b.ts`, but a changed file of exactly that name comes first.
  for (const path of [name, ...(nearby ?? []).map((folder) => folder + name)]) {
    if (index.touched.has(path)) return { kind: 'file', path };
    if (index.touchedFolders.has(path)) return { kind: 'folder', path };
  }
  if (index.files.has(name) || index.folders.has(name)) return { kind: 'unchanged', path: name };
  if (index.ignored.has(name)) return { kind: 'ignored', path: name };
  const glob = globOf(name);
  if (glob !== undefined) return resolveGlob(name, glob, around);
  for (const [kind, paths] of [
    ['file', index.touched],
    ['folder', index.touchedFolders],
  ] as const) {
    const candidates = paths.endingWith(name);
    if (candidates.length > 1) return { kind: 'ambiguous', path: name, candidates };
    if (candidates[0] !== undefined) return { kind, path: candidates[0] };
  }
  const [existing, another] = index.files.endingWith(name);
  if (existing !== undefined) return { kind: 'unchanged', path: another === undefined ? existing : name };
  if (isIgnored(name, index)) return { kind: 'ignored', path: name };
  const alias = index.touchedByAlias.get(name.toLowerCase()) ?? withoutPrefix(name, index);
  if (alias !== undefined) return { kind: 'file', path: alias };
  if (name.startsWith('.git/')) return { kind: 'outside', path: name };
  return { kind: isKnown(name, index) ? 'unchanged' : 'missing', path: name };
}

/** A diff's `a/` and `b/`, or the repository's own name, before a full path. */
function withoutPrefix(name: string, index: TreeIndex): string | undefined {
  const [first = '', ...rest] = name.split('/');
  const isPrefix = /^[ab]$/.test(first) || index.roots.some((root) => root.endsWith(`/${first}`));
  return isPrefix && index.touched.has(rest.join('/')) ? rest.join('/') : undefined;
}

function resolveGlob(name: string, glob: string, { index, search, folder }: Surroundings): Referent {
  const base = /^[^*?]*(?=\/)/.exec(glob)?.[0] ?? '';
  if (!/[\p{L}\d]/u.test(glob)) return { kind: 'missing', path: name };
  // A glob whose folder is not at the root is relative to some package, and a bare `*.md` means any folder.
  const anywhere = index.folders.has(base) || glob.startsWith('**/') ? glob : posix.join('**', folder, glob);
  const paths = search(anywhere);
  if (paths.length > 0) return { kind: 'glob', path: name, paths };
  return { kind: isIgnored(name, index) ? 'ignored' : 'unchanged', path: name };
}

/** An agent in a container, or in a subfolder, sees the repository under another root. */
function resolveForeign(name: string, around: Surroundings): Referent {
  const { index } = around;
  const segments = name.split('/').slice(1);
  const suffixes = segments.map((_, at) => segments.slice(at).join('/'));
  const inside = suffixes.find(
    (suffix) => index.files.has(suffix) || (suffix === suffixes[0] && index.folders.has(suffix)),
  );
  const isRooted = name.startsWith('/') && inside === suffixes[0];
  if (inside !== undefined && (isRooted || (inside.includes('/') && !name.startsWith('~'))))
    return resolveRelative(inside, undefined, around);
  if (inside !== undefined && index.touched.has(inside) && !name.startsWith('~')) return { kind: 'file', path: inside };
  const [above, another] = name.startsWith('../') ? index.touched.endingWith(name.replace(/^(?:\.\.\/)+/, '')) : [];
  return above !== undefined && another === undefined ? { kind: 'file', path: above } : { kind: 'outside', path: name };
}
