import { pathsOf } from '../git/change.js';
import type { FileEvidence } from './file-evidence.js';
import type { Topic } from './mentions.js';
import { foldersOf, parentOf } from './path-set.js';
import { type Reference, referencesOf } from './references.js';
import { pathsOfShortNames } from './short-names.js';
import { otherHalves } from './split-renames.js';
import { indexTree } from './tree-index.js';

export interface Coverage {
  /** The paths of the changes that the section reports. */
  covered: Set<string>;
  /** What the section reports as changed, but git does not show. */
  unfounded: Unfounded[];
}

interface Unfounded {
  path: string;
  why: 'unchanged' | 'missing' | 'ignored' | 'outside' | 'kept';
}

const onlyDeleted = /^\W*(?:file )?(?:deleted|removed)(?: file)?[\s.)|*_]*$/i;

/** Holds a Files Changed section against the diff. */
export function coverageOf(section: string, files: FileEvidence): Coverage {
  const index = indexTree(files);
  const references = referencesOf(section, index);
  const deleted = new Set(files.changes.filter(({ status }) => status === 'D').map(({ path }) => path));
  const affirmed = references.filter(({ stance, referent }) =>
    stance === 'withdrawn' ? deleted.has(referent.path) : stance !== 'denied',
  );
  const denials = references.filter(({ stance }) => stance === 'denied');

  const named = new Set(pathsOfKind(affirmed, 'file'));
  const shortNamed = pathsOfShortNames(affirmed, named);
  const isNamed = new Set([...named, ...shortNamed]);
  const isHeld = holder([...coveringFolders(affirmed, named), ...shortNamed], affirmed);
  // "Did not change `src/`" beside "`src/a/`" means the rest of it, so only a denied file or glob narrows a claim.
  const isDenied = holder(pathsOfKind(denials, 'file'), denials);
  const excepted = new Set(pathsOfKind(denials, 'folder').filter((folder) => isHeld(parentOf(folder))));
  const covered = new Set(
    index.touched.all.filter(
      (path) => isNamed.has(path) || (isHeld(path) && !isDenied(path) && !isWithin(path, excepted)),
    ),
  );

  const changes = files.changes.map((change) => ({ ...change, path: change.path.normalize('NFC') }));
  for (const path of otherHalves(changes, affirmed, covered)) if (!isDenied(path)) covered.add(path);
  return {
    covered: new Set(files.changes.flatMap(pathsOf).filter((path) => covered.has(path.normalize('NFC')))),
    unfounded: [...unfoundedIn(references), ...falseDeletions(references, files)],
  };
}

function pathsOfKind(references: Reference[], kind: 'file' | 'folder'): string[] {
  return references.filter(({ referent }) => referent.kind === kind).map(({ referent }) => referent.path);
}

/** In "added `a.ts` under `src/`", the folder says where the named file is, and does not cover its neighbours. */
function coveringFolders(references: Reference[], named: Set<string>): string[] {
  const aboveNamed = foldersOf(named);
  const aboveByTopic = new Map<Topic, Set<string>>();
  for (const { referent, topic } of references) {
    if (referent.kind !== 'file') continue;
    const folders = aboveByTopic.get(topic) ?? new Set<string>();
    for (const folder of foldersOf([referent.path])) folders.add(folder);
    aboveByTopic.set(topic, folders);
  }
  const covers = ({ referent, topic, isSubject }: Reference): boolean =>
    isSubject || !(topic.isProse ? aboveNamed : aboveByTopic.get(topic))?.has(referent.path);
  return pathsOfKind(references.filter(covers), 'folder');
}

/** Whether a path is, or is inside, one of these paths or the matches of these references' globs. */
function holder(paths: string[], references: Reference[]): (path: string) => boolean {
  const matches = new Set(references.map(({ referent }) => (referent.kind === 'glob' ? referent.paths : undefined)));
  const held = new Set([...paths, ...[...matches].flatMap((list) => list ?? [])]);
  return (path: string): boolean => isWithin(path, held);
}

function isWithin(path: string, places: Set<string>): boolean {
  return path !== '' && (places.has(path) || isWithin(parentOf(path), places));
}

/** Only a line that says nothing but "deleted" counts: with more words, it may be a part of the file that went. */
function falseDeletions(references: Reference[], { changes }: FileEvidence): Unfounded[] {
  const edited = new Set(changes.filter(({ status }) => status === 'M').map(({ path }) => path));
  const counts = new Map<Topic, number>();
  for (const { topic } of references) counts.set(topic, (counts.get(topic) ?? 0) + 1);
  return references
    .filter(({ stance, topic }) => stance === 'claimed' && counts.get(topic) === 1 && onlyDeleted.test(topic.words))
    .filter(({ referent }) => referent.kind === 'file' && edited.has(referent.path))
    .map(({ referent }) => ({ path: referent.path, why: 'kept' }));
}

function unfoundedIn(references: Reference[]): Unfounded[] {
  const unfounded = new Map<string, Unfounded>();
  for (const { stance, referent } of references) {
    const { kind, path } = referent;
    if (stance !== 'claimed' || kind === 'file' || kind === 'folder' || kind === 'glob' || kind === 'ambiguous')
      continue;
    unfounded.set(path, { path, why: kind });
  }
  return [...unfounded.values()];
}
