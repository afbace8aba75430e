import { stripVTControlCharacters } from 'node:util';
import { type Block, blocksOf } from './blocks.js';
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

/** A task's text, with what Markdown makes of each line. */
export interface Body {
  lines: Line[];
}

export function outline(text: string, firstLine: number): Body {
  const lines = stripVTControlCharacters(text)
    .split('\n')
    .flatMap((line, index) =>
      detachFence(line).map((part): Line => ({ text: part, number: firstLine + index, kind: 'text' })),
    );
  // CommonMark knows only ASCII blanks, and would miss a fence or heading set off by a full-width one.
  const markdown = lines.map((line) => line.text.replace(/^[\s#]+/, (lead) => lead.replace(/[\u3000\u00a0]/g, ' ')));
  for (const block of blocksOf(markdown)) mark(block, lines);
  return { lines };
}

// Markdown does not open a fence after a label, and would take its closing line for an opening one.
function detachFence(line: string): string[] {
  const opener = readLabel(line)?.value ?? '';
  return /^```\w*$/.test(opener) ? [line.slice(0, line.lastIndexOf(opener)), opener] : [line];
}

function mark({ node, source, start, end }: Block, lines: Line[]): void {
  const own = lines.slice(start, end);
  const [first] = own;
  if (first === undefined) return;
  if (node.type === 'heading' && own.length <= 2)
    first.heading = (source.split('\n')[0] ?? '').replace(/^#+\s*|\s#+\s*$/g, '');
  if (node.type === 'html' && /^\s*<!--/.test(first.text) && source.includes('-->')) {
    for (const line of own) line.kind = 'comment';
  }
  // Indented code is left as text: people indent their labels.
  if (node.type === 'code' && /^(?:```|~~~)/.test(source)) {
    for (const line of own) line.kind = 'code';
    const closed = own.length > 1 && /^[\s>]*(?:`{3,}|~{3,})\s*$/.test(own.at(-1)?.text ?? '');
    first.fence = { language: node.lang?.toLowerCase() ?? '', code: node.value, closed };
  }
}
