import prettyMs from 'pretty-ms';
import { shownSections } from '../claim/sections.js';
import { describeChange } from '../git/change.js';
import type { AttemptDetail } from '../task/attempt.js';
import { type CheckResult, checkFailed, type Standing } from '../task/check-result.js';
import { causeOf } from '../task/policy.js';
import { answerOf, decidingAttempt, type TaskSummary } from '../task/task.js';
import { candidatesOf, describeChoice } from './candidates.js';
import { fence, inlineCode, oneLine, output, quote, withoutMarkup } from './markdown.js';
import { placeOf, pointLines, reviewedTask, reviewSummary } from './review.js';
import type { Whereabouts } from './status-file.js';
import { count, outcomeOf, proofMeaning, tally } from './wording.js';

/** The record of a settled task. The agent's words are quoted; all else is what swarm measured. */
export function renderHandoff(task: TaskSummary, detail: AttemptDetail, { branch, worktree }: Whereabouts): string {
  const { state } = task;
  const snapshot = decidingAttempt(task)?.snapshot;
  const facts = [
    `- ${state.kind === 'completed' ? 'Completed' : 'Failed'}: ${task.updatedAt}`,
    `- Branch: ${branch}`,
    `- Worktree: ${worktree}`,
    `- Task: ${task.id}, ${task.title}`,
    task.base && `- Base: ${task.base}`,
    state.kind === 'completed' &&
      state.acceptedBecause &&
      `- Accepted by a person, against the verdict: ${state.acceptedBecause}`,
    state.kind === 'completed' ? `- Commit: ${state.commit}` : snapshot?.ref && `- Snapshot: ${snapshot.ref}`,
  ];
  const failure =
    state.kind === 'failed' ? ['## Failure', `${state.reason}: ${withoutMarkup(oneLine(state.cause, 2000))}`] : [];
  const tail = state.kind === 'failed' && detail.errorTail ? ['The error output ended:', output(detail.errorTail)] : [];
  const parts = [
    '# Handoff',
    facts.flatMap((line) => (line ? [oneLine(line, 2000)] : [])).join('\n'),
    ...(answerOf(task) ? ['Nothing was changed. The Summary is the answer.'] : []),
    ...agentSections(detail),
    '## Git Status',
    detail.changes.length === 0 ? 'No changes.' : fence(detail.changes.map(describeChange).join('\n')),
    '## Verification',
    ...verification(task, detail),
    ...reviewSection(task),
    ...failure,
    ...tail,
  ];
  return `${parts.join('\n\n')}\n`;
}

function agentSections({ answer, claim, finished }: AttemptDetail): string[] {
  const { summary, filesChanged, validation, risks } = shownSections({ claim, answer });
  const section = (heading: string, text: string | undefined): string[] => [
    `## ${heading}`,
    text?.trim() ? quote(text) : 'Not reported.',
  ];
  const origin = finished
    ? 'Quoted text is the agent’s own report.'
    : 'The agent did not finish. Quoted text is a partial answer, and was not verified.';
  return [
    claim || answer.trim() ? origin : 'The agent gave no answer.',
    ...section('Summary', summary),
    ...section('Files Changed', filesChanged),
    ...section('Validation', validation),
    ...section('Remaining Risks', risks),
  ];
}

function reviewSection(task: TaskSummary): string[] {
  const reviewed = reviewedTask(task);
  const inert = (text: string): string => inlineCode(text, 2000);
  const lines = [...reviewSummary(reviewed, inert), ...pointLines(reviewed, inert)];
  const repros = (reviewed.review?.defects ?? []).flatMap(({ repro, output: printed = '', ...defect }) =>
    repro ? [`The repro for ${inert(placeOf(defect))}:`, output(`$ ${repro}\n${printed}`.trimEnd())] : [],
  );
  return lines.length > 0 ? ['## Review', lines.map((line) => `- ${line}`).join('\n'), ...repros] : [];
}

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
  const counts = tally({ ...tests });
  const ending = `${last.passed ? 'passed' : last.ending} in ${prettyMs(last.durationMs)}${counts && ` (${counts})`}`;
  return [`Check \`${check.run}\`: ${ending}`, standingNotes[standing]].filter(Boolean).join('; ');
}
