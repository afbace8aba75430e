import { stripVTControlCharacters } from 'node:util';
import MarkdownIt, { type Token } from 'markdown-it';
import { BULLET, readLabel } from './label.js';

export interface Line {
  text: string;
  /** In the file, front matter included. */
  number: number;
  kind: 'text' | 'code' | 'comment';
  /** On the line that opens a code fence. */
  fence?: Fence;
  /** On a heading's line: the heading as it was typed, without its marks. */
  heading?: string;
}

export interface Fence {
  language: string;
  code: string;
  closed: boolean;
}

const LONGEST_TITLE = 80;
// Only blocks matter here. Indented code is left as text, since people indent their labels.
const parser = new MarkdownIt('commonmark').disable('inline');

/** A task's lines, with what Markdown makes of each. */
export function outline(text: string, firstLine: number): Line[] {
  const typed = stripVTControlCharacters(text).split('\n');
  const lines = typed.flatMap((line, at) =>
    detachFence(line).map((part): Line => ({ text: part, number: firstLine + at, kind: 'text' })),
  );
  // CommonMark knows only ASCII blanks, and would miss a fence or heading set off by a full-width one.
  const markdown = lines.map((line) => line.text.replace(/^[\s#]+/, (lead) => lead.replace(/[\u3000\u00a0]/g, ' ')));
  const tokens = parser.parse(markdown.join('\n'), {});
  for (const [at, token] of tokens.entries()) if (token.map) mark(token, tokens[at + 1], lines.slice(...token.map));
  return lines;
}

// Markdown does not open a fence after a label, and would take its closing line for an opening one.
function detachFence(line: string): string[] {
  const opener = readLabel(line)?.value ?? '';
  return /^```\w*$/.test(opener) ? [line.slice(0, line.lastIndexOf(opener)), opener] : [line];
}

function mark({ type, content, info }: Token, next: Token | undefined, own: Line[]): void {
  const [first] = own;
  if (first === undefined) return;
  if (type === 'heading_open' && own.length <= 2) first.heading = next?.content;
  if (type === 'html_block' && /^\s*<!--/.test(first.text) && content.includes('-->')) {
    for (const line of own) line.kind = 'comment';
  }
  if (type === 'fence') {
    for (const line of own) line.kind = 'code';
    const closed = own.length > 1 && /^[\s>]*(?:`{3,}|~{3,})\s*$/.test(own.at(-1)?.text ?? '');
    first.fence = { language: info.trim().toLowerCase().replace(/\s.*/, ''), code: content, closed };
  }
}

/** The first heading, else what the `Do:` label says, else the first line. */
export function titleOf(body: Line[]): string {
  const lines = body.filter(({ kind, text }) => kind === 'text' && /[\p{L}\p{N}]/u.test(text));
  const heading = lines.find((line) => line.heading && readLabel(line.text) === undefined)?.heading;
  const index = lines.findIndex(({ text }) => readLabel(text)?.kind === 'do');
  const next = index === -1 || readLabel(lines[index + 1]?.text ?? '') ? undefined : lines[index + 1]?.text;
  const title = heading ?? (readLabel(lines[index]?.text ?? '')?.value || next || lines[0]?.text || '');
  return title.replace(BULLET, '').replace(/^\s*\*\*([^*]+)\*\*\s*$/, '$1');
}

/** Safe for a terminal, a commit subject and a status file. */
export function clipTitle(title: string): string {
  const line = stripVTControlCharacters(title).replace(/[\s\p{Cc}]+/gu, ' ');
  const segments = new Intl.Segmenter().segment(line.trim().slice(0, LONGEST_TITLE * 20));
  const letters = Array.from(segments, ({ segment }) => segment);
  const start = letters.slice(0, LONGEST_TITLE - 1).join('');
  return letters.length <= LONGEST_TITLE ? letters.join('') : `${start.trimEnd()}…`;
}
