import { candidateCells, candidateHeadings } from './candidates.js';
import { oneLine } from './markdown.js';
import { figuresOf, outlineOf, type Report, type Row, remarksOf, symbols } from './report.js';
import { pointLines, reviewSummary } from './review.js';
import type { Totals } from './totals.js';

const mostPoints = 30;

/** One page that loads nothing and runs nothing. */
export function renderHtml(report: Report): string {
  const { totals, scope, generatedAt } = report;
  const { sections, waiting, noReviewNote, ending } = outlineOf(report);
  const bar = sections.map(({ standing, heading, tasks }) => {
    return `<a class="${standing}" style="flex:${tasks.length}" href="#${standing}" aria-label="${heading}"></a>`;
  });
  const lists = sections.map(({ standing, heading, tasks }) => {
    const items = tasks.map((task) => item(task, task.label, noReviewNote));
    return `<section id="${standing}" class="${standing}"><h2>${heading}</h2><ul>\n${items.join('\n')}\n</ul></section>`;
  });
  const branches = waiting.map((each) => `<p>${text(each.text)}: <code>${text(each.next)}</code></p>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>swarm report</title>
<style>${style}</style>
</head>
<body>
<header><h1>swarm report</h1><p>${text(scope)} · as of ${generatedAt.slice(0, 16).replace('T', ' ')} UTC${noReviewNote ? ` · ${noReviewNote}` : ''}</p></header>
<main>
<dl>${tiles(totals)}</dl>
<nav>${bar.join('')}</nav>
${[...branches, ...lists].join('\n')}
</main>
<footer>${ending.join('<br>')}</footer>
</body>
</html>
`;
}

function tiles({ needDecision, states, falseClaims, landed }: Totals): string {
  const figures = {
    'Need a decision': needDecision,
    Completed: states.completed,
    Failed: states.failed,
    Landed: landed,
    'False claims caught': falseClaims,
  };
  return Object.entries(figures)
    .map(([name, amount]) => `<div><dt>${name}</dt><dd>${amount}</dd></div>`)
    .join('');
}

function item(task: Row, label: string, noReviewNote?: string): string {
  const { state, outcome, title, next } = task;
  const parts = [
    `<h3>${text(label)} <small>${text(title)}</small></h3>`,
    `<span class="outcome">${symbols[state]} ${text(outcome)}</span>`,
    ...remarksOf(task, 1000).map((each) => `<p class="note"><b>${each.label}</b> ${text(each.text, each.longest)}</p>`),
    reviewOf(task, noReviewNote),
    candidateTable(task),
    `<p class="figures">${figuresOf(task).filter(Boolean).join(' · ')}</p>`,
    next && `<code>${text(next)}</code>`,
  ];
  return `<li>${parts.filter(Boolean).join('')}</li>`;
}

function candidateTable({ candidates }: Row): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  const rows = candidates.map((one) => row('td', candidateCells(one, text))).join('');
  return rows && `<div class="details"><table>${row('th', candidateHeadings)}${rows}</table></div>`;
}

function reviewOf(task: Row, noReviewNote?: string): string {
  const summary = reviewSummary(task, text, noReviewNote).join(' · ');
  const points = pointLines(task, text, mostPoints).map((line) => `<p>${line}</p>`);
  if (points.length === 0) return summary && `<p class="details">${summary}</p>`;
  return `<details class="details"><summary>${summary}</summary>${points.join('')}</details>`;
}

/** Isolated, or a right-to-left mark in it would reorder what follows. */
function text(words: string, longest = 1000): string {
  return `<bdi>${oneLine(words, longest).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)}</bdi>`;
}

const style = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --ink: #1c1e21; --soft: #5d636b; --line: #e2e2dc;
  --red: #b9282d; --amber: #8d5a00; --green: #19743b; --blue: #1d5fbf; --violet: #7a3fc0;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #131518; --card: #1c1f24; --ink: #e8eaed; --soft: #9ca3ad; --line: #2e333a;
    --red: #ff8583; --amber: #e9b44c; --green: #5fcb85; --blue: #7db2ff; --violet: #c5a0ff;
  }
}
* { box-sizing: border-box; margin: 0; padding: 0; }
body {
  max-width: 64rem; margin: auto; padding: 2.5rem 1rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
}
h1 { font-size: 1.6rem; letter-spacing: -0.02em; }
header p, footer, dt, small, .figures { color: var(--soft); }
footer { margin-top: 2rem; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: 0.75rem; margin: 1.5rem 0 1rem; }
dl div, ul { background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
dl div { padding: 0.7rem 1rem; }
dt, .figures { font-size: 0.85rem; }
dd { font-size: 1.8rem; font-weight: 650; line-height: 1.2; }
nav { display: flex; gap: 3px; }
nav a { height: 10px; min-width: 10px; border-radius: 5px; background: var(--tone); }
.stuck { --tone: var(--violet); }
.failed { --tone: var(--red); }
.held, .review { --tone: var(--amber); }
.ready { --tone: var(--green); }
.working { --tone: var(--blue); }
.closed { --tone: var(--soft); }
h2 { margin: 2rem 0 0.6rem; color: var(--tone); font-size: 1rem; }
ul { list-style: none; border-left: 3px solid var(--tone); }
li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.25rem 1rem; padding: 0.75rem 1rem; break-inside: avoid; }
li + li { border-top: 1px solid var(--line); }
h3 { flex: 1 1 60%; font-size: 1rem; }
small { margin-left: 0.4rem; font-size: 0.9rem; font-weight: 400; }
.outcome { color: var(--tone); font-size: 0.85rem; font-weight: 600; }
.note, .details { flex-basis: 100%; }
.details { font-size: 0.85rem; }
.details p { margin: 0.25rem 0 0 1rem; }
summary { cursor: pointer; }
.details:has(table) { overflow-x: auto; }
th, td { padding-right: 1rem; text-align: left; vertical-align: top; overflow-wrap: normal; }
th { color: var(--soft); font-weight: 400; }
.note b { margin-right: 0.3rem; color: var(--soft); font-size: 0.72rem; letter-spacing: 0.05em; text-transform: uppercase; }
.figures { flex: 1 1 45%; }
code {
  padding: 0.15rem 0.5rem; border-radius: 6px; background: var(--page);
  font: 0.8rem/1.5 ui-monospace, monospace; user-select: all;
}
`;
