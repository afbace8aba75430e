import { posix } from 'node:path';
import type { Change } from '../git/change.js';
import { baseOf, parentOf } from './path-set.js';
import type { Reference } from './references.js';
import { renaming } from './wording.js';

const commonName = /^(?:index|main|mod|lib|__init__|readme|package|page|route|types|utils)\./i;

/** The unreported halves of renames that git shows as a deletion and an addition, where the other half is reported. */
export function otherHalves(changes: Change[], references: Reference[], covered: Set<string>): string[] {
  const saidMoved = new Set(
    references.filter(({ topic }) => renaming.test(topic.words)).map(({ referent }) => referent.path),
  );
  const halves = changes.filter(({ status }) => status === 'A' || status === 'D');
  const byName = pairsBy(halves, baseOf).filter(
    (pair) => !commonName.test(baseOf(pair[0])) || pair.some((path) => saidMoved.has(path)),
  );
  const open = halves.filter(({ path }) => saidMoved.has(path) || !covered.has(path));
  // A line that gives both names is complete, and must not cover a third file.
  const complete = completeRenames(references);
  const byPlace = pairsBy(
    open.filter(({ path }) => !complete.has(path)),
    (path) => `${parentOf(path)}/${posix.extname(path)}`,
  );
  return [...byName, ...byPlace].filter((pair) => pair.some((path) => covered.has(path))).flat();
}

function completeRenames(references: Reference[]): Set<string> {
  const files = references.filter(({ referent }) => referent.kind === 'file');
  const sharesLine = (at: number): boolean =>
    [at - 1, at + 1].some((other) => files[other]?.topic === files[at]?.topic);
  return new Set(files.filter((_, at) => sharesLine(at)).map(({ referent }) => referent.path));
}

/** Pairs one deletion with one addition wherever nothing else shares their key. */
function pairsBy(changes: Change[], keyOf: (path: string) => string): [string, string][] {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    const group = groups.get(keyOf(change.path)) ?? [];
    group.push(change);
    groups.set(keyOf(change.path), group);
  }
  return [...groups.values()].flatMap(([a, b, third]): [string, string][] =>
    a && b && !third && a.status !== b.status ? [[a.path, b.path]] : [],
  );
}
