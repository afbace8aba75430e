import { causeOf } from '../task/policy.js';
import { answerCommand, answerOf, questionsOf, type TaskSummary } from '../task/task.js';
import { candidatesOf, describeChoice } from './candidates.js';
import { oneLine, withoutMarkup } from './markdown.js';
import { reviewedTask, reviewSummary } from './review.js';
import { describeWait, proofMeaning } from './wording.js';

/** The lines that a status file and a handoff share. */
export interface Whereabouts {
  branch: string;
  worktree: string;
}

export function renderStatus(task: TaskSummary, { branch, worktree }: Whereabouts): string {
  const { state } = task;
  const answer = answerOf(task);
  const choice = describeChoice(candidatesOf(task), withoutMarkup);
  const details = [
    // An attempt's steps change nothing in the file, which is then not written again.
    `- Updated: ${(state.kind === 'running' && task.attempts.at(-1)?.startedAt) || task.updatedAt}`,
    `- Branch: ${branch}`,
    `- Worktree: ${worktree}`,
    `- Task: ${task.id}`,
    `- Title: ${task.title}`,
    `- Task file: ${task.file}`,
    task.base && `- Base: ${task.base}`,
    state.kind === 'queued' && state.waiting && `- Waiting: ${describeWait(state.waiting)}`,
    state.kind === 'completed' && `- Commit: ${state.commit}`,
    state.kind === 'completed' && `- Proof: ${state.proof} (${proofMeaning[state.proof]})`,
    state.kind === 'completed' && state.acceptedBecause && `- Accepted because: ${state.acceptedBecause}`,
    choice && `- Result: ${choice}`,
    ...reviewSummary(reviewedTask(task), oneLine).map((line) => `- ${line}`),
    answer && `- Answer: ${withoutMarkup(answer)}`,
    task.revises && `- Revises: ${task.revises.id}`,
    task.supersededBy && `- Superseded by: ${task.supersededBy}`,
    state.kind === 'failed' && `- Reason: ${state.reason}`,
    state.kind === 'failed' && `- Cause: ${withoutMarkup(state.cause)}`,
    questionsOf(task).length > 0 && `- Next: ${answerCommand(task)}`,
    ...task.attempts.map((attempt) => {
      const why =
        attempt.outcome === 'running' || attempt.outcome === 'verified' ? '' : `: ${withoutMarkup(causeOf(attempt))}`;
      const whose = attempt.candidate ? `candidate ${attempt.candidate}, ` : '';
      return `- Attempt ${attempt.number}: ${whose}${attempt.agent}, ${attempt.outcome}${why}`;
    }),
  ];
  // Scripts grep for `State:`, and a title or an error message may hold it too.
  const lines = details.flatMap((line) => (line ? [oneLine(line, 2000).replace(/(state):/gi, '$1 :')] : []));
  return ['# Status', '', `- State: ${state.kind}`, ...lines, ''].join('\n');
}
