/** What a test runner's output says. */
export interface TestReport {
  passed: number;
  skipped: number;
  /** The names of the tests that failed. */
  failed: string[];
  /** Files and packages that failed as a whole, before their tests could run. */
  unloaded: string[];
  /** Something failed that has no name, or the runner stopped before its last test. */
  incomplete: boolean;
  /** Why the named failures may hide others. */
  hides?: string;
  /** Files and packages that passed as a whole, without a list of their tests. */
  files?: number;
}

export function emptyReport(): TestReport {
  return { passed: 0, skipped: 0, failed: [], unloaded: [], incomplete: false };
}

export function testsRun({ passed, failed }: TestReport): number {
  return passed + failed.length;
}

/** The first group of every match. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => match[1] ?? '');
}

/** Adds up every `3 passed` in summary lines. `label` is a pattern. */
export function tally(summaries: string[], label: string): number {
  return sum(captures(summaries.join('\n'), new RegExp(`\\b(\\d+) (?:${label})\\b`, 'g')));
}

/** A report with the counts of summary lines, in which `skipped` is the pattern for the labels of skipped tests. */
export function counted(summaries: string[], skipped: string, passed = 'passed'): TestReport {
  return { ...emptyReport(), passed: tally(summaries, passed), skipped: tally(summaries, skipped) };
}

export function sum(numbers: (string | number)[]): number {
  return numbers.reduce<number>((total, number) => total + Number(number), 0);
}
