import { stripVTControlCharacters } from 'node:util';
import MarkdownIt, { type Token } from 'markdown-it';
import { readLabel } from './label.js';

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

// Only blocks matter here. Indented code is left as text, since people indent their labels.
const parser = new MarkdownIt('commonmark').disable('inline');

/** A task's lines, with what Markdown makes of each. */
export function outline(text: string, firstLine: number): Line[] {
  const lines = stripVTControlCharacters(text)
    .split('\n')
    .flatMap((line, index) =>
      detachFence(line).map((part): Line => ({ text: part, number: firstLine + index, kind: 'text' })),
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
