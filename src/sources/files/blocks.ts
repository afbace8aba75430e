import type { Code, Heading, Html, Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

/** A block that changes how its lines are read. */
export interface Block {
  node: Code | Heading | Html;
  source: string;
  /** The index of its first line, and of the line after its last. */
  start: number;
  end: number;
}

// Only blocks matter here, and inline syntax makes a pasted log slow to parse.
const INLINE_SYNTAX = [
  'attention',
  'autolink',
  'codeText',
  'htmlText',
  'labelEnd',
  'labelStartImage',
  'labelStartLink',
];

const MAY_OPEN_BLOCK = /^[\s>*+\d.)-]*(?:#|```|~~~|<)|^[\s>]*(?:=+|-+)\s*$/;
const INTERRUPTS = /^(?:[-*+]|1[.)]|#{1,6}) +\S/;

/**
 * The fences, headings and HTML of a Markdown text. The parser is slow, and quadratic in a document's length, so it
 * gets one piece at a time, and only the pieces that may hold such a block.
 */
export function blocksOf(lines: string[]): Block[] {
  const blocks: Block[] = [];
  let start = 0;
  let earliestEnd = 1;
  for (let end = 1; end <= lines.length; end += 1) {
    if (end < lines.length && (end < earliestEnd || !startsAfresh(lines, end))) continue;
    // With one line more, the parser shows whether a fence or a comment runs on past this piece.
    const found = lines.slice(start, end).some((line) => MAY_OPEN_BLOCK.test(line)) ? parse(lines, start, end + 1) : [];
    const own = found.filter((block) => block.start < end);
    if (own.some((block) => block.end > end)) earliestEnd = end + (end - start) * 3;
    else {
      for (const block of own) blocks.push(block);
      start = end;
    }
  }
  return blocks;
}

/** Whether no paragraph, list item or quotation can run on into this line. */
function startsAfresh(lines: string[], at: number): boolean {
  const line = lines[at] ?? '';
  const above = lines[at - 1] ?? '';
  return INTERRUPTS.test(line) || /^#{1,6} /.test(above) || (above === '' && /^\S/.test(line));
}

function parse(lines: string[], from: number, to: number): Block[] {
  const markdown = lines.slice(from, to).join('\n');
  const blocks: Block[] = [];
  const pending: Nodes[] = [fromMarkdown(markdown, { extensions: [{ disable: { null: INLINE_SYNTAX } }] })];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node.position && (node.type === 'code' || node.type === 'heading' || node.type === 'html')) {
      const { start, end } = node.position;
      const source = markdown.slice(start.offset, end.offset);
      blocks.push({ node, source, start: from + start.line - 1, end: from + end.line });
    } else if ('children' in node) for (const child of node.children) pending.push(child);
  }
  return blocks;
}
