import type { Claim } from '../../claim/parse-claim.js';
import { admitsFailure, type Said } from '../../claim/validation/result-words.js';
import { type Statement, statementsOf } from '../../claim/validation/statements.js';
import { type Step, stepsOf } from '../../claim/validation/step.js';
import { covers, runsFor } from './validation-match.js';
import { type LoggedCommand, type Run, runsOf } from './validation-runs.js';

export interface ValidationLog {
  /** The agent's commands, in order. Undefined for an agent that keeps no event log. */
  commands: LoggedCommand[] | undefined;
  /** What swarm ran itself. */
  checks: { run: string; passed: boolean }[];
}

export interface ValidationClaim {
  /** As the report writes it; for "all tests pass", those words. */
  command: string;
  said: Said;
  /** How its last run ended. `unclear`: it ran, but a pipe or a chain hid the result. */
  logged: 'passed' | 'failed' | 'unclear' | 'unseen' | 'no_log';
  /** It is said to pass, its last run failed, and no check of swarm's shows that it passes. */
  isContradicted: boolean;
}

/** A claimed step, and the run that decides it. */
interface Match {
  step: Step | undefined;
  run: Run | undefined;
}

// More than any honest report names; each is held against the whole log.
const mostStatements = 500;
const testsPass = new RegExp(
  [
    '(?:^\\W*|[.,;:] |\\band )(?:(?:all|the|full|whole|entire|existing|unit|\\d+) )*(?:tests|(?:test )?suite)\\W+(?:(?:are|is|all|now|still|\\d+) )*(?:pass\\w*|green)',
    '(?:すべての|全ての|全)テスト.{0,6}(?:成功|合格|通過|パス|通り)|テストは?(?:すべて|全て|全件).{0,2}(?:成功|合格|通過|パス|通り)',
    '(?:所有|全部)测试.{0,3}通过|测试(?:全部|均)通过',
  ].join('|'),
  'im',
);

/** Each command that the Validation section names, with what the report says of it and what the log shows. */
export function validationClaims(claim: Claim, log: ValidationLog): ValidationClaim[] {
  const runs = runsOf(log.commands ?? []);
  const proven = log.checks.filter(({ passed }) => passed).flatMap(({ run }) => stepsOf(run));
  const statements = statementsOf(claim.validation ?? claim.summary ?? '');
  const rows = [...commandRows(statements, runs), ...blanketRows(statements, runs)];
  const saidToPass = new Set(
    rows.flatMap(({ said, matches }) => (said === 'passed' ? matches.map(({ run }) => run) : [])),
  );
  // When a chain failed and the report says that each of its steps passed, one of those statements is false.
  const hasFailed = ({ run }: Match): boolean =>
    run?.result === 'failed' || run?.suspects?.every((suspect) => saidToPass.has(suspect)) === true;
  const isUnproven = ({ step, run }: Match): boolean =>
    step !== undefined &&
    step.kind !== 'other' &&
    !(run?.suspects ?? [step]).some((failed) => proven.some((check) => covers(check, failed)));
  return rows.map(({ command, said, matches }) => {
    const failures = matches.filter(hasFailed);
    const logged = log.commands === undefined ? 'no_log' : failures.length > 0 ? 'failed' : resultOf(matches);
    return { command, said, logged, isContradicted: said === 'passed' && failures.some(isUnproven) };
  });
}

interface Row {
  command: string;
  said: Said;
  matches: Match[];
}

function commandRows(statements: Statement[], runs: Run[]): Row[] {
  const named = statements.filter(({ command }) => command !== undefined).slice(0, mostStatements);
  const admissions = statements.filter(({ wording }) => admitsFailure(wording));
  const admitted = new Set(admissions.map(({ command }) => command));
  return named.map(({ command = '', said, wording }) => {
    const steps = stepsOf(command).filter(({ kind }, at, all) => kind !== 'shell' && all[at - 1]?.next !== '|');
    const isAdmitted = admitted.has(command) || admitted.has(undefined);
    const matches = steps.map((step): Match => {
      const own = runsFor(step, wording, runs);
      // The report tells of a passing run and a failing one, and their order in the log proves nothing.
      const pass = said === 'passed' && isAdmitted ? own.findLast(({ result }) => result === 'passed') : undefined;
      return { step, run: pass ?? own.at(-1) };
    });
    return { command, said, matches };
  });
}

/** "All tests pass", where the report names no test command and no failure, is about the widest test run. */
function blanketRows(statements: Statement[], runs: Run[]): Row[] {
  const isSpecific = ({ command, wording }: Statement): boolean =>
    admitsFailure(wording) || stepsOf(command ?? '').some(({ kind }) => kind === 'test');
  const words = statements.map(({ said, wording }) => said === 'passed' && testsPass.exec(wording)?.[0]).find(Boolean);
  if (!words || statements.some(isSpecific)) return [];
  const tests = runs.filter(({ kind }) => kind === 'test');
  const run =
    tests.findLast(({ targets, tool }) => targets.length === 0 && tool === tests.at(-1)?.tool) ?? tests.at(-1);
  const command = words.replace(/^[^\p{L}\d]+(?:and )?|[*_]/gu, '').replace(/\s+/g, ' ');
  return [{ command, said: 'passed', matches: [{ step: run, run }] }];
}

function resultOf(matches: Match[]): ValidationClaim['logged'] {
  if (matches.some(({ run }) => run === undefined)) return 'unseen';
  return matches.length > 0 && matches.every(({ run }) => run?.result === 'passed') ? 'passed' : 'unclear';
}
