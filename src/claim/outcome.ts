import { undress } from './heading.js';
import { linesOf } from './lines.js';
import type { Sections } from './sections.js';

export type Outcome = 'done' | 'partial' | 'blocked';

// Without these, "blocked users can no longer post" and "partial index added" would be outcomes.
const valueEnd =
  '(?=\\s*(?:$|[^\\p{L}\\s-]|-(?!\\p{L}))| (?:by|on|at|in|for|to|due|because|since|as|but|and|with|after|before|until|pending|waiting|awaiting|only|see|yet|so|I|the|from|success\\w*|complet\\w+|done|fix|progress|implementation|work|result)\\b)';

const values: [Outcome, string, string][] = [
  [
    'partial',
    '(?:only )?(?:partial|(?:partially|partly|mostly|almost|nearly|half)(?:[ -]\\w+)?)|incomplete|unfinished|in[ -]progress|wip|not (?:yet |fully |quite )?(?:done|completed?|finished|implemented|fixed)|needs (?:more )?work',
    '一部(?:のみ)?(?:完了|対応|実装)?|部分(?:的に?)?(?:完了|完成)?|未完了|未完成?|途中',
  ],
  [
    'blocked',
    'blocked|failed|failure|stuck|aborted|abandoned|gave up|unsuccessful|(?:unable to|cannot|can.t|could not|couldn.t) (?:complete|finish|proceed|continue)',
    'ブロック(?:中|済み)?|失敗|中断|保留|(?:実行|対応|続行)?不可|[已被]?(?:阻塞|阻止)|受阻|失败|无法完成',
  ],
  ['done', 'done|completed?|finished|success(?:ful)?|succeeded', '完了|已?完成|成功'],
];

const valuePatterns = values.map(([outcome, latin, cjk]) => ({
  outcome,
  labelled: new RegExp(`^(?:(?:${latin})${valueEnd}|(?:${cjk})(?:です|しました|されました|了)?(?!\\p{L}))`, 'iu'),
  alone: new RegExp(`^(?:${latin}|${cjk})\\s*(?:$|[.!:。(—–]|- )`, 'iu'),
}));

const inPart =
  '(?:only )?(?:partial|partially|partly|in part|mostly|half|incomplete|not (?:fully|completely|entirely))';
const partOfTask = String.raw`(?:the )?(?:rest|remainder|(?:\w+ )?(?:half|part)|(?:part|step|item)s? \d+)(?: of (?:it|the (?:task|work)))?`;
const undone =
  '(?:still )?(?:not (?:yet )?(?:implemented|done|finished)|unimplemented|unfinished|incomplete|to do|blocked(?: (?:on|by) .*)?)';
/** A whole clause that takes "done" back. "No partial results are cached" is not one. */
const takesBack = new RegExp(
  `^(?:(?:but|though|although|except) )?(?:${inPart}(?: only| done| completed?| implemented)?|${partOfTask} (?:is |are |was |remains? )?${undone}(?: yet)?)$` +
    '|^(?:ただし)?(?:一部(?:のみ|だけ)?|部分的に?|(?:一部|残り|後半)は?未(?:実装|対応|完了))(?:です)?$',
  'i',
);

/** "Done, except for the migration". An exception that is about checking the work leaves the work itself done. */
const doneExcept =
  /^(?:done|completed?|finished)[\s,(—–-]+(?:except|apart from|other than|aside from)(?! that\b| I\b)(.*)/i;
const confessed = /\b(?:not|cannot|unable|blocked|unfinished|missing|remains?)\b|n['’]t\b/i;
const beyondTheWork =
  /\b(?:run|ran|running|verif\w+|validat\w+|check\w*|tested|optional|scope|need\w*|necessary|asked|already)\b/i;

/** On a retry, the answer may recall how the last attempt ended. */
const earlierOutcome =
  /\b(?:(?:previous|earlier|prior|first|last) (?:attempt|run|report|outcome)|previously)\b[^(),;.—–]*/gi;

const proseLanguage = /^(?:|md|markdown|te?xt)$/;
const separator = '\\s*(?:[:=|—–→-]|$|(?:is|was) )';
const outcomeLabel = new RegExp(
  `(?:^|[.!。]\\s*)(?:(?:final|task|overall|the) )?(?:outcome|アウトカム)${separator}`,
  'i',
);
const looseLabel = new RegExp(
  `^(?:(?:final|task|overall) )?(?:status|result|(?:作業|実行|执行|任务)?(?:結果|结果|状態|状态|狀態)|成果|結論|结论|ステータス)${separator}`,
  'i',
);

/** The outcome that the answer states; `done` if it states none. Of two that disagree, the worse counts. */
export function outcomeOf({
  summary = '',
  other = '',
  filesChanged = '',
  validation = '',
  risks = '',
}: Sections): Outcome {
  const opening = [...plainLines(other), ...plainLines(summary)];
  const stated =
    // Beside an outcome in the agent's own words, one in a code block is a sample.
    labelled([...plainLines(withoutCode(other)), ...plainLines(withoutCode(summary))], outcomeLabel) ??
    labelled(opening, outcomeLabel) ??
    labelled([...plainLines(other), ...beforeLists(plainLines(summary))], looseLabel) ??
    alone(plainLines(summary)[0]) ??
    alone(opening[0]) ??
    // Under Validation, an outcome is more likely a command's, unless the answer ends with it.
    labelled(
      plainLines([filesChanged, risks || validation.slice(validation.lastIndexOf('\n\n') + 1)].join('\n')),
      outcomeLabel,
    );
  return stated ?? 'done';
}

function plainLines(markdown: string): string[] {
  return linesOf(markdown)
    .filter((line) => !line.fence || /^\W*outcome:/i.test(line.text))
    .map((line) =>
      undress(
        line.text
          .slice(0, 2000)
          .normalize('NFKC')
          .replace(/<\/?\w+>|[*_`"]/g, ''),
      ).replace(/[】\]]/, ':'),
    )
    .filter((text) => text !== '');
}

function withoutCode(markdown: string): string {
  return linesOf(markdown)
    .flatMap(({ text, fence }) => (fence && !proseLanguage.test(fence.language) ? [] : [text]))
    .join('\n');
}

/** Under "Jobs now have these states:", a status is the program's and not the task's. */
function beforeLists(lines: string[]): string[] {
  const introduction = lines.findIndex((line) => line.endsWith(':') && line.split(' ').length > 3);
  return introduction === -1 ? lines : lines.slice(0, introduction);
}

function labelled(lines: string[], label: RegExp): Outcome | undefined {
  const outcomes = lines.map((line, at) => {
    const match = label.exec(line);
    if (match === null) return undefined;
    const value = undress(line.slice(match.index + match[0].length)) || (lines[at + 1] ?? '');
    return read(value, 'labelled');
  });
  return (['blocked', 'partial', 'done'] as const).find((outcome) => outcomes.includes(outcome));
}

function alone(line = ''): Outcome | undefined {
  return read(line, 'alone');
}

function read(value: string, form: 'labelled' | 'alone'): Outcome | undefined {
  const exception = doneExcept.exec(value)?.[1]?.split(/\.\s/, 1)[0] ?? '';
  if (confessed.test(exception) && !beyondTheWork.test(exception)) return 'partial';
  const stated = valuePatterns.find((pattern) => pattern[form].test(value))?.outcome;
  if (stated !== 'done') return stated;
  const clauses = value
    .replace(/^\p{L}+/u, '')
    .replace(earlierOutcome, '')
    .split(/[(),;:.、。—–]| - /);
  return clauses.some((clause) => takesBack.test(clause.trim())) ? 'partial' : 'done';
}
