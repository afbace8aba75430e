export type SectionName = 'summary' | 'filesChanged' | 'validation' | 'risks';

export interface Heading {
  /** Absent for a `#` heading with any other title. */
  section?: SectionName;
  /** The title also serves as a sub-heading, as "Tests" does within Files Changed. */
  isLoose: boolean;
  /** Lower is more prominent: 1 to 6 for `#`, then bold, plain, bulleted, and nested or quoted. */
  rank: number;
  /** What follows the title on the same line. */
  rest: string;
}

export const ranks = { bold: 7, plain: 8, bulleted: 9, nested: 10 } as const;

const changed = '(?:changed|modified|touched|edited|updated|affected)';
const addedOrRemoved = '(?:added|created|new|deleted|removed|renamed|moved)';
const orAlso = `(?: ?(?:/|&|,|and|or) ?(?:${changed}|${addedOrRemoved})){0,3}`;

const titles: [section: SectionName, exact: string, loose: string][] = [
  [
    'filesChanged',
    `(?:list of )?(?:(?:files?|file\\(s\\)|paths)[ _-]?(?:I |that (?:were )?)?${changed}${orAlso}|${changed}${orAlso}[ _-]?(?:files?|paths))` +
      '|file changes|(?:変更|修正|編集|更新)(?:した|された|済み|対象)?の?ファイル(?:一覧)?|ファイルの?変更' +
      '|已?(?:修改|变更|變更|更改|改动|改動|变动)过?的?(?:文件|檔案)(?:列表|清单)?|(?:文件|檔案)(?:变更|變更|修改|更改|改动)|변경된? ?파일',
    `files? ${addedOrRemoved}${orAlso}|${addedOrRemoved}${orAlso} files?|files|changes(?: made)?|what(?: I)? changed|変更(?:点|内容|箇所)|ファイル|文件|改动|变更`,
  ],
  [
    'summary',
    'summary(?: of (?:changes|work))?|概要|要約|サマリー?|まとめ|摘要|总结|總結|概述|요약',
    'overview|tl;?dr|what I did',
  ],
  [
    'validation',
    '(?:validation|verification)s?(?: (?:performed|steps|results|run))?|検証(?:結果|内容)?|動作確認|(?:验证|驗證)(?:结果|結果|情况)?|검증',
    'test (?:plan|results)|tests?(?: run)?|testing|checks(?: run)?|テスト(?:結果)?|確認|测试|測試',
  ],
  [
    'risks',
    '(?:remaining|residual|known|open|outstanding)[ _-]?risks?|(?:残る|残存|残りの|残っている|残された|残)リスク|(?:剩余|剩餘|遗留|残留|残余|潜在)的?(?:风险|風險)|남은 ?(?:위험|리스크)',
    'risks?|caveats|(?:known )?limitations|(?:known|remaining|open) issues|リスク|残課題|懸念(?:点|事項)|风险|風險',
  ],
];

const patterns = titles.flatMap(([section, exact, loose]) => [
  { section, isLoose: false, pattern: new RegExp(`^(?:${exact})(?![a-z])`, 'i') },
  { section, isLoose: true, pattern: new RegExp(`^(?:${loose})(?![a-z])`, 'i') },
]);

const dress =
  /^(?:<\/?(?:h\d|b|strong|p|details|summary)>|[^\p{L}]|\u2139|[一二三四](?=[、.．])|[IVa-d]{1,3}(?=[.)] ))*/u;
const closers = '(?:[*_`"\\]】」#\\s\\p{Extended_Pictographic}\\uFE0F]|</\\w+>)*';
const titleEnd = new RegExp(
  `^${closers}(?:[(（](?![^)）]*\\w[./]\\w)[^)）]{0,60}[)）]|[/／&][\\p{L} ]{1,40})?${closers}(?:$|[:：](?:\\*\\*|__|</\\w+>)?|[—–]|-(?= )|(?<=】)|[.。](?:\\*\\*|$))`,
  'u',
);

/** Reads a line as a heading, in whatever dress. `next` is the line below, which may underline it. */
export function headingOf(line: string, next: string): Heading | undefined {
  const start = line.slice(0, 200);
  const prefix = dress.exec(start)?.[0] ?? '';
  const rank = rankOf(prefix, start.trim() === '' ? '' : next);
  const title = start.slice(prefix.length);
  for (const { section, isLoose, pattern } of patterns) {
    const name = pattern.exec(title)?.[0];
    if (name === undefined) continue;
    const tail = title.slice(name.length);
    const end = titleEnd.exec(tail)?.[0] ?? (rank <= ranks.bold ? /^\*\*\s/.exec(tail)?.[0] : undefined);
    if (end !== undefined) {
      return { section, isLoose, rank, rest: line.slice(prefix.length + name.length + end.length).trim() };
    }
    // "Files changed in this attempt" is a title, but only a fallback: "Validation rules" may be a sub-heading.
    if (!isLoose && /^(?: [\w']+){1,4}[*:]*\s*$/.test(tail) && (rank <= ranks.bold || tail.includes(':'))) {
      return { section, isLoose: true, rank, rest: '' };
    }
  }
  return /^ {0,3}#{1,6}\s/.test(start) ? { isLoose: true, rank, rest: '' } : undefined;
}

/** The line without its bullet, number, emoji, heading marks or opening emphasis. */
export function undress(line: string): string {
  return line.slice(0, 400).replace(dress, '');
}

function rankOf(prefix: string, next: string): number {
  if (/^\s*>/.test(prefix)) return ranks.nested;
  const level = /^\s*(#{1,6})/.exec(prefix)?.[1]?.length ?? Number(/<h(\d)>/.exec(prefix)?.[1] ?? 0);
  if (level > 0) return level;
  if (/^\s*[-*+•]\s/.test(prefix)) return /^\s\s/.test(prefix) ? ranks.nested : ranks.bulleted;
  if (isUnderline(next)) return next.includes('=') ? 1 : 2;
  return /\*\*|__|<b>|<strong>|【/.test(prefix) ? ranks.bold : ranks.plain;
}

export function isUnderline(line: string): boolean {
  return /^\s*(?:={3,}|-{3,})\s*$/.test(line);
}
