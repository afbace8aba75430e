const fileTitle =
  /^\W*(?:(?:old|new|changed|modified) )?(?:files?(?: ?names?| paths?)?|paths?|from|to|ファイル名?|パス|文件名?|路径)\W*$/i;
const yesOrNoTitle = /^\W*(?:changed|modified|edited|touched)\W*$/i;
const onlyAPath = /^[*`[]*[^\s`]*[./][^\s`]*[*`]*$/;

export function isTableRule(line: string): boolean {
  return /^[\s|:>-]+$/.test(line) && line.includes('|') && line.includes('-');
}

/** Returns a reader that puts a row's file first, so that it reads like a list item and its other cells like notes. */
export function rowReader(header: string): (row: string) => string {
  const titles = cellsOf(header).map((title) => title.slice(0, 40));
  const fileColumns = titles.map((title) => fileTitle.test(title));
  const hasFileColumn = fileColumns.includes(true);
  const yesOrNo = titles.findIndex((title) => yesOrNoTitle.test(title));
  return (row: string): string => {
    const cells = cellsOf(row);
    const isFile = (cell: string, column: number): boolean =>
      hasFileColumn ? fileColumns[column] === true : cell.length < 300 && onlyAPath.test(cell);
    const files = cells.filter(isFile).join(', ');
    if (/^\W{0,4}(?:no|false|❌|✗)\W{0,4}$/i.test(cells[yesOrNo] ?? '')) return `${files} | unchanged`;
    const notes = cells.filter((cell, column) => !isFile(cell, column) && !/^\d*$/.test(cell));
    return (files === '' ? notes : [files, ...notes]).join(' | ');
  };
}

export function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}
