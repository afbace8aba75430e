import { type AgentRecord, agentCells, agentHeadings } from './agents.js';
import { candidateCells, candidateHeadings } from './candidates.js';
import { inlineCode as code } from './markdown.js';
import { figuresOf, labeller, type Report, type Row, remarksOf, sectionsOf, symbols } from './report.js';
import { noneReviewed, pointLines, reviewSummary } from './review.js';
import { describeEffort, describeOutcomes } from './totals.js';
import { describeWaiting } from './wording.js';

const mostPoints = 5;

export function renderMarkdown(report: Report): string {
  const { tasks, totals, scope } = report;
  const label = labeller(report);
  const saidOnce = noneReviewed(tasks);
  const sections = sectionsOf(tasks).flatMap(({ heading, tasks }) => [
    `## ${heading}`,
    tasks.map((task) => item(task, label(task), saidOnce)).join('\n'),
  ]);
  const ending = tasks.length > 0 ? ['## Totals', describeOutcomes(totals), describeEffort(totals)] : ['No tasks.'];
  const waiting = report.landBranches
    .map(describeWaiting)
    .map(({ text, next }) => `${code(text)} · Next: ${code(next)}`);
  return ['# swarm report', scope, ...(saidOnce ? [saidOnce] : []), ...waiting, ...sections, ...ending].join('\n\n');
}

export function renderAgents({ agents, scope }: { agents: AgentRecord[]; scope: string }): string {
  const rows = table(
    agentHeadings,
    agents.map((one) => agentCells(one, code)),
  );
  return ['# swarm report: agents', scope, rows.join('\n') || 'No attempt has ended.'].join('\n\n');
}

function item(task: Row, label: string, saidOnce?: string): string {
  const { state, outcome, next } = task;
  const parts = [
    `${symbols[state]} **${code(label)}** ${outcome}`,
    ...figuresOf(task),
    ...remarksOf(task, 500).map(({ label, text, longest }) => `${label}: ${code(text, longest)}`),
    ...reviewSummary(task, code, saidOnce),
    next && `Next: ${code(next)}`,
  ];
  const points = task.standing === 'closed' ? [] : pointLines(task, (text) => code(text, 200), mostPoints);
  const rows = table(
    candidateHeadings,
    task.candidates.map((one) => candidateCells(one, (text) => code(text, 200))),
  );
  const candidates = rows.length > 0 ? ['', ...rows.map((row) => `  ${row}`), ''] : [];
  return [`- ${parts.filter(Boolean).join(' · ')}`, ...points.map((line) => `  - ${line}`), ...candidates].join('\n');
}

/** A `|` ends a cell even in code, unless the backslashes before it are odd in number. */
function table(headings: string[], rows: string[][]): string[] {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replace(/\\*\|/g, '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [headings, headings.map(() => '---'), ...rows].map(line) : [];
}
