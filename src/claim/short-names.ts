import type { Reference } from './references.js';
import { plural } from './wording.js';

/**
 * The paths that ambiguous names such as `index.ts` stand for. One mention stands for one file, or a second file of
 * that name could be changed unreported; so the report must name it often enough, say "both", or say which.
 */
export function pathsOfShortNames(references: Reference[], named: Set<string>): string[] {
  const groups = new Map<readonly string[], Reference[]>();
  for (const reference of references) {
    if (reference.referent.kind !== 'ambiguous') continue;
    const group = groups.get(reference.referent.candidates) ?? [];
    group.push(reference);
    groups.set(reference.referent.candidates, group);
  }
  return [...groups].flatMap(([candidates, group]) => {
    const open = candidates.filter((path) => !named.has(path));
    const claims = group.filter(({ stance }) => stance === 'claimed');
    const wording = [...new Set(claims.map(({ topic }) => topic.words))].join(' ');
    if (open.length <= Math.max(1, claims.length) || plural.test(wording)) return open;
    return singledOut(open, new Set(wording.toLowerCase().split(/[^\p{L}\d_-]+/u)));
  });
}

/** The paths with a folder that the wording names and the other candidates lack. */
function singledOut(paths: string[], words: Set<string>): string[] {
  const counts = new Map<string, number>();
  const segmentsOf = (path: string): string[] => [...new Set(path.toLowerCase().split('/'))];
  for (const segment of paths.flatMap(segmentsOf)) counts.set(segment, (counts.get(segment) ?? 0) + 1);
  return paths.filter((path) => segmentsOf(path).some((segment) => words.has(segment) && counts.get(segment) === 1));
}
