import pLimit from 'p-limit';
import { changesBetween } from './compare.js';
import { diffTree, fields, git, tryGit } from './git.js';
import { changesNothing } from './merge.js';
import type { Repository } from './repository.js';

/** The change from `base` to `commit`, both full hashes. */
export interface Work {
  base: string;
  commit: string;
  /** Someone added to the result or amended it, so a copy of swarm's commit is no longer all of it. */
  edited?: boolean;
  /** The versions of this work that it revises, oldest first. */
  earlier?: Work[];
}

/** From a `stamp`, an `outcome` or a changed line to the target's commits that have it. */
type CommitIndex = Map<string, Patch[]>;

const mostMergesEach = 8;
const mostLandBranches = 10;

/** Whether `target` holds what `commit` changes since the two forked. */
export async function isContained(repo: Repository, commit: string, target: string): Promise<boolean> {
  const base = (await tryGit(repo, ['merge-base', commit, target])).stdout;
  return base !== '' && (await containedAmong(repo, [{ base, commit, edited: true }], target)).length > 0;
}

/** The work that is in `target` or its history: merged, rebased, picked or squashed. In doubt, it is not. */
export async function containedAmong<T extends Work>(repo: Repository, all: T[], target: string): Promise<T[]> {
  const rests = await pLimit(4).map(all, async ({ base, commit, edited, earlier }): Promise<Work> => {
    return { base: (await lastMerged(repo, earlier, target)) ?? base, commit, edited };
  });
  const found = new Set(await shownAmong(repo, rests, target));
  const open = (): Work[] => rests.filter((work) => !found.has(work));
  // Where one task rewrote another's lines, their squash no longer shows the first one's change.
  for (const { commit } of found.size < all.length ? await squashedLandBranches(repo, target) : []) {
    for (const work of await shownAmong(repo, open(), commit)) found.add(work);
  }
  return all.filter((_, at) => found.has(rests[at] as Work));
}

/**
 * The last of a revision's earlier versions that `target` has. What is left to land is then the change since that
 * commit. Measured from its base, a revision that only takes something back would seem to have landed already.
 */
export async function lastMerged(repo: Repository, earlier: Work[] = [], target: string): Promise<string | undefined> {
  let merged: string | undefined;
  for (const { base, commit } of earlier) {
    if ((await containedAmong(repo, [{ base: merged ?? base, commit }], target)).length > 0) merged = commit;
  }
  return merged;
}

/** Of the latest land branches, those that `target` has as a whole, but not as their commits. */
async function squashedLandBranches(repo: Repository, target: string): Promise<Work[]> {
  const latest = ['--sort=-committerdate', `--count=${mostLandBranches}`, `--no-merged=${target}`];
  const tips = await git(repo, ['for-each-ref', ...latest, '--format=%(objectname)', 'refs/heads/swarm/land']);
  const branches: Work[] = [];
  for (const commit of tips.split('\n').filter(Boolean)) {
    const base = (await tryGit(repo, ['merge-base', commit, target])).stdout;
    // A branch whose tasks undo each other changes nothing, so every target would seem to contain it.
    const changes = base && (await tryGit(repo, [...diffTree, '--quiet', base, commit])).code === 1;
    if (changes) branches.push({ base, commit, edited: true });
  }
  return shownAmong(repo, branches, target);
}

/** A few calls of git serve any amount of work; only a change that was mixed into another costs a trial merge. */
async function shownAmong<T extends Work>(repo: Repository, all: T[], target: string): Promise<T[]> {
  if (all.length === 0) return [];
  const present = await presentAmong(repo, all);
  const outside = new Set(await listCommits(repo, [...present.map(({ commit }) => commit), `^${target}`]));
  const open = present.filter(({ commit }) => outside.has(commit));
  if (open.length === 0) return present;
  const own = new Map((await readPatches(repo, open.map(pairOf))).map((patch) => [patch.commit, patch]));
  const seen = index(await historySince(repo, open, target), [...own.values()]);
  const newer = new Map<string, Promise<string[]>>();

  const holds = async (work: Work): Promise<boolean> => {
    const patch = own.get(work.commit);
    // It is merged, or changes nothing.
    if (patch === undefined) return true;
    if (!work.edited && wasCopied(patch, seen)) return true;
    const alike = commitsShowing(patch, seen);
    if (alike.length === 0) return false;
    // Only commits after the base count: an older one may have made the same change, and been reverted.
    if (!newer.has(work.base)) newer.set(work.base, listCommits(repo, [target, `^${work.base}`]));
    const afterBase = new Set(await newer.get(work.base));
    const later = alike.filter(({ commit }) => afterBase.has(commit));
    if (later.length === 0) return false;
    if (later.some((each) => patch.files.every(({ outcome }) => seen.get(outcome)?.includes(each)))) return true;
    for (const commit of new Set([...later.slice(0, mostMergesEach).map((each) => each.commit), target])) {
      if (await changesNothing(repo, commit, work)) return true;
    }
    return false;
  };
  const answers = await pLimit(4).map(present, holds);
  return present.filter((_, at) => answers[at]);
}

/** A pick whose conflicts were resolved by hand counts, but not one that left a file out. */
function wasCopied({ stamp, files }: Patch, seen: CommitIndex): boolean {
  const hasTrailer = stamp.includes(' ');
  const namesIn = (copy: Patch): Set<string> => new Set(copy.files.map(({ name }) => name));
  const copies = hasTrailer ? (seen.get(stamp) ?? []) : [];
  return copies.map(namesIn).some((names) => files.every(({ name }) => names.has(name)));
}

/** The commits that show a part of the patch, those that show most first. None unless every file's change shows. */
function commitsShowing({ files }: Patch, seen: CommitIndex): Patch[] {
  const shown = new Map<Patch, number>();
  for (const file of files) {
    const commits = new Set(cluesOf(file).flatMap((clue) => seen.get(clue) ?? []));
    if (commits.size === 0) return [];
    for (const commit of commits) shown.set(commit, (shown.get(commit) ?? 0) + 1);
  }
  return [...shown].sort(([, a], [, b]) => b - a).map(([commit]) => commit);
}

/** The longest line is the one least likely to be there by chance, or to be aligned otherwise in another diff. */
function cluesOf({ outcome, lines }: FilePatch): string[] {
  const added = lines.filter((line) => line.startsWith('+'));
  const [longest] = (added.length > 0 ? added : lines).toSorted((a, b) => b.length - a.length);
  return longest === undefined ? [outcome] : [outcome, longest];
}

function index(history: Patch[], wanted: Patch[]): CommitIndex {
  const clues = wanted.flatMap(({ stamp, files }) => [stamp, ...files.flatMap(cluesOf)]);
  const seen: CommitIndex = new Map(clues.map((clue) => [clue, []]));
  for (const patch of history) {
    const shown = new Set([patch.stamp, ...patch.files.flatMap(({ outcome, lines }) => [outcome, ...lines])]);
    for (const clue of shown) seen.get(clue)?.push(patch);
  }
  return seen;
}

/** What the target's commits since the oldest base did to the work's files, under their old names or new ones. */
async function historySince(repo: Repository, open: Work[], target: string): Promise<Patch[]> {
  const bases = new Set(open.map(({ base }) => base));
  const fork = (await tryGit(repo, ['merge-base', '--octopus', target, ...bases])).stdout;
  const commits = await listCommits(repo, fork ? [target, `^${fork}`] : [target], '--parents');
  if (commits.length === 0) return [];
  const names = [...diffTree, '--stdin', '-z', '--name-only', '--no-commit-id', '--no-renames'];
  const paths = new Set(fields(await git(repo, names, { input: asLines(open.map(pairOf)) })));
  for (const { from, path } of fork ? await changesBetween(repo, fork, target) : []) {
    if (from !== undefined && paths.has(from)) paths.add(path);
  }
  const withFirstParent = commits.map((line) => line.split(' ', 2).join(' '));
  return readPatches(repo, withFirstParent, [...paths]);
}

/** Another clone's commits may not have been fetched. */
export async function presentAmong<T extends Work>(repo: Repository, all: T[]): Promise<T[]> {
  const input = asLines(all.flatMap(({ base, commit }) => [base, commit]));
  const found = new Set((await git(repo, ['cat-file', '--batch-check=%(objectname)'], { input })).split('\n'));
  return all.filter(({ base, commit }) => found.has(base) && found.has(commit));
}

export async function listCommits(repo: Repository, range: string[], ...options: string[]): Promise<string[]> {
  return (await git(repo, ['rev-list', ...options, '--stdin'], { input: asLines(range) })).split('\n').filter(Boolean);
}

function pairOf({ commit, base }: Work): string {
  return `${commit} ${base}`;
}

/** What a commit did to one file. */
interface FilePatch {
  /** As the diff's header has it. */
  name: string;
  /** The same for any two changes that leave this file alike, in content and mode. */
  outcome: string;
  /** The added and removed lines, each with its sign, and a change of mode. */
  lines: string[];
}

interface Patch {
  commit: string;
  /** The author's time and the `Swarm-Task` trailer, both of which a pick or a rebase keeps. */
  stamp: string;
  files: FilePatch[];
}

/** git matches each pathspec against every tree entry, so more than these are slower than none. */
const mostPathspecs = 100;

/** The patch of each `<commit> <parent>` pair that changes anything, in one call. `paths` only saves work. */
async function readPatches(repo: Repository, pairs: string[], paths: string[] = []): Promise<Patch[]> {
  const format = '--format=%x00%H %at %(trailers:key=Swarm-Task,valueonly,separator=%x2C)';
  const options = ['--stdin', '--patch', '--unified=0', '--full-index', '--no-renames', '--irreversible-delete'];
  const args = ['--literal-pathspecs', ...diffTree, ...options, format, '--'];
  const input = asLines(pairs);
  const output = await git(repo, [...args, ...(paths.length > mostPathspecs ? [] : paths)], { input });
  return `\n${output}`
    .split('\n\0')
    .slice(1)
    .map((text) => {
      const [head = '', ...files] = text.split('\ndiff --git ');
      const [commit = '', ...stamp] = head.trim().split(' ');
      return { commit, stamp: stamp.join(' '), files: files.map(parseFile) };
    });
}

/** For `--stdin`, which overlooks a last line that has no end. */
function asLines(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

function parseFile(text: string): FilePatch {
  const [name = '', ...rest] = text.split('\n');
  const firstHunk = rest.findIndex((line) => line.startsWith('@@'));
  const header = firstHunk < 0 ? rest : rest.slice(0, firstHunk);
  const find = (pattern: RegExp): string | undefined => header.map((line) => pattern.exec(line)?.[1]).find(Boolean);
  const blob = find(/^index \w+\.\.(\w+)/);
  const mode = find(/^(?:new mode|new file mode|index \S+) (\d+)$/);
  const changed = rest.slice(header.length).filter((line) => /^[+-]/.test(line));
  return {
    name,
    outcome: `${name} ${mode} ${blob}`,
    lines: [...header.filter((line) => line.startsWith('new mode')), ...changed],
  };
}
