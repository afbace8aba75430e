import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is probably a slip for. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const tolerance = word.length < 4 ? 1 : word.length < 12 ? 2 : 3;
  return candidates
    .map((candidate) => ({ candidate, edits: distance(word.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= tolerance)
    .sort((a, b) => a.edits - b.edits)[0]?.candidate;
}

/** Stricter than `nearest`, for where other words are valid too: one wrong letter, or the right ones in another order. */
export function isSlipFor(word: string, meant: string): boolean {
  const sorted = (text: string): string => [...text].sort().join('');
  const typed = word.toLowerCase();
  return distance(typed, meant) <= (meant.length < 8 ? 1 : 2) || sorted(typed) === sorted(meant);
}

export function suggest(word: string, candidates: readonly string[]): string {
  const match = nearest(word, candidates);
  return match === undefined ? `Use one of: ${candidates.join(', ')}` : `Did you mean "${match}"?`;
}

/** Names that differ only in letter case or Unicode form are one name, as they are one file on macOS. */
export function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}
