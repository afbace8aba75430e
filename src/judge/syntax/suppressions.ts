import { pairOff } from '../multiset.js';
import { findAll, isComment, parse } from './parse.js';

interface Suppression {
  directive: string;
  start: number;
  /** Its line and the next, which tell one use of a directive from another. */
  lines: string;
}

/** The directives that a change adds to comments and attributes, and the new text with only those made harmless. */
export async function addedSuppressions(
  { path, before, after }: { path: string; before: string; after: string },
  pattern: RegExp,
): Promise<{ directives: string[]; without: string }> {
  const [old, added] = [await suppressionsIn(path, before, pattern), await suppressionsIn(path, after, pattern)];
  pairOff(old, added, ({ lines }) => lines);
  pairOff(old, added, ({ directive }) => directive);
  let [without, from] = ['', 0];
  for (const { start, directive } of added) {
    without += after.slice(from, start);
    from = start + directive.length;
  }
  return { directives: [...added].map(({ directive }) => directive), without: without + after.slice(from) };
}

async function suppressionsIn(path: string, text: string, pattern: RegExp): Promise<Set<Suppression>> {
  const places = findAll(await parse(path, text), (node) => isComment(node) || node.type.endsWith('attribute_item'));
  const found = places.flatMap((place) =>
    [...place.text.matchAll(pattern)].map(({ 0: directive, index }): Suppression => {
      const start = place.start + index;
      const lineStart = text.lastIndexOf('\n', start) + 1;
      const [line, next] = text.slice(lineStart, lineStart + 500).split('\n');
      return { directive, start, lines: `${directive} ${line?.trim()} ${next?.trim()}` };
    }),
  );
  return new Set(found);
}
