import type { Placed } from './placed.js';
import type { Test } from './test-file.js';

const fewEnough = 60;

/**
 * Picks the new expectations that are worth comparing with a lost one. In a small change that is all of them. In a
 * large one, comparing each with each would take minutes.
 */
export function shortlister(
  fresh: Placed[],
  free: Set<Placed>,
): (lost: Placed, successor: Test | undefined) => Placed[] {
  if (fresh.length <= fewEnough * 4) return (): Placed[] => fresh;
  const groups = new Map<string | Test | undefined, Placed[]>();
  for (const now of fresh) {
    // An assertion without values of its own may be a helper's, or a table's loop.
    for (const key of [now.test, ...(now.values.length > 0 ? now.values : [undefined])]) {
      groups.get(key)?.push(now) ?? groups.set(key, [now]);
    }
  }
  const firstFree = (all: Iterable<Placed>): Placed[] => {
    const found: Placed[] = [];
    for (const now of all) if (free.has(now) && found.push(now) === fewEnough) break;
    return found;
  };
  return (lost, successor) => {
    const sharing = lost.values.map((value) => groups.get(value) ?? []).sort((a, b) => a.length - b.length);
    const alike = [...sharing.filter(({ length }) => length > 0).slice(0, 3), groups.get(undefined) ?? []];
    const inPlace = firstFree((successor && groups.get(successor)) ?? []);
    return [...new Set([...inPlace, ...alike.flatMap((group) => group.slice(0, fewEnough)), ...firstFree(free)])];
  };
}
