import type { Change } from '../git/change.js';
import type { Redact } from '../redact/redact.js';
import { revealBidi } from '../report/bidi.js';

const mostLinesOfAFile = 3000;
const mostCharacters = 4_000_000;

/** One section of a patch. A file that changes its type has two under the same first line. */
const section = /(?<=^|\n)(?=diff --git )/;
const modeChange = /^old mode (\d+)\nnew mode (\d+)$/m;

export interface FileDiff extends Change {
  insertions: number;
  deletions: number;
  binary: boolean;
  /** As in `100644 → 100755`. */
  mode: string | null;
  /** Its hunks, or as much of them as a page can bear. */
  hunks: string;
  shownLines: number;
  omittedLines: number;
}

/** Splits a patch by file, and redacts it before any line is cut. The names come from `changes`, since a patch quotes and escapes them. */
export function fileDiffs(patch: string, changes: Change[], redact: Redact): FileDiff[] {
  const files = sectionsByFile(patch);
  let room = mostCharacters;
  return changes.map((change, index) => {
    const sections = (files[index] ?? []).map(redact);
    const lines = sections.flatMap(hunkLines);
    const modes = modeChange.exec(headerOf(sections[0] ?? ''));
    const shown: string[] = [];
    for (const line of lines.slice(0, mostLinesOfAFile).map(clipLine)) {
      if (room <= 0) break;
      room -= line.length;
      shown.push(line);
    }
    return {
      ...change,
      path: redact(change.path),
      from: change.from && redact(change.from),
      insertions: lines.filter((line) => line.startsWith('+')).length,
      deletions: lines.filter((line) => line.startsWith('-')).length,
      binary: sections.some((text) => text.includes('\nGIT binary patch\n')),
      mode: modes ? `${modes[1]} → ${modes[2]}` : null,
      hunks: shown.join('\n'),
      shownLines: shown.length,
      omittedLines: lines.length - shown.length,
    };
  });
}

function sectionsByFile(patch: string): string[][] {
  const files = new Map<string, string[]>();
  for (const text of patch.split(section)) {
    const [firstLine = ''] = text.split('\n', 1);
    files.set(firstLine, [...(files.get(firstLine) ?? []), text]);
  }
  return [...files.values()];
}

function headerOf(text: string): string {
  return text.split('\n@@ ', 1)[0] ?? '';
}

function hunkLines(text: string): string[] {
  return text.slice(headerOf(text).length).split('\n').filter(Boolean);
}

const longestLine = 2000;

/** One line of a diff or a log, fit to show: a minified bundle on one line would freeze the page. */
export function clipLine(line: string): string {
  const rest = line.length - longestLine;
  const clipped = rest > 0 ? `${line.slice(0, longestLine)} [${rest} more characters]` : line;
  return revealBidi(clipped);
}
