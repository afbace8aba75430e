import type { Line } from '../lines.js';
import { cellsOf, isTableRule } from '../table.js';

type CellReader = (cell: string) => string;

const count = (cell: string): string | undefined => /^[*`]*(\d+)[*`]*$/.exec(cell)?.[1];

/** Columns whose cells mean nothing without their title. */
const columns: [title: RegExp, read: CellReader][] = [
  [
    /^(?:exit(?: code| status)?|return code|rc|終了コード|退出码)$/i,
    (cell) => (count(cell) ? `exit ${count(cell)}` : cell),
  ],
  [/^(?:pass(?:ed|ing)?|成功|通过)$/i, (cell) => (Number(count(cell)) > 0 ? `${count(cell)} passed` : cell)],
  [/^(?:fail(?:ed|ing|ures)?|失敗|失败)$/i, (cell) => (Number(count(cell)) > 0 ? `${count(cell)} failed` : cell)],
];

/** Moves such titles into the cells, so that a row reads on its own: `0` under "Exit code" becomes "exit 0". */
export function withTitlesInCells(lines: Line[]): Line[] {
  let readers: (CellReader | undefined)[] = [];
  return lines.flatMap((line, at): Line[] => {
    if (line.fence || !line.text.includes('|')) readers = [];
    else if (isTableRule(lines[at + 1]?.text ?? '')) {
      readers = cellsOf(line.text).map(readerFor);
      if (readers.some(Boolean)) return [];
      readers = [];
    }
    if (readers.length === 0 || isTableRule(line.text)) return [line];
    const cells = cellsOf(line.text).map((cell, column) => readers[column]?.(cell) ?? cell);
    return [{ text: `| ${cells.join(' | ')} |` }];
  });
}

function readerFor(title: string): CellReader | undefined {
  return columns.find(([pattern]) => pattern.test(title.replace(/[*`]/g, '')))?.[1];
}
