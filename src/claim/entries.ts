import { isUnderline } from './heading.js';
import { type Line, linesOf } from './lines.js';
import { continuesPatch, isGitChatter, patchEntry, startsPatch, statusEntry } from './pasted-git.js';
import { isTableRule, rowReader } from './table.js';

/** One line of the section, without its block markup. */
export interface Entry {
  kind: 'heading' | 'paragraph' | 'item' | 'branch' | 'code' | 'git';
  text: string;
  /** An entry belongs to the nearest one above it with a smaller depth. */
  depth: number;
}

const listingLanguages =
  /^(?:|text|txt|plain\w*|console|(?:ba|z)?sh|shell\S*|diff|patch|git\S*|tree|md|markdown|output|none)$/;
const bullet = /^(?:(?:[-*+•◦‣–—]|\d{1,5}[.)])\s+|・\s*)(?:\[[ xX]\]\s+)?/;
const branch = /^[\s│┃|]*(?:[├└┣┗╰][─━]*|[|`+\\]--)\s*/;

/**
 * Reads the block structure by line and indentation. Agents paste trees, status output and half-formed tables into
 * paragraphs, where a Markdown block parser would merge the lines and drop the indentation that nests them.
 */
export function entriesOf(section: string): Entry[] {
  const lines = linesOf(section.replace(/(?<!`)<!--[^<]*?-->/g, ''));
  const entries: Entry[] = [];
  let isPatch = false;
  let readRow: ((row: string) => string) | undefined;
  let canWrap = false;
  for (const [at, line] of lines.entries()) {
    const text = line.text.replace(/^(?:> ?)+/, '').trimEnd();
    const next = lines[at + 1]?.text ?? '';
    const follows = canWrap ? entries.at(-1) : undefined;
    canWrap = false;
    isPatch = !line.fence?.isEdge && (startsPatch(text, next) || (isPatch && (!!line.fence || continuesPatch(text))));
    if (!text.includes('|')) readRow = undefined;
    if (isPatch) {
      const file = patchEntry(text, lines[at - 1]?.text ?? '');
      if (file) entries.push({ kind: 'git', text: file, depth: 0 });
    } else if (isSkipped(line, text, lines[0])) {
    } else if (text.includes('|') && isTableRule(next)) {
      readRow = rowReader(text);
    } else if (readRow !== undefined) {
      entries.push({ kind: 'item', text: readRow(text), depth: 0 });
    } else {
      const entry = entryOf(text, line.fence !== undefined);
      if (follows && wraps(follows, entry)) follows.text += ` ${entry.text}`;
      else entries.push(entry);
      canWrap = true;
    }
  }
  return entries;
}

function isSkipped({ fence }: Line, text: string, first: Line | undefined): boolean {
  // Fenced code illustrates an entry, but a section that opens with it has nothing else to list its files in.
  const isListing = fence && (listingLanguages.test(fence.language) || fence.language === first?.fence?.language);
  if (fence && (fence.isEdge || !isListing)) return true;
  return text === '' || isUnderline(text) || isTableRule(text) || isGitChatter(text);
}

function entryOf(line: string, isFenced: boolean): Entry {
  const text = line.trimStart();
  const indent = line.slice(0, line.length - text.length).replaceAll('\t', '    ').length;
  const limb = branch.exec(line)?.[0];
  if (limb !== undefined) return { kind: 'branch', text: line.slice(limb.length), depth: limb.trimEnd().length };
  const status = statusEntry(line);
  if (status !== undefined) return { kind: 'git', text: status, depth: indent };
  const mark = bullet.exec(text)?.[0] ?? '';
  if (isFenced) return { kind: 'code', text: text.slice(mark.length), depth: indent };
  if (mark !== '') return { kind: 'item', text: text.slice(mark.length), depth: indent };
  const hashes = /^#{1,6}(?= )/.exec(text)?.[0];
  if (hashes !== undefined) return { kind: 'heading', text: text.slice(hashes.length + 1), depth: hashes.length - 9 };
  if (indent === 0 && /^\*\*[^*]+\*\*:?$/.test(text)) return { kind: 'heading', text, depth: -2 };
  // A list is nested in the paragraph that introduces it, though Markdown indents neither.
  return { kind: 'paragraph', text, depth: indent - 1 };
}

/** A hard-wrapped sentence is read whole, or a path that lands at the start of a line would look like a new entry. */
function wraps(above: Entry, entry: Entry): boolean {
  if (entry.kind !== 'paragraph' || (above.kind !== 'item' && above.kind !== 'paragraph')) return false;
  if (above.text.length > 2000) return false;
  const endsOpen = /(?:,|\s(?:the|a|and|or|in|of|to|from|by|with|like|as|not))$/.test(above.text.slice(-10));
  return endsOpen || (above.kind === 'item' && entry.depth > above.depth && above.text.length > 50);
}
