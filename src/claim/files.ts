import { posix } from 'node:path';
import { pathMatcher } from '../config/path-patterns.js';
import { type Change, pathsOf } from '../git/change.js';
import type { Finding } from '../task/finding.js';
import { isGenerated } from './generated.js';

/** What is known of the files, which a claim's list is held against. */
export interface FileEvidence {
  /** From the base to the result. A rename may come as `R`, or as `D` and `A`. */
  changes: Change[];
  /** Paths that differ between this attempt's start and the result. */
  changedSinceStart: string[];
  /** Every path in the base. */
  tree: string[];
  /** Absolute folders that stand for the repository's root: the worktree, earlier ones, the user's checkout. */
  roots: string[];
  /** What the claims of the attempts that this one continues covered. */
  claimedEarlier: string[];
  /** Git-ignored files, and folders with a trailing slash, in the worktree. They can never be in the diff. */
  ignored: string[];
}

export interface FileComparison {
  /** The changed paths that the list covers, with both names of a rename. */
  covered: string[];
  /** The entries that are a folder or a glob with changes in it. */
  patterns: string[];
  findings: Finding[];
}

const unfoundedClaims = {
  unchanged: { severity: 'error', says: 'reported, but unchanged' },
  missing: { severity: 'error', says: 'reported, but there is no such file' },
  ignored: { severity: 'warning', says: 'reported, but ignored by git or from `copy`, so not part of the result' },
  outside: { severity: 'warning', says: 'reported, but outside the repository, so not part of the result' },
} as const;

const changeVerbs: Record<Change['status'], string> = { A: 'added', M: 'changed', D: 'deleted', R: 'renamed' };

/** Holds a claim's files against git, in both directions. */
export function compareFiles(files: string[], evidence: FileEvidence): FileComparison {
  const { changes, changedSinceStart, roots, claimedEarlier } = evidence;
  const touched = new Set([...changes.flatMap(pathsOf), ...changedSinceStart].map(composed));
  const names = new Set(files.map((file) => fromRoot(file, roots)));
  const others = [...names].filter((name) => !touched.has(name));
  // An entry such as `.` or `**` would cover every change, and so say nothing.
  const patterns = others.filter(
    (name) => /^(?![!/]).*[\p{L}\d]/u.test(name) && [...touched].some(pathMatcher([name])),
  );
  const inPattern = patterns.length > 0 ? pathMatcher(patterns) : (): boolean => false;
  const isCovered = (change: Change): boolean =>
    pathsOf(change).some((path) => names.has(composed(path)) || inPattern(path));
  const earlier = new Set(claimedEarlier);
  const unclaimed = changes.filter(
    (change) => !isCovered(change) && !pathsOf(change).some((path) => earlier.has(path)),
  );
  const unfounded = others.filter((name) => !patterns.includes(name));
  return {
    covered: changes.filter(isCovered).flatMap(pathsOf),
    patterns,
    findings: [...unfounded.map((path) => claimedUnchanged(path, evidence)), ...unclaimed.map(changedUnclaimed)],
  };
}

function claimedUnchanged(path: string, evidence: FileEvidence): Finding {
  const { severity, says } = unfoundedClaims[whyUnfounded(path, evidence)];
  return { code: 'claimed_unchanged', severity, path, message: `${says}: ${path}` };
}

function whyUnfounded(path: string, { tree, ignored }: FileEvidence): keyof typeof unfoundedClaims {
  if (/^(?:~|\.\.)?\//.test(path)) return 'outside';
  if (tree.includes(path)) return 'unchanged';
  const holdsIt = (entry: string): boolean => entry === path || (entry.endsWith('/') && `${path}/`.startsWith(entry));
  return ignored.map(composed).some(holdsIt) ? 'ignored' : 'missing';
}

function changedUnclaimed(change: Change): Finding {
  return {
    code: 'changed_unclaimed',
    severity: pathsOf(change).every(isGenerated) ? 'warning' : 'error',
    path: change.path,
    message: `${changeVerbs[change.status]}, but not reported: ${pathsOf(change).join(' → ')}`,
  };
}

function fromRoot(file: string, roots: string[]): string {
  const path = posix.normalize(composed(file));
  // A worktree may be inside the checkout, so the longest root is the one that is meant.
  const [root] = roots.filter((each) => path.startsWith(`${composed(each)}/`)).sort((a, b) => b.length - a.length);
  return root === undefined ? path : path.slice(composed(root).length + 1);
}

function composed(path: string): string {
  return path.normalize('NFC');
}
