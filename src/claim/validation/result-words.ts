/** What a report says of a command. `ran` gives no result or a hedged one, and `failed` includes "passes, except for…". */
export type Said = 'passed' | 'failed' | 'not_run' | 'ran';

const pattern = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'iu');

const trouble = '(?:fail(?:ed|s|ing|ures?)?|errors?|issues?|problems?|regressions?)';
const noTrouble = new RegExp(
  [
    `\\b(?:0|no|zero|without|none|nothing|no longer) (?:(?:type|lint|test|tests|any|\\w+ or) )?${trouble}\\b`,
    `\\b${trouble}[:= ]+0\\b`,
    '(?:失敗|エラー)は?[: ]*(?:な[しく]|無[しく]|ありません|0 ?件?)|(?:没有|无|(?<!\\d)0 ?个?)(?:失败|错误|报错)|(?:失败|错误)[: ]*0',
  ].join('|'),
  'giu',
);
const passes = pattern(
  '\\b(?:pass(?:e[sd]|ing)?|succe(?:ss(?:ful(?:ly)?)?|ed(?:s|ed))|ok|all good|everything works|green|clean(?:ly)?|exit(?:s|ed)?(?: with)?(?: code| status)?[:= ]*0)\\b',
  '[✅✓✔☑🟢]|\\[x\\]|成功|合格|通過|パス(?!ワード|名)|通り|通った|通る|問題な[しく]|正常に?(?:終了|完了)',
  // Before a command and a verb, 通过 means "by way of".
  '通过(?!\\s{0,9}(?:命令)?(?:来|运行|执行|跑|进行))',
);
const fails = pattern(
  '\\b(?!(?<=\\ba )failed )fail(?:ed|s|ing|ures?)?\\b(?![- ](?:paths?|cases?|modes?|handling|fast|branch|scenarios?|logins?|requests?))',
  "(?:\\bnot|n't|\\bnever) (?:\\w+ )?(?:pass|succe|green|clean|ok|compile|build|complete|finish)",
  '\\b(?:errored|crash(?:ed|es)|time[ds]? out|hangs|hung|aborted|killed|broken|red|non-?zero|flaky|except|apart from|other than|aside from)\\b',
  '\\b(?:\\d+|an?|one|two|three|some|same|with|only|reports?|existing|unrelated|remaining) (?:[\\w-]+ ){0,2}errors?\\b(?![- ](?:paths?|cases?|handling|messages?|tests?))',
  '\\bexit(?:s|ed)?(?: with)?(?: code| status)?[:= ]*[1-9]|\\ball but\\b|\\b(?:the rest|all other|everything else|otherwise|mostly|partial(?:ly)?)\\b',
  '[❌✗✘✖🔴⚠]|\\d ?[件个]は?(?:タイムアウト|超时)|失敗|不合格|エラー(?!処理|ケース)|通りません|通らな|落ち|以外|失败|[未不没]有?能?通过|报错|其余',
);
const notRun = pattern(
  "(?:\\bnot|n't|\\bnever|\\bcannot|\\bunable to)(?: (?:be|been|yet|able|to|actually|even))* (?:re-?)?(?:run|ran|execut|start|verif|attempt|tr[yi]|test)",
  '^\\W*skipped|\\b(?:was|were|I) skipped|\\b(?:instead of|rather than|blocked|unavailable|not (?:available|installed|found)|n/a)\\b',
  '\\b(?:should|would|will|expected to|ought to) (?:\\w+ )?(?:pass|succeed|be|run)\\b|\\b(?:please|you can|recommend\\w*|to be run|needs? to)\\b',
  '未実[行施]|(?:実行|実施|確認)(?:して(?:い|おり)?(?:ません|ない)|でき(?:ません|な|ず)|せず)|(?:未|没有?|无法|未能)(?:运行|执行)',
);
// No list of the ways to fail is complete, so a pass counts only if nothing beside it tells of an obstacle.
const obstacle = pattern(
  "(?:\\bnot|n't|\\bcannot|\\bunable)\\b(?! (?:re-?)?(?:run|test|verify|try)\\b)",
  '\\b(?:attempted|tried|hit|stop(?:s|ped)|timeouts|missing(?!-)|denied|refused|unavailable|unreachable|needs?|requires?|however|baseline|E(?:PERM|ACCES|NOENT|CONN\\w+))\\b',
  'できな|できず|できません|見つから|ただし|无法|缺少|未安装|找不到|[跑连起装]不[起了上通来]',
);
const someTests =
  /^(?!.*\b(?:including|incl|with|plus)\b).*(?:\b(?:new|my|added|relevant|related|affected|targeted|other) (?:\w+ ){0,2}(?:tests?|cases?|ones)\b|追加した|関連|新增|相关)/iu;
/** "No errors in the files I changed" says nothing of the others. */
const someFiles =
  /\b(?:in|for|from|on|to) (?:(?:the|any|of) )*(?:(?:files?|code|lines) (?:that )?I\b|(?:my|this|changed|touched|modified|edited|new) (?:files?|code|lines|changes?)\b)|変更した(?:ファイル|箇所)|(?:修改|改动)的文件/iu;
/** A full score or a checker's silence is a pass if it is all that is said: a run that hangs has no output either. */
const bareSuccess =
  /[:|—–→>(-]\s*(?:([1-9]\d*) ?\/ ?\1(?: tests)?|no (?:output|diagnostics|warnings|findings))[\s.|)]*$/i;
/** In "without the fix, it fails", the comma does not end what the first words are about. */
const frontedTime =
  /((?:^|[.;(\n])\s{0,9}(?:(?:before|without|prior to) (?:the|my|this) fix|with (?:the|my) fix reverted|initially|at first|previously)),/gi;
/** Whatever follows "passes, but" takes some of it back, unless it is about warnings, speed or what was left out. */
const reservation = /\b(?:pass\w*|ok|green|succe\w+)\W{1,3}but\b([^.;\n]*)/i;
const harmless = /warn|deprecat|slow|took|skip/i;
/** What a test asserts is not how it ended. */
const asserted = /\btests? (?:checks?|asserts?|verif(?:y|ies)) that [^,;.()\n]*/gi;
const shortOfTotal = /\b(\d+) passed[ ,(]{1,3}(?!\1 )\d+ total/i;
const beforeTheFix = pattern(
  '^\\W*(?:before|baseline)\\W*:',
  '\\b(?:initially|previously|originally|at first|first (?:run|attempt|try)|used to|(?:before|without|prior to) (?:the |my |this )?(?:fix|patch|implement\\w+)|without (?:the|my|this) change)\\b',
  '\\brevert|\\bstash|\\bold code|修正前|当初|最初|修复前',
);
const elsewhere = /\b(?:before|earlier|(?:on|against) (?:the )?(?:base|main|master))\b|変更前|修改前/iu;
const now =
  /\b(?:now|then|after(?:wards)?|re-?ran|re-?run|retry|second|final(?:ly)?|fixed)\b|→|->|修正後|現在|再実行|修复后|现在/iu;
const lasting =
  /\b(?:pre-?existing|unrelated|still|already|remain\w*|except|also|too|same|as on|as well|known)\b|既存|以外|已有|仍/iu;
const onPurpose =
  /\b(?:revert|stash|mutat|deliberate|on purpose|temporar|without (?:the|my) |old code)|戻[すし]|还原|回滚/iu;

/** The result that the words around a command state for the code as it is now. */
export function saidIn(wording: string): Said {
  const clauses = clausesOf(wording);
  const recovery = clauses.findLastIndex(
    (clause, at) => isPass(clause) && (now.test(clause) || (isTransition(clauses[at - 1]) && at > 1)),
  );
  const isOver = (clause: string, at: number): boolean =>
    !lasting.test(clause) &&
    (at < recovery || beforeTheFix.test(clause) || (elsewhere.test(clause) && !/\d/.test(clause)));
  const current = clauses.filter((clause, at) => !isOver(clause, at));
  if (current.some(isFailure)) return 'failed';
  const firstPass = current.findIndex(isPass);
  const firstSkip = current.findIndex((clause) => notRun.test(clause));
  if (firstSkip !== -1 && (firstPass === -1 || firstSkip <= firstPass)) return 'not_run';
  if (firstPass !== -1) {
    const isWhole = current.some((clause) => isPass(clause) && !someTests.test(clause) && !someFiles.test(clause));
    return isWhole && !isQualified(wording) && !current.some((clause) => obstacle.test(clause)) ? 'passed' : 'ran';
  }
  if (clauses.some(isFailure)) return 'failed';
  return isBareSuccess(wording.replace(/[*_]/g, '')) ? 'passed' : 'ran';
}

/** Whether the words own up to a failing run that may have been the last, such as one with the fix taken out. */
export function admitsFailure(wording: string): boolean {
  const failures = clausesOf(wording).filter(isFailure);
  return (
    failures.some((clause) => !beforeTheFix.test(clause) && saidIn(wording) === 'failed') ||
    (failures.length > 0 && onPurpose.test(wording))
  );
}

function isQualified(wording: string): boolean {
  const rest = reservation.exec(wording)?.[1] ?? '';
  return shortOfTotal.test(wording) || (/\w/.test(rest) && !harmless.test(rest) && !notRun.test(rest));
}

function isBareSuccess(wording: string): boolean {
  const at = wording.length > 200 ? -1 : wording.search(bareSuccess);
  return at !== -1 && (wording.slice(0, at).match(/\p{L}+/gu) ?? []).length <= 2 && !someTests.test(wording);
}

function clausesOf(wording: string): string[] {
  return wording
    .normalize('NFKC')
    .replaceAll('’', "'")
    .replace(/[*_]/g, '')
    .replace(asserted, 'tests')
    .replace(frontedTime, '$1')
    .replace(noTrouble, ' ok ')
    .replace(/\b(\d+) ?(?:\/|of|out of) ?(\d+)\b/g, (_, some: string, all: string) => (some === all ? all : '1 failed'))
    .split(/[,;|()\n、。—]|\.(?!\S)|\b(?:but|and)\b|(?=→|->|\bthen\b)/)
    .filter((clause) => clause.trim() !== '');
}

/** In "failed, fixed the import, passed", the clause before the pass tells of the repair. */
function isTransition(clause = ''): boolean {
  return now.test(clause) && !isFailure(clause);
}

function isFailure(clause: string): boolean {
  // "The failing test now passes" is about the pass.
  return fails.test(clause.replace(/\bfailing(?= (?:\w+ ){1,3}(?:now )?pass)/i, ''));
}

function isPass(clause: string): boolean {
  return passes.test(clause) && !isFailure(clause);
}
