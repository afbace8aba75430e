import prettyMs from 'pretty-ms';
import type { AttemptDetail } from '../task/attempt.js';
import { type CheckResult, checkFailed, type Standing } from '../task/check-result.js';
import { causeOf } from '../task/policy.js';
import { decidingAttempt, type TaskSummary } from '../task/task.js';
import { candidatesOf, describeChoice } from './candidates.js';
import { oneLine, output, withoutMarkup } from './markdown.js';
import { count, outcomeOf, proofMeaning } from './wording.js';

const standingNotes: Partial<Record<Standing, string>> = {
  already_failing: 'it fails on the base too, so it proves nothing',
  inconclusive: 'it fails on the base too, which hides whether the change is good',
  hollow: 'no test ran or its exit code is dropped, so it proves nothing',
  proves: 'it fails without the change',
};

const saidWords: Record<string, string> = {
  passed: 'reported as passing',
  failed: 'reported as failing',
  not_run: 'reported as not run',
};

const loggedWords: Record<string, string> = {
  passed: "its last run in the agent's log passed",
  failed: "its last run in the agent's log failed",
  unclear: "it is in the agent's log, with no clear result",
  unseen: "it is not in the agent's log",
  no_log: 'the agent keeps no log to hold that against',
};

/** The paragraphs of a handoff's Verification section: each claim beside its evidence. */
export function verification(task: TaskSummary, detail: AttemptDetail): string[] {
  const { state } = task;
  const { checks, validation = [] } = detail;
  const choice = describeChoice(candidatesOf(task), withoutMarkup);
  const lines = [
    `Verdict: ${outcomeOf(task)}${state.kind === 'completed' ? `: ${proofMeaning[state.proof]}` : ''}`,
    ...(decidingAttempt(task)?.findings ?? []).map(
      ({ severity, code, message }) => `${severity} ${code}: ${withoutMarkup(message)}`,
    ),
    ...describeFiles(detail),
    ...checks.map(describeCheck),
    ...validation.map(
      ({ command, said, logged }) =>
        `Claim \`${command}\`: ${saidWords[said] ?? 'reported as run'}; ${loggedWords[logged]}`,
    ),
    ...(choice ? [`Result: ${choice}`] : []),
    ...task.attempts
      .filter((attempt) => attempt !== decidingAttempt(task))
      .map((other) => {
        const where = other.snapshot?.ref ? ` (${other.snapshot.ref})` : '';
        const why = other.outcome === 'verified' ? '' : `: ${withoutMarkup(causeOf(other))}`;
        const whose = other.candidate ? ` of candidate ${other.candidate}` : '';
        return `Attempt ${other.number}${whose}${where}, ${other.outcome}${why}`;
      }),
  ];
  return [
    lines.map((line) => `- ${oneLine(line, 1000)}`).join('\n'),
    ...checks.filter(checkFailed).flatMap(({ check, runs }) => {
      const text = runs.at(-1)?.output;
      return text ? [`The output of \`${oneLine(check.run)}\` ended:`, output(text)] : [];
    }),
  ];
}

function describeFiles({ finished, changes, claimed }: AttemptDetail): string[] {
  if (!finished || changes.length === 0) return [];
  const reported = new Set(claimed);
  const covered = changes.filter(({ path }) => reported.has(path)).length;
  return [`Files: git shows ${count(changes.length, 'changed file')}, and the report covers ${covered}`];
}

function describeCheck({ check, runs, standing, tests }: CheckResult): string {
  const last = runs.at(-1);
  if (last === undefined) return `Check \`${check.run}\`: not run, since no changed file matches its paths`;
  const counts = Object.entries(tests ?? {}).flatMap(([result, amount]) => (amount > 0 ? [`${amount} ${result}`] : []));
  const ending = `${last.passed ? 'passed' : last.ending} in ${prettyMs(last.durationMs)}${counts.length > 0 ? ` (${counts.join(', ')})` : ''}`;
  return [`Check \`${check.run}\`: ${ending}`, standingNotes[standing]].filter(Boolean).join('; ');
}
