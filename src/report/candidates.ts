import type { Diffstat } from '../git/compare.js';
import type { Attempt, Proof } from '../task/attempt.js';
import { compareCandidates, lastAttempts, rivalTestsOf } from '../task/best-candidate.js';
import { causeOf } from '../task/policy.js';
import { whyWorkIsNotReady } from '../task/ready.js';
import { decidingAttempt, type TaskSummary } from '../task/task.js';
import { describeSpend, type Spend, spendOf, timeIn } from './totals.js';
import { count, describeDiffstat, describeDuration } from './wording.js';

/** One of a task's candidates, as its last attempt left it. The time and the spend are of all its attempts. */
export interface CandidateView {
  candidate: number;
  attempt: number;
  agent: string;
  outcome: Attempt['outcome'];
  proof: Proof | null;
  ready: boolean;
  /** Whether it can become the result with its own proof. */
  verified: boolean;
  /** Whether it is the task's result. */
  chosen: boolean;
  /** Why it won or lost. It may quote an agent. */
  why: string;
  /** How many of the other candidates' tests passed on its code, of those that gave a verdict. */
  rivalTests: { passed: number; of: number };
  mutants: { caught: number; of: number };
  warnings: number;
  diffstat: Diffstat | null;
  durationMs: number;
  spend: Spend;
}

export const candidateHeadings: string[] = [
  'Candidate',
  'Agent',
  'Verdict',
  'Others’ tests',
  'Mutants',
  'Warnings',
  'Diff',
  'Took',
  'Why',
];

/** Empty for a task of one try. */
export function candidatesOf(task: TaskSummary, now: number = Date.now()): CandidateView[] {
  const { best, reasons } = compareCandidates(task);
  const tests = rivalTestsOf(task);
  const { state } = task;
  const result = state.kind === 'completed' ? decidingAttempt(task) : undefined;
  const why = (attempt: Attempt): string => {
    const reason = reasons.get(attempt);
    if (state.kind === 'completed' && attempt === result) {
      const said = state.acceptedBecause ?? state.takenBecause;
      if (said !== undefined) return `you took it${said && `: ${said}`}`;
      const rest = state.cutShort ? `. No more were tried: ${state.cutShort}` : '';
      return `${attempt === best ? reason : 'the best until it was judged again'}${rest}`;
    }
    if (attempt === best) return 'the best by the evidence';
    if (attempt.outcome === 'verified') return reason ?? 'from before the retry';
    return attempt.outcome === 'running' ? '' : causeOf(attempt);
  };
  return lastAttempts(task).map((last) => {
    const attempt = result && result.candidate === last.candidate ? result : last;
    const { candidate = 0, number, agent, outcome, mutants, findings } = attempt;
    const own = task.attempts.filter((one) => one.candidate === candidate);
    const tried = tests.filter(({ codeOf }) => codeOf === number);
    const verified = reasons.has(attempt);
    return {
      candidate,
      attempt: number,
      agent,
      outcome,
      proof: (outcome === 'verified' && attempt.proof) || null,
      ready: verified && !whyWorkIsNotReady(attempt),
      verified,
      chosen: attempt === result,
      why: why(attempt),
      rivalTests: { passed: tried.filter(({ passed }) => passed).length, of: tried.length },
      mutants: { caught: mutants?.caught ?? 0, of: mutants ? mutants.caught + mutants.survived.length : 0 },
      warnings: findings.filter(({ severity }) => severity === 'warning').length,
      diffstat: attempt.diffstat ?? null,
      durationMs: timeIn(own, now),
      spend: spendOf(own),
    };
  });
}

/** What goes under `candidateHeadings`. `inert` makes somebody else's words fit for the surface. */
export function candidateCells(one: CandidateView, inert: (text: string) => string): string[] {
  const { rivalTests, mutants, proof, diffstat } = one;
  return [
    `${one.candidate}${one.chosen ? ' (result)' : ''}`,
    inert(one.agent),
    proof ? `${proof}, ${one.ready ? 'ready' : 'not ready'}` : one.outcome.replace('_', ' '),
    rivalTests.of > 0 ? `passes ${rivalTests.passed} of ${rivalTests.of}` : '–',
    mutants.of > 0 ? `caught ${mutants.caught} of ${mutants.of}` : '–',
    String(one.warnings),
    diffstat ? describeDiffstat(diffstat) : '–',
    [describeDuration(one.durationMs), describeSpend(one.spend)].filter(Boolean).join(', '),
    one.why && inert(one.why),
  ];
}

/** As in `candidate 3 of 3 (codex): the smallest diff`. */
export function describeChoice(candidates: CandidateView[], inert: (text: string) => string): string | undefined {
  const one = candidates.find(({ chosen }) => chosen);
  if (one === undefined) return undefined;
  const { passed, of } = one.rivalTests;
  const doubt = passed < of ? `. It fails the tests of ${count(of - passed, 'other candidate')}` : '';
  return `candidate ${one.candidate} of ${candidates.length} (${inert(one.agent)}): ${inert(one.why)}${doubt}`;
}
