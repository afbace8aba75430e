import { shownSections } from '../claim/sections.js';
import { describeChange } from '../git/change.js';
import type { AttemptDetail } from '../task/attempt.js';
import { answerOf, decidingAttempt, type TaskSummary } from '../task/task.js';
import { fence, inlineCode, oneLine, output, quote, withoutMarkup } from './markdown.js';
import { placeOf, pointLines, reviewedTask, reviewSummary } from './review.js';
import type { Whereabouts } from './status-file.js';
import { verification } from './verification.js';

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
