import { describeChoice } from '../../report/candidates.js';
import { oneLine } from '../../report/markdown.js';
import { figuresOf, headings, noteLabels, type Row, symbols } from '../../report/report.js';
import { noneReviewed, pointLines, reviewSummary } from '../../report/review.js';
import { describeEffort, describeOutcomes } from '../../report/totals.js';
import { count, describeDiffstat, proofMeaning, unsignedLine } from '../../report/wording.js';
import type { RunLanding } from '../../store/runs.js';
import { escapeText, longestText } from './destinations.js';
import type { RunNews } from './notice.js';

const mostHeld = 5;
const mostPoints = 6;
/** Characters for one task's questions: in its own message, and in a digest. */
const questionRoom = { alone: 1500, inDigest: 400 };

/** A run in one message that Slack takes whole. Where tasks must be left out, the failures stay. */
export function digestText({ tasks, totals, landing }: RunNews, project: string | null): string {
  const head = `The run of ${oneLine(project ?? 'swarm', 80)} has ended. ${describeOutcomes(totals)}`;
  const noReviewNote = noneReviewed(tasks);
  const landed = landing ? landingLines(landing) : [];
  const foot = [noReviewNote, ...landed, describeEffort(totals), 'Next: swarm report'].filter(Boolean);
  const omitted = (amount: number): string => `… and ${amount} more`;
  let room = longestText - escapeText([head, omitted(tasks.length), ...foot].join('\n')).length;
  const lines: string[] = [];
  for (const task of tasks) {
    const line = taskLine(task, noReviewNote);
    room -= escapeText(line).length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  if (lines.length < tasks.length) lines.push(omitted(tasks.length - lines.length));
  return [head, ...lines, ...foot].join('\n');
}

export function landingLines({ branch, command, unsigned, landed, held, skipped = [], error }: RunLanding): string[] {
  if (error !== null) return [`Landing failed: ${oneLine(error, 300)}`];
  const holds = held.map(({ id, message, whyNoFix }) => {
    return oneLine(`Held ${id}: ${message}`, 200) + (whyNoFix ? ` (${oneLine(whyNoFix, 120)})` : '');
  });
  const leftOut = skipped.map(({ id, why }) => oneLine(`Left out ${id}: ${why}`, 140));
  const firstOf = (lines: string[], what: string): string[] =>
    lines.length > mostHeld ? [...lines.slice(0, mostHeld), `… and ${lines.length - mostHeld} more ${what}`] : lines;
  return [
    branch === null ? 'Nothing was landed.' : `Landed ${count(landed.length, 'task')} on the branch ${branch}`,
    ...firstOf(holds, 'held'),
    ...firstOf(leftOut, 'left out'),
    ...(unsigned === undefined ? [] : [unsignedLine(unsigned)]),
    ...(command ? [`Take it: ${oneLine(command)}`] : []),
  ];
}

function taskLine(task: Row, noReviewNote?: string): string {
  const { note, diffstat } = task;
  if (task.questions.length > 0) return questionText(task, questionRoom.inDigest);
  const remark = note && note.kind !== 'risk' ? oneLine(note.text, 140) : diffstat && describeDiffstat(diffstat);
  const unreviewed = task.state === 'completed' && !noReviewNote && 'no reviewer';
  const review = task.review ? `review ${task.review.verdict}` : unreviewed;
  return [remark ? `${headline(task)}: ${remark}` : headline(task), review].filter(Boolean).join(' · ');
}

/** What a person hears of a settled task, as plain text. */
export function taskText(task: Row): string {
  const { proof, note, branch, next } = task;
  if (task.questions.length > 0) return questionText(task, questionRoom.alone);
  const choice = describeChoice(task.candidates, oneLine);
  const lines = [
    `${headline(task)}: ${oneLine(task.title, 150)}`,
    proof && `Proof: ${proofMeaning[proof]}`,
    choice && `Result: ${choice}`,
    note && `${noteLabels[note.kind]}: ${oneLine(note.text)}`,
    ...reviewSummary(task, oneLine),
    ...pointLines(task, (text) => oneLine(text, 160), mostPoints).map((line) => `• ${line}`),
    figuresOf(task).filter(Boolean).join(' · '),
    branch && `Branch: ${branch}`,
    next && `Next: ${next}`,
  ];
  return lines.filter(Boolean).join('\n');
}

function questionText(task: Row, room: number): string {
  const { questions, next } = task;
  const each = Math.floor(room / questions.length);
  const lines = questions.map((text) => `${noteLabels.question}: ${oneLine(text, each)}`);
  return [`${headings.stuck}: ${headline(task)}`, ...lines, ...(next ? [`Next: ${next}`] : [])].join('\n');
}

export function headline({ state, name, outcome }: Row): string {
  return `${symbols[state]} ${oneLine(name, 80)} ${outcome}`;
}
