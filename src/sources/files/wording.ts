/** Stands for a command in the wording of a line. Any other code span is left as its two backticks. */
export const COMMAND = '§';

const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

/** Ways to say "exit 0" or "at the root" whose words would otherwise look like a demand. */
const THE_DEFAULT = new RegExp(
  anyOf(
    /\b(?:(?:shows?|reports?|gives?|finds?|has|have) )?(?:no|zero|0|without(?: any)?) (?:\w+ )?(?:errors?|failures?|regressions?|problems|issues)\b/,
    /\b(?:exits?|returns?)(?: with)?(?: an?)?(?: exit)?(?: code| status)?(?: of| is)? (?:0|zero)\b/,
    /(?:\bnot|n't|\bno longer) fails?\b/,
    /\b(?:in|from|at) (?:the )?(?:(?:repo|repository|project|worktree)(?:'s)? )?root(?: directory| folder)?\b/,
    /エラー(?:が出ない|が?な[くしい])|失敗しない|終了コード\s*が?\s*0|(?:リポジトリの?|プロジェクトの?)?ルートで/,
  ),
  'gi',
);

const DEMAND = new RegExp(
  anyOf(
    /\b(?:prints?|printed|printing|outputs|stdout|stderr|expect(?:s|ed|ing)?|non-?zero|unless|only (?:if|when|on))\b/,
    /\b(?:no|empty|zero|0) (?:match|output|result|hit|diff|warning)|\b(?:is|be|back) empty\b/,
    /\b(?:finds?|returns?|shows?|match(?:es)?|lists?) (?:nothing|``|\d)|\b(?:output|result) (?:is|of|from|contains)\b/,
    /\b(?:should|must)(?: not)? (?:fail|output|return|show|say|contain|list|give|find|match)\b/,
    /\bexit(?:s| code| status)\b|\bexit \d|(?:\bnot|n't|\bnever) run\b/,
    /(?<!\b(?:currently|now|today)\b.{0,20})\bfails\b(?!.{0,20}\b(?:now|today|currently|before|without|at present|on ma(?:in|ster))\b)/,
    /出力|表示され|失敗する|ヒット|見つから|[0０]\s*件|空であ|空にな/,
  ),
  'i',
);

const PLACE = new RegExp(
  anyOf(
    /(?:^|§|[(,]|\brun(?: it| this| them)?|\bpass(?:es)?)\s*\b(?:in|from|inside|within|under)\s(?!about|\d)/,
    /\bcwd\b|\b(?:cd|go) (?:in)?to\b|\b(?:directory|folder)[\s,:]*(?:run\s*)?§/,
    /(?:[\w/`]|ディレクトリ|フォルダ|配下)\s*内?(?:で|にて|に移動)[^§]{0,4}(?:§|実行)/,
  ),
  'i',
);

/** These exit 0 when they find something, or whatever they find, so "clean" and "none left" do not mean exit 0. */
const SEARCH = /^(?:git (?:status|grep|diff)|[ef]?grep|rg|find|gofmt)\b(?!.*--(?:exit-code|quiet|check))/;
const ABSENCE = /\b(?:no|not|none|nothing|zero|without|gone|removed|clean)\b|な[いくし]/i;

const REMARK = new RegExp(
  anyOf(
    /[(（][^()（）§]*[)）]/,
    /(?:\s[-#]+\s|[—–。※]|\.\s|\b(?:including|for|which|because|since|so|after|before|once|when)\b)[^§]*/,
    /\bto (?:make sure|be sure|check|confirm|verify|ensure|see|test|catch|run)\b[^§]*/,
  ),
  'gi',
);

const SAYS_IT_PASSES = new RegExp(
  anyOf(
    /\b(?:pass(?:es|ed|ing)?|succeeds?|success(?:ful(?:ly)?)?|green|clean(?:ly)?|ok(?:ay)?|fine|works?|happy)\b/,
    /\b(?:runs?|builds?|compiles?|lints?|type-?checks?|completes?|finish(?:es)?|exits?|make sure|ensure|confirm|checks?|verify)\b/,
    /\b(?:should|must|will|needs?|ha(?:s|ve)|to|is|are|be|stays?|remains?|keeps?|continues?|goes|comes back|still|now|again)\b/,
    /\b(?:and|then|also|plus|both|all|each|every(?:thing)?|it|they|them|that|the|of|with|as (?:well|usual)|too)\b/,
    /\b(?:first|finally|fully|locally|please|new|existing|whole|tests?|suite)\b/,
    /実行|確認|成功|通過|通[るりっす]|パス|合格|正常|終了|完了|問題な[くい]|緑|グリーン|全[部件]?|両方|及び|テスト|[ぁ-ん](?<!ない|ず|せん)/,
  ),
  'gi',
);

/**
 * Why the words around a line's commands cannot just be dropped, if so. What follows a command may only say that it
 * passes. An introduction or a remark may say anything but a demand or a place.
 */
export function doubtAbout(wording: string, commands: string[]): 'demand' | 'place' | undefined {
  if (commands.some((command) => SEARCH.test(command)) && ABSENCE.test(wording)) return 'demand';
  const text = wording.replace(THE_DEFAULT, 'ok');
  if (DEMAND.test(text)) return 'demand';
  if (PLACE.test(text)) return 'place';
  const unexplained = text.slice(text.indexOf(COMMAND)).replace(REMARK, '').replace(SAYS_IT_PASSES, '');
  return /[\p{L}\p{N}`|<>]/u.test(unexplained) ? 'demand' : undefined;
}
