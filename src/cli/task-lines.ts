import { relative } from 'node:path';
import stringWidth from 'string-width';
import type { StatusView } from '../commands/status.js';
import type { RunView, TaskView } from '../publish/views.js';
import { type CandidateView, candidateCells, candidateHeadings, describeChoice } from '../report/candidates.js';
import { oneLine, plain } from '../report/markdown.js';
import { headings, symbols } from '../report/report.js';
import { noneReviewed, pointLines, reviewSummary } from '../report/review.js';
import { reviewSpendOf, timeIn } from '../report/totals.js';
import { count, describeDuration, proofMeaning, tally } from '../report/wording.js';
import { describeHold } from '../task/hold.js';
import { answerCommand, type Wait } from '../task/task.js';
import type { Lines } from './program.js';
import { type Colors, stdoutColors } from './terminal.js';

const tones = { queued: 'dim', running: 'cyan', completed: 'green', failed: 'red' } as const;

export function statusLines(view: StatusView, inDetail: boolean): Lines {
  const { tasks, paused, holds, workers } = view;
  const isStalled = workers.length === 0 && tasks.some(({ state }) => state === 'queued' || state === 'running');
  return [
    ...(inDetail ? tasks.flatMap(detailLines) : runLines(view)),
    paused && 'The queue is paused. Go on with: swarm resume',
    ...holds.map((hold) => waitLine({ why: describeHold(hold.agent, hold), until: hold.until ?? undefined })),
    ...workers.map(({ host, pid, concurrency }) => `Worker: ${plain(host)}, process ${pid}, ${concurrency} at once`),
    isStalled && 'No worker is running. Start one with: swarm worker',
  ];
}

/** One line a task, what to do about each failure, and the totals. */
export function runLines({ tasks, skipped }: RunView): string[] {
  const skips = skipped.map(({ file, why }) => `- ${oneLine(shortPath(file))} skipped: ${why}`);
  if (tasks.length === 0) return skips.length > 0 ? skips : ['No tasks.'];
  const noReviewNote = noneReviewed(tasks);
  const linesOf = (some: TaskView[]): string[] => {
    const rows = some.map((one) => [headline(one, stdoutColors), stateOf(one), effort(one), one.branch ?? one.id]);
    return table(rows).flatMap((row, index) => [row, ...remarks(some[index] as TaskView, noReviewNote)]);
  };
  const asking = tasks.filter(({ questions }) => questions.length > 0);
  const others = linesOf(tasks.filter(({ questions }) => questions.length === 0));
  const heading = stdoutColors.bold(stdoutColors.magenta(`${headings.stuck} (${asking.length})`));
  const lines =
    asking.length > 0 ? [heading, ...linesOf(asking), ...(others.length > 0 ? ['', ...others] : [])] : others;
  return [
    ...lines,
    ...skips,
    ...(noReviewNote ? [noReviewNote] : []),
    ...(tasks.length > 1 ? ['', totals(tasks)] : []),
  ];
}

export function detailLines(task: TaskView): string[] {
  const facts = [
    ['Title', task.title],
    ['Id', task.id],
    ['Proof', task.proof && `${task.proof}: ${proofMeaning[task.proof]}`],
    ['Accepted', task.acceptedBecause],
    ['Waiting', task.waiting && waitLine(task.waiting)],
    ['Superseded', task.supersededBy],
    ['Revises', task.revises],
    ['Cause', task.questions.length > 0 ? null : task.cause],
    ['Base', task.base.slice(0, 12)],
    ['Branch', task.branch],
    ['Status', shortPath(task.statusFile)],
    ['Handoff', task.state === 'completed' || task.state === 'failed' ? shortPath(task.handoffFile) : null],
  ];
  return [
    `${headline(task, stdoutColors)}  ${stateOf(task)}`,
    ...table(facts.flatMap(([label, value]) => (value ? [[`  ${label}`, oneLine(value, 1000)]] : []))),
    ...task.attempts.flatMap(({ number, candidate, agent, outcome, cause, ref, findings }) => [
      `  Attempt ${number} (${candidate ? `candidate ${candidate}, ` : ''}${agent}): ${outcome}${ref ? `, saved as ${ref}` : ''}`,
      ...(cause && findings.length === 0 ? [`    ${oneLine(cause)}`] : []),
      ...findings.map(({ severity, code, message }) => `    ${severity} ${code}: ${oneLine(message)}`),
    ]),
    ...candidateLines(task.candidates).map((line) => `  ${line}`),
    ...reviewSummary({ ...task, reviewSpend: reviewSpendOf(task.attempts) }, oneLine).map((line) => `  ${line}`),
    ...pointLines(task, (text) => oneLine(text, 1000)).map((line) => `    ${line}`),
    ...questionLines(task).map((line) => `  ${line}`),
    ...(task.answer ? ['  Answer:', plain(task.answer).replace(/^/gm, '    ')] : []),
  ];
}

export function candidateLines(candidates: CandidateView[]): string[] {
  const rows = candidates.map((one) => candidateCells(one, (text) => oneLine(text, 120)));
  return rows.length > 0 ? table([candidateHeadings, ...rows]) : [];
}

export function headline(task: TaskView, colors: Colors): string {
  return `${colors[tones[task.state]](symbols[task.state])} ${oneLine(task.name)}`;
}

export function stateOf({ state, proof, reason, step, waiting }: TaskView): string {
  const qualifier = proof ?? reason ?? step ?? (waiting && `waiting: ${waiting.on}`);
  return qualifier ? `${state} (${qualifier})` : state;
}

export function effort({ attempts }: TaskView): string {
  return attempts.length > 0 ? `${count(attempts.length, 'attempt')}, ${describeDuration(timeIn(attempts))}` : '';
}

export function totals(tasks: Pick<TaskView, 'state'>[]): string {
  const counts = { completed: 0, failed: 0, running: 0, queued: 0 };
  for (const { state } of tasks) counts[state] += 1;
  return tally(counts);
}

export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, stringWidth(cell));
  const pad = (cell: string, at: number): string =>
    widths[at] ? cell + ' '.repeat(widths[at] - stringWidth(cell) + 2) : '';
  return rows.map((row) => row.map(pad).join('').trimEnd());
}

export function shortPath(file: string): string {
  if (URL.canParse(file)) return file;
  const near = relative('.', file);
  return near.startsWith('..') || process.cwd() === '/' ? file : near;
}

export function waitLine({ why, until }: Pick<Wait, 'why' | 'until'>): string {
  if (until === undefined) return oneLine(why);
  if (Date.parse(until) <= Date.now()) return 'its wait is over, and the next worker takes it';
  const left = describeDuration(Date.parse(until) - Date.now());
  return `${oneLine(why)}, until ${new Date(until).toLocaleString('sv')} (in ${left})`;
}

function questionLines(task: TaskView): string[] {
  const asked = task.questions.map((text) => `Question: ${oneLine(text, text.length)}`);
  return asked.length > 0 ? [...asked, stdoutColors.dim(`↳ ${answerCommand(task)}`)] : [];
}

function remarks(task: TaskView, noReviewNote?: string): string[] {
  if (task.questions.length > 0) return questionLines(task).map((line) => `    ${line}`);
  const { cause, id, attempts, state, waiting, acceptedBecause, answer } = task;
  const review = reviewSummary({ ...task, reviewSpend: reviewSpendOf(attempts) }, oneLine, noReviewNote);
  const warnings = state === 'completed' ? (attempts[(task.decidingAttempt ?? 0) - 1]?.findings ?? []) : [];
  const choice = describeChoice(task.candidates, oneLine);
  return [
    ...(waiting ? [`    ${waitLine(waiting)}`] : []),
    ...(acceptedBecause ? [`    accepted: ${oneLine(acceptedBecause)}`] : []),
    ...(choice ? [`    Result: ${choice}`] : []),
    ...(answer ? [`    Answer: ${oneLine(answer, 800)}`] : []),
    ...(review.length > 0 ? [stdoutColors.dim(`    ${review.join(' · ')}`)] : []),
    ...warnings.slice(0, 3).map(({ severity, code, message }) => `    ${severity} ${code}: ${oneLine(message)}`),
    ...(cause ? [`    ${oneLine(cause, 800)}`] : []),
    ...(cause && attempts.length > 0 ? [stdoutColors.dim(`    ↳ See what happened: swarm logs ${id}`)] : []),
  ];
}
