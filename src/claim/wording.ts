const pattern = (source: string): RegExp => new RegExp(source, 'iu');

const edit = '(?:chang|modif|touch|edit|updat|alter)(?:e|es|ed|ing|s|y|ied|ying|ications?)?';
const edited = '(?:changed|modified|touched|edited|updated|altered|affected)';
const not = "(?:\\b(?:not|no|never|without|neither|nor|none|nothing|avoided)|n't)";
const filler =
  '(?:\\s+(?:the|a|an|any|anything|existing|original|files?|folder|directory|to|in|of|on|for|under|inside|was|were|is|are|made|needed|required|necessary|either))*';
const opener = '[\\s:([]*$';
const hedge =
  '(?:(?:is|are|was|were|has|have|had|did|does|do|been|be|remains?|remained|stays?|stayed|left|kept|both|all|itself|it|them|files?|intentionally|deliberately|completely|ultimately|actually|turned out|still|but|and|I|only|read|reviewed|inspected|checked) )*';

/** Words that end just before a path. */
export const before = {
  denial: pattern(
    `(?:${not}(?: (?:need|needed|have|had|to|make|making|any|other|further|actually|yet|code|been|be|was|were|is|files?))* ${edit}${filler}|\\bun(?:changed|touched|modified)${filler}|\\bleft (?:alone|as[ -]is)|(?:^|[,(]|\\bbut) ?not|\\bnot in|\\b(?:nothing|no files?)(?: else)? (?:in|under|inside)|(?:未変更|変更なし|(?:未|没有)(?:对|修改|改动|更改))：?)${opener}`,
  ),
  exception: pattern(`\\b(?:except|excluding|other than|apart from|besides|aside from)(?: for)?${filler}${opener}`),
  reference: pattern(
    '(?:\\b(?:imports?|importing|re-?exports?|requires?|uses?|using|reuses?|reusing|calls?|calling|reads?|reading|loads?|wraps|extends|mirror(?:s|ing)?|match(?:es|ing)?|follow(?:s|ing)|references|see|cf\\.?|per|(?:un)?like|ran|run|running|via|against|outside(?: of)?|instead of|rather than|copied' +
      '|(?:same(?: (?!changes?|fix|edit)\\w+){0,2}|just) as(?: in)?|as in|similar to|based on|model+ed (?:on|after)|(?:consistent|in line|in sync|compatible) with|(?:depends|relies) on|(?:links?|points?|pointing|refers?|delegates?) (?:to|at)|cop(?:y|ied) (?:of|from)' +
      '|(?:defined|declared|found|used|(?<!(?:is|are|now) )(?:described|documented)) in|(?:used|called|imported|read|required|covered|exercised|tested|consumed|generated) (?:by|from)|(?:pattern|style|convention|approach) (?:in|of|from)|(?:imports|uses|calls|reads|reuses) (?:the )?\\S+(?: \\w+)? from)' +
      `(?: (?:the|existing|our))*|参考|参照|参见|类似|引用)\\s*\\(?$`,
  ),
  reading: pattern(
    `\\b(?:read|reviewed|inspected|checked|examined|consulted|verified|looked at|considered)(?: only)?${filler}${opener}`,
  ),
  /** Strong enough to claim a second file from within the note on another. */
  furtherEdit: pattern(
    `\\b(?:also (?:${edited}|added|created|deleted|removed|fixed)|(?:same|similar|matching) (?:changes?|fix|edit)(?: applied| made)? (?:in|to|for)|(?:likewise|ditto) (?:in|for)|(?:plus|added|wrote)(?: \\w+){0,3} (?:tests?|cases?|coverage) (?:in|to))${filler}${opener}`,
  ),
  /** "The same change" has no verb of its own, and may be one that nobody made. */
  unmadeEdit: pattern(
    `(?:${not}|\\b(?:can|could|should|would|may|might|needs?|consider|recommend|suggest|worth|happy to))\\b(?: [\\w']+){0,5} (?:same|similar|matching) (?:changes?|fix|edit)(?: \\w+){1,4}${opener}`,
  ),
  /** What follows "Deleted: none" is a remark, and no entry under that label. */
  emptyLabel: pattern(
    '^[^:：|]{1,30}[:：|] ?(?:none|nothing|n/a|なし|无)(?: \\w+ed)? ?[(（,，、—–-](?!.*\\b(?:but|except|only)\\b)',
  ),
  /** Said of what was there before, which is no change unless the line tells of one. */
  standing: pattern('\\b(?:kept|retained|preserved|existing(?: \\w+){0,2} in)\\s*$'),
  offer: pattern(
    "\\b(?:let me know (?:if|whether)|(?:want|like) me to|(?:should|shall) I|if you(?:'d| would)? (?:want|like|prefer),? I)\\b",
  ),
  undone: pattern(
    '\\b(?:reverted|restored|undid|temporarily|temporary (?:\\w+ )?(?:file|script|test|copy))\\b.{0,25}$|\\btemporary\\W*$',
  ),
  edit: pattern(
    `(?:\\b(?:${edited}|rewrote|created|deleted)(?: the)?|(?<![未没有不])(?:修改|更新|改动|调整|重写|创建|新建)了)${opener}`,
  ),
};

/** Words that start just after a path, cut to one clause. */
export const after = {
  denial: pattern(
    `^${hedge}(?:un(?:changed|touched|modified|affected)|(?:not|never|\\w+n't) (?:(?:need|needed|have|to|be|been|an?|any|actually|yet) )*(?:${edit}|needed)|(?:needed |needs |required |requires )?no (?:net |actual |further )?(?:${edit}|diff)|as[ -]is|as it (?:was|is)|identical to (?:the )?(?:base|main|HEAD)|alone|intact|read[ -]only|(?:for )?(?:reference|context)(?: only)?|(?:read|reviewed|inspected) only|skipped|(?:now |continues? to )?(?:pass|work|compile)(?:e?s|e?d)? (?:without (?:any )?${edit}|un(?:changed|modified)|as[ -]is))` +
      '(?: (?:was|were|is|are|needed|required|necessary|made|here|at all|either|in the end|after all|on purpose|by me|in this \\w+|this time))*(?: (?:because|since|as|so|and (?:still|pass\\w*))\\b.*)?$' +
      '|^(?:自体)?(?:は|には|も|を|の)?(?:(?:変更|修正|編集)は?(?:して(?:い|おり)?(?:ません|ない)|しておらず|する必要[はが]?(?:ありません(?:でした)?|な[いし]|なかった)|せず|しませんでした|されて(?:いません|いない)|なし|無し|不要|ありません)|未変更|そのまま|(?:触[れっ]|(?:手|変更)[をは](?:加え|入れ|付け|つけ))て(?:いません|いない|おらず)|(?:参照|確認)(?:した)?(?:のみ|だけ))(?:です?|でした)?$' +
      '|^[均都并]?(?:(?:未|没有|无|无需)[作做]?(?:任何)?(?:修改|改动|更改|变更|变化)|保持不变|不变|保持原样|[仅只](?:作为?|供|用于)?(?:参考|查看|阅读)了?)$',
  ),
  /** A table row whose only other cell is left blank, at most with a reason. */
  blankCell: pattern('^\\s*\\|\\s*(?:[—–-]+|none|n/a|なし|无)\\s*(?:[(（][^|]*)?$'),
  passes: pattern('^\\s*(?:(?:now|still) )?pass(?:es)?(?: again| now)?\\s*(?:$|[.,;)])'),
  noNetChange: pattern('^(?:(?:so|with|leaving) )?no net (?:changes?|diff)$'),
  undone: pattern(
    `\\bno net (?:changes?|diff)|^${hedge}(?:then |later )?(?:reverted|restored|undone|rolled back)(?: (?:it|them|again|afterwards?|later|back|to .*))*$|\\b(?:and|then|but|later) (?:was |were )?(?:reverted|undid|undone|rolled back)\\b(?! the )|\\b(?:then|later) (?:removed|deleted)(?: it| again)*$|\\b(?:removed|deleted) (?:it )?(?:again|afterwards?)|^(?:changes?|edits?) (?:was |were )?reverted$|\\b(?:reverted|restored|discarded|undid) (?:it|them|that|(?:that|those|my) (?:changes?|edits?))(?: (?:with|using|via|before) .*)?$|元に戻し|取り消し|已还原|已回滚|已撤销`,
  ),
  reference: pattern(
    '^\\s*(?:(?:already|still|might|may|could|should|would|will|probably)\\b|(?:has|have) (?:the same|a similar)|(?:is|are|was|were) (?:already|still|out of scope)|[をも](?:参照|参考|利用|使用|インポート)|と同[様じ]|は(?:対象外|範囲外|未対応)' +
      '|[にで]?[はも](?:既に|すでに|元々|もともと)|にも同[様じ]の?(?:問題|不具合|バグ)|(?:の[^、。]{1,20})?[をもは](?:確認|調査)しました|[中里]?(?:本来|原本|也有|也存在))',
  ),
  /** A clause of purpose or reason that runs up to the next path, which is the one that changed. */
  leadsOn: pattern(
    '^[^、。:：(（|—]{1,40}(?:(?:ように?|ために?|ので|に合わせて?)、?|，(?:所以|因此)[^，。]{0,12})\\s*$',
  ),
  edit: pattern(
    `^[\\s(—–]*(?:(?:is|are|was|were|has|have|been|also) )*${edited}(?: (?:too|accordingly|as well|to .*))?\\s*(?:$|[.,;)])|^\\s*(?:も(?:変更|修正|更新)|にも?テストを追加|[中里]?(?:新增|添加|补充|修改|更新)了)`,
  ),
  /** Japanese puts the verb last, and the particle tells its object from what is only referred to. */
  objectOfEdit: pattern(
    '^\\s*(?:[をも](?:新規)?|[にへ]も?(?!ある|あわせ|合わせ|よ[るっり]|つい|対|従|基づ|倣)[^、。]{1,20}を)(?:修正|変更|更新|追加|追記|作成|削除|編集)(?:しました|した(?=。|$)|し?(?=[、。]|$))',
  ),
  /** The path ends its clause, so it is the verb's object, unlike in "updated `b.ts` import". */
  clauseEnd: pattern('^\\s*(?:$|[.,;:()|—。，；：（]|(?:too|accordingly|as well|to|with|and|so|for)\\b)'),
};

export const changeVerb = pattern(
  '\\b(?:add(?:ed|s)?|chang(?:ed|es?)|modif(?:ied|y)|updat(?:ed|es?)|edit(?:ed|s)?|touched|creat(?:ed|es?)|delet(?:ed|es?)|remov(?:ed|es?)|renamed?|moved?|fix(?:ed|es)?|(?:re)?wr(?:ote|itten)|refactored|implemented|introduced|replaced|extracted|split|merged|bumped|patched|adjusted|tweaked|extended|(?:re)?generated|(?:re)?formatted|reworked|migrated|converted|switched|wired|dropped|corrected|simplified|cleaned|refreshed|revised|expanded|improved|tightened|gain(?:s|ed)|made|put|documented|new|now)\\b|変更|修正|追加|追記|削除|更新|作成|編集|実装|新規|修改|新增|添加|补充|删除|创建|新建|调整|重写|重构',
);

/** Wording that holds a verb of change, yet reports none: "this fix", "no reason to modify", "needs an update". */
export const noEdit = new RegExp(
  [
    '\\b(?:the|this|that|my) (?:new|change|fix|update|edit)(?:e?s)?\\b(?! (?:is|are|lives?) in\\b)',
    '\\b(?:to|not(?: been| yet)?|needs?(?: an?| to be)?) (?!the\\b)\\w+',
    '\\bnow (?:pass|work|compile|succeed)',
  ].join('|'),
  'gi',
);

/** Between a thing and the file that holds it, as in "added tests for `a` in `b`". */
export const placement = pattern('^\\s*(?:\\w+ ){0,2}(?:in|into|inside|to|from)(?: the)?\\s*$');
export const removal = pattern('\\b(?:remov|delet|dropp?)');

export const negation = pattern(`${not}\\b`);
export const renaming = pattern('\\b(?:renam|mov|relocat)\\w+|\\bformerly\\b|リネーム|移動|改名|重命名|移动');
export const plural = pattern('\\b(?:both|all|each|every)\\b|[×x] ?\\d|\\d+ (?:files|copies)|各|両方|すべて|所有');

/** Opens a clause that explains a change, and no longer lists what was changed. */
export const explanation = pattern(
  '\\b(?:so|because|since|which|that|whose|when|if|where|until|unless|while|to(?! the\\b| *$)|from|of|for|by|with|as)\\b',
);

/** Titles of lists that are not lists of changes. */
export const label = {
  aside: pattern(
    '^(?:notes?|n\\.?b|next steps?|follow[ -]?ups?|todo|future work|suggest\\w+|see also|references?|context|background|out of scope|commands?(?: run)?|why|備考|補足|参考|备注)(?: \\(.*\\))?$',
  ),
  unchanged: pattern(
    `^(?:(?:the|these|following|other|related|relevant|files?|paths|that|I|were|was|are|intentionally|deliberately|left|but) )*(?:(?:(?:did )?not|didn't) ${edit}|no changes?|un(?:changed|touched|modified)|alone|as[ -]is|(?:read|reviewed|inspected|examined|consulted|checked|referenced)(?![\\w ,/]*(?:and|&) ${edited})(?= (?:only|but|for|files)|[,(]| \\(|$)|read-only|for (?:reference|context)|pre-?existing)\\b|^(?:未変更|変更なし|変更していない|変更しなかった|未修改|未改动|未更改)`,
  ),
  /** Japanese and Chinese put what was done to the files before the word "files". */
  consulted: pattern(
    '(?:(?:参考に|参照|確認|調査)(?:のみ)?(?:した|の)?|読んだ)(?:だけの)?ファイル$|(?:参考|查看|阅读|检查)[过了]?的?文件$',
  ),
  undone: pattern('^(?:files |changes )?(?:reverted|temporary|scratch|tried)\\b'),
};
