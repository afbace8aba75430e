import { type AgentRecord, agentCells, agentHeadings } from './agents.js';
import { candidateCells, candidateHeadings } from './candidates.js';
import { inlineCode as code } from './markdown.js';
import { figuresOf, outlineOf, type Report, type Row, remarksOf, symbols } from './report.js';
import { pointLines, reviewSummary } from './review.js';

const mostPoints = 5;

export function renderMarkdown(report: Report): string {
  const { sections, waiting, noReviewNote, ending } = outlineOf(report);
  const lists = sections.flatMap(({ heading, tasks }) => [
    `## ${heading}`,
    tasks.map((task) => item(task, task.label, noReviewNote)).join('\n'),
  ]);
  const branches = waiting.map(({ text, next }) => `${code(text)} · Next: ${code(next)}`);
  const blocks = ['# swarm report', report.scope, noReviewNote, ...branches, ...lists, lists.length > 0 && '## Totals'];
  return [...blocks.filter(Boolean), ...ending].join('\n\n');
}

export function renderAgents({ agents, scope }: { agents: AgentRecord[]; scope: string }): string {
  const rows = table([agentHeadings, ...agents.map((one) => agentCells(one, code))]);
  return ['# swarm report: agents', scope, rows.join('\n') || 'No attempt has ended.'].join('\n\n');
}

function item(task: Row, label: string, noReviewNote?: string): string {
  const { state, outcome, next } = task;
  const parts = [
    `${symbols[state]} **${code(label)}** ${outcome}`,
    ...figuresOf(task),
    ...remarksOf(task, 500).map(({ label, text, longest }) => `${label}: ${code(text, longest)}`),
    ...reviewSummary(task, code, noReviewNote),
    next && `Next: ${code(next)}`,
  ];
  const brief = (text: string): string => code(text, 200);
  const points = task.standing === 'closed' ? [] : pointLines(task, brief, mostPoints);
  const rows = table([candidateHeadings, ...task.candidates.map((one) => candidateCells(one, brief))]);
  const candidates = rows.length > 0 ? ['', ...rows.map((row) => `  ${row}`), ''] : [];
  return [`- ${parts.filter(Boolean).join(' · ')}`, ...points.map((line) => `  - ${line}`), ...candidates].join('\n');
}

/** A `|` ends a cell even in code, unless the backslashes before it are odd in number. */
function table([headings = [], ...rows]: string[][]): string[] {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replace(/\\*\|/g, '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [headings, headings.map(() => '---'), ...rows].map(line) : [];
}
