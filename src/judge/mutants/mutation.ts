/** One way to break a file. */
export interface Mutation extends Splice {
  path: string;
  /** A changed line. For a function that throws, the first of its changed lines. */
  line: number;
  /** `throw`: a whole function fails. `fine`: one operator, condition or value differs. */
  kind: 'throw' | 'fine';
  /** Where the innermost function around it starts. Absent outside functions. */
  within?: number;
}

/** Text to put in place of a part of one line. */
export interface Splice {
  start: number;
  end: number;
  insert: string;
  /** What it does, for people. */
  change: string;
}

/** The mutants spell this in two halves, so output has it only if one ran, and not if a compiler quotes its line. */
export const thrownMark = 'swarm_mutant';

/** The text with these mutations of it, which must not overlap. */
export function mutate(text: string, mutations: Splice[]): string {
  const sorted = mutations.toSorted((a, b) => a.start - b.start);
  const parts = sorted.map(({ start, insert }, index) => text.slice(sorted[index - 1]?.end ?? 0, start) + insert);
  return parts.join('') + text.slice(sorted.at(-1)?.end ?? 0);
}
