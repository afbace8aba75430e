import type { Standing } from '../report/assessment.js';
import { oneLine } from '../report/markdown.js';
import { figuresOf, labeller, noteLabels, type Report, sectionsOf, symbols } from '../report/report.js';
import { describeEffort, describeOutcomes } from '../report/totals.js';
import { describeWaiting } from '../report/wording.js';
import { table } from './task-lines.js';
import { type Colors, isTerminal, stdoutColors } from './terminal.js';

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
  const { tasks, totals } = report;
  if (tasks.length === 0) return ['No tasks.'];
  const { bold, dim } = stdoutColors;
  const label = labeller(report);
  const gap = isTerminal(process.stdout) ? '\n    ' : '  ';
  const sections = sectionsOf(tasks).flatMap(({ standing, heading, tasks }) => {
    const tint = stdoutColors[tones[standing]];
    const rows = table(
      tasks.map((task) => [`${tint(symbols[task.state])} ${oneLine(label(task))}`, task.outcome, ...figuresOf(task)]),
    );
    const lines = tasks.map(({ note, next }, index) => {
      const remark = note && `${noteLabels[note.kind]}: ${oneLine(note.text, 300)}`;
      return [rows[index], remark, next && dim(`↳ ${oneLine(next)}`)].filter(Boolean).join(gap);
    });
    return [bold(tint(heading)), ...lines, ''];
  });
  const waiting = report.landBranches
    .map(describeWaiting)
    .flatMap(({ text, next }) => [`${oneLine(text)}${gap}↳ ${oneLine(next)}`, '']);
  return [...sections, ...waiting, describeOutcomes(totals), describeEffort(totals)];
}
