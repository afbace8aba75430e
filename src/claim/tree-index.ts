import { pathsOf } from '../git/change.js';
import type { FileEvidence } from './file-evidence.js';
import { baseOf, foldersOf, PathSet, parentOf } from './path-set.js';

/** The evidence, arranged for look-up. Every path in it is in Unicode form NFC, as the report's text is. */
export interface TreeIndex {
  files: PathSet;
  folders: PathSet;
  /** Differ from the base or from the attempt's start: to claim one of these is no lie. */
  touched: PathSet;
  touchedFolders: PathSet;
  /** Touched files by how else they may be written: in lower case, or without the extension, as in an import. */
  touchedByAlias: Map<string, string>;
  ignored: PathSet;
  /** Longest first, without a trailing slash. */
  roots: string[];
  /** Names with spaces, punctuation or non-ASCII letters: only the tree can tell where they end in a sentence. */
  oddNames: Set<string>;
  /** The lengths of the odd names, longest first, by their first two characters. */
  oddLengths: Map<string, number[]>;
}

type Listing = Pick<TreeIndex, 'files' | 'folders' | 'oddNames'>;

/** The tasks of a run share a base, and each verdict asks for its index several times. */
const listings = new WeakMap<string[], Listing>();

export function indexTree(evidence: FileEvidence): TreeIndex {
  const base = listings.get(evidence.tree) ?? listingOf(evidence.tree.map(normal));
  listings.set(evidence.tree, base);
  const touched = [...evidence.changes.flatMap(pathsOf), ...evidence.changedSinceStart].map(normal);
  const { files, folders, oddNames: oddTouched } = listingOf(touched, base);
  const ignored = evidence.ignored.map((path) => normal(path).replace(/\/$/, ''));
  const oddNames = new Set([...base.oddNames, ...oddTouched, ...oddNamesOf(ignored)]);
  return {
    files,
    folders,
    touched: new PathSet(touched),
    touchedFolders: new PathSet(foldersOf(touched)),
    touchedByAlias: new Map(touched.flatMap((path) => aliasesOf(path).map((alias) => [alias, path]))),
    ignored: new PathSet(ignored),
    roots: evidence.roots.flatMap(spellingsOfRoot).sort((a, b) => b.length - a.length),
    oddNames,
    oddLengths: lengthsByStart(oddNames),
  };
}

export function isKnown(name: string, index: TreeIndex): boolean {
  // Longer than any path. Walking up its folders would take quadratic time.
  if (name.length > 4096) return false;
  return isFolder(name, index) || index.files.endingWith(name).length > 0 || isIgnored(name, index);
}

export function isFolder(name: string, index: TreeIndex): boolean {
  return index.folders.endingWith(name.replace(/\/$/, '')).length > 0;
}

export function isIgnored(name: string, index: TreeIndex): boolean {
  if (index.ignored.endingWith(name.replace(/\/$/, '')).length > 0) return true;
  for (let folder = parentOf(name); folder !== ''; folder = parentOf(folder)) {
    // An ignored `web/dist/` says nothing about a tracked `dist/`.
    if (index.ignored.has(folder) || (!index.folders.has(folder) && index.ignored.endingWith(folder).length > 0)) {
      return true;
    }
  }
  return false;
}

function listingOf(paths: string[], base?: Listing): Listing {
  const files = new PathSet(paths, base?.files);
  const folders = new PathSet(foldersOf(files.all), base?.folders);
  return { files, folders, oddNames: new Set(oddNamesOf([...files.all, ...folders.all])) };
}

function oddNamesOf(paths: string[]): string[] {
  return paths.map(baseOf).filter((name) => /[^\w.@+$-]/.test(name));
}

function normal(path: string): string {
  return path.normalize('NFC');
}

function aliasesOf(path: string): string[] {
  const lower = path.toLowerCase();
  return [lower, baseOf(lower), lower.replace(/(?<=\/[^/]+)\.\w+$/, '')];
}

function spellingsOfRoot(root: string): string[] {
  const path = normal(root).replaceAll('\\', '/').replace(/\/+$/, '');
  // On macOS, /tmp and /var are links into /private, and an agent may print either name.
  return path === '' ? [] : [path, path.startsWith('/private/') ? path.slice('/private'.length) : `/private${path}`];
}

function lengthsByStart(names: Set<string>): Map<string, number[]> {
  const lengths = new Map<string, Set<number>>();
  for (const name of names) {
    const start = name.slice(0, 2);
    lengths.set(start, (lengths.get(start) ?? new Set<number>()).add(name.length));
  }
  return new Map([...lengths].map(([start, set]) => [start, [...set].sort((a, b) => b - a)]));
}
