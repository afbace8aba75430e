import type { AgentsView } from '../commands/report.js';
import { agentCells, agentHeadings } from '../report/agents.js';
import type { Standing } from '../report/assessment.js';
import { describeChoice } from '../report/candidates.js';
import { oneLine } from '../report/markdown.js';
import { figuresOf, outlineOf, type Report, remarksOf, symbols } from '../report/report.js';
import { pointLines, reviewSummary } from '../report/review.js';
import { candidateLines, table } from './task-lines.js';
import { type Colors, isTerminal, stdoutColors } from './terminal.js';

const mostPoints = 3;

const tones = {
  stuck: 'magenta',
  failed: 'red',
  held: 'yellow',
  review: 'yellow',
  ready: 'green',
  working: 'cyan',
  closed: 'dim',
} as const satisfies Record<Standing, keyof Colors>;

/** Piped, a task is one line, for grep. On a terminal, its note and its next command get lines of their own. */
export function reportLines(report: Report): string[] {
  const { sections, waiting, noReviewNote, ending } = outlineOf(report);
  const { bold, dim } = stdoutColors;
  const gap = isTerminal(process.stdout) ? '\n    ' : '  ';
  const lists = sections.flatMap(({ standing, heading, tasks }) => {
    const tint = stdoutColors[tones[standing]];
    const rows = table(
      tasks.map((task) => [`${tint(symbols[task.state])} ${oneLine(task.label)}`, task.outcome, ...figuresOf(task)]),
    );
    const lines = tasks.map((task, index) => {
      const { next } = task;
      const points = standing === 'closed' ? [] : pointLines(task, (text) => oneLine(text, 100), mostPoints);
      const review = [...reviewSummary(task, oneLine, noReviewNote), ...points.map((line) => `  ${line}`)];
      const remarks = remarksOf(task, 300).map(({ label, text, longest }) => `${label}: ${oneLine(text, longest)}`);
      const candidates = isTerminal(process.stdout)
        ? candidateLines(task.candidates)
        : [describeChoice(task.candidates, oneLine)];
      return [rows[index], ...remarks, ...review, ...candidates, next && dim(`↳ ${oneLine(next)}`)]
        .filter(Boolean)
        .join(gap);
    });
    return [bold(tint(heading)), ...lines, ''];
  });
  const branches = waiting.flatMap(({ text, next }) => [`${oneLine(text)}${gap}↳ ${oneLine(next)}`, '']);
  return [...lists, ...branches, ...(noReviewNote ? [noReviewNote] : []), ...ending];
}

export function agentLines({ agents, scope }: AgentsView): string[] {
  if (agents.length === 0) return [`${scope}: no attempt has ended.`];
  return [stdoutColors.bold(scope), ...table([agentHeadings, ...agents.map((one) => agentCells(one, oneLine))])];
}
