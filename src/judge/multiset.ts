/** What is left of `items` when each of `taken` has removed one equal item. */
export function without(items: string[], taken: string[]): string[] {
  const counts = countsOf(taken);
  return items.filter((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left <= 0;
  });
}

export function countsOf(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export function areSame(some: string[], others: string[]): boolean {
  return some.length === others.length && without(some, others).length === 0;
}

/** Pairs off items that have the same key, and takes them out of both sets. An undefined key matches nothing. */
export function pairOff<T>(left: Set<T>, right: Set<T>, keyOf: (item: T) => string | undefined): [T, T][] {
  const waiting = new Map<string | undefined, T[]>();
  for (const item of [...right].reverse()) {
    const key = keyOf(item);
    if (key !== undefined) waiting.get(key)?.push(item) ?? waiting.set(key, [item]);
  }
  return [...left].flatMap((item): [T, T][] => {
    const match = waiting.get(keyOf(item))?.pop();
    if (match === undefined) return [];
    left.delete(item);
    right.delete(match);
    return [[item, match]];
  });
}
