import { oneLine } from './markdown.js';
import { figuresOf, labeller, noteLabels, type Report, type Row, sectionsOf, symbols } from './report.js';
import { describeEffort, describeOutcomes } from './totals.js';
import { describeWaiting } from './wording.js';

export function renderMarkdown(report: Report): string {
  const { tasks, totals, scope } = report;
  const label = labeller(report);
  const sections = sectionsOf(tasks).flatMap(({ heading, tasks }) => [
    `## ${heading}`,
    tasks.map((task) => item(task, label(task))).join('\n'),
  ]);
  const ending = tasks.length > 0 ? ['## Totals', describeOutcomes(totals), describeEffort(totals)] : ['No tasks.'];
  const waiting = report.landBranches
    .map(describeWaiting)
    .map(({ text, next }) => `${code(text)} · Next: ${code(next)}`);
  return ['# swarm report', scope, ...waiting, ...sections, ...ending].join('\n\n');
}

function item(task: Row, label: string): string {
  const { state, outcome, note, next } = task;
  const parts = [
    `${symbols[state]} **${code(label)}** ${outcome}`,
    ...figuresOf(task),
    note && `${noteLabels[note.kind]}: ${code(note.text)}`,
    next && `Next: ${code(next)}`,
  ];
  return `- ${parts.filter(Boolean).join(' · ')}`;
}

/** Escapes would not do: GitHub finds links and mentions in escaped text too, but not in code. */
function code(text: string): string {
  const line = oneLine(text) || '?';
  const marks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const gap = marks.length > 1 ? ' ' : '';
  return `${marks}${gap}${line}${gap}${marks}`;
}
