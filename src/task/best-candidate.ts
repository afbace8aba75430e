import type { Attempt, RivalTest } from './attempt.js';
import { whyWorkIsNotReady } from './ready.js';
import type { TaskSummary } from './task.js';

type Contest = Pick<TaskSummary, 'attempts' | 'notes' | 'cleaned'>;

interface Criterion {
  /** Higher is better. */
  score(attempt: Attempt, tests: RivalTest[]): number;
  won: string;
  lost: string;
}

const criteria: Criterion[] = [
  { score: (one) => Number(!whyWorkIsNotReady(one)), won: 'the only one ready to land', lost: 'not ready to land' },
  // Or doing nothing would win as the smallest diff.
  { score: ({ diffstat }) => Number(diffstat?.files !== 0), won: 'the only one with a change', lost: 'no change' },
  {
    score: ({ proof }) => ['checked', 'proven'].indexOf(proof ?? ''),
    won: 'the strongest proof',
    lost: 'a weaker proof',
  },
  {
    score: ({ number }, tests) => -tests.filter(({ codeOf, passed }) => codeOf === number && !passed).length,
    won: 'the best on the other candidates’ tests',
    lost: 'fails another candidate’s tests',
  },
  {
    // A share, since a count would favour the change with more lines to break.
    score: ({ mutants }) => (mutants?.caught ? mutants.caught / (mutants.caught + mutants.survived.length) : 0),
    won: 'the largest share of mutants caught',
    lost: 'a smaller share of mutants caught',
  },
  { score: ({ findings }) => -findings.length, won: 'the fewest warnings', lost: 'more warnings' },
  {
    score: ({ diffstat }) => (diffstat ? -diffstat.insertions - diffstat.deletions : 0),
    won: 'the smallest diff',
    lost: 'a larger diff',
  },
  { score: ({ candidate = 0 }) => -candidate, won: 'the first of equals', lost: 'no better than an earlier one' },
];

/** The verified candidate with the best evidence. */
export function bestOf(task: Contest): Attempt | undefined {
  return compareCandidates(task).best;
}

/** `reasons` says of each verified candidate why it is the best, or why not. */
export function compareCandidates(task: Contest): { best?: Attempt; reasons: Map<Attempt, string> } {
  const contenders = contendersOf(task);
  const tests = rivalTestsOf(task);
  const reasons = new Map(contenders.map((one) => [one, 'the only one verified']));
  let left = contenders;
  for (const { score, won, lost } of criteria) {
    const scores = left.map((one) => score(one, tests));
    const top = Math.max(...scores);
    if (scores.every((each) => each === top)) continue;
    for (const [index, one] of left.entries()) reasons.set(one, scores[index] === top ? won : lost);
    left = left.filter((_, index) => scores[index] === top);
  }
  return { best: left[0], reasons };
}

/** The last attempt of each candidate that has started, in the candidates' order. */
export function lastAttempts({ attempts }: Contest): Attempt[] {
  const last = new Map(attempts.flatMap((attempt) => (attempt.candidate ? [[attempt.candidate, attempt]] : [])));
  return [...last.values()];
}

export function contendersOf(task: Contest): Attempt[] {
  return lastAttempts(task).filter((attempt) => isContender(task, attempt));
}

/** An attempt that began before the owner's last note does not count, since it never saw that note. */
export function isContender({ notes = [], cleaned }: Contest, attempt: Attempt): boolean {
  const { candidate, outcome, snapshot, startedAt } = attempt;
  const sawEveryNote = notes.every(({ at }) => at <= startedAt);
  return Boolean(candidate && outcome === 'verified' && (snapshot || cleaned) && sawEveryNote);
}

/** What the verified candidates' tests have shown of each other's code. */
export function rivalTestsOf(task: Contest): RivalTest[] {
  const contenders = contendersOf(task);
  const numbers = contenders.map(({ number }) => number);
  return contenders
    .flatMap(({ rivalTests = [] }) => rivalTests)
    .filter(({ testsOf, codeOf }) => numbers.includes(testsOf) && numbers.includes(codeOf));
}
