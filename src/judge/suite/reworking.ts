import { normal, sentenceEnd, stemsOf } from './task-text.js';

const longestClause = 300;
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

const marker = /^(?:[\s#>*+・-]|\d+[.)] |\[[ x]\])*/;
const label = /^(do|task|todo|goal|target|done when|verify|やること|対象|完了条件|検証)\**:\** ?/;
const clauseEnd = /[,:] |、| - |\b(?:and|then|also|plus|but|so(?: that)?|while)\b/;
const politeness = /^(?:(?:please|just|now|(?:can|could) you|let's|we (?:need|want) to) )*/;

/** "Clean up" and "add comments" are features, too, when said of sessions or of posts. */
const code = String.raw`(?:\S*[^\ss]|\S+\.\w+|(?:\S+ ){0,3}(?:code|codebase|functions?|methods?|modules?|class(?:es)?|files?|imports|helpers?))$`;
const better = '(?:faster|quicker|cleaner|more (?:efficient|readable|maintainable)|easier to (?:read|follow|maintain))';
const linter = String.raw`(?:lint\w*|eslint|biome|clippy|ruff|flake8|pylint|mypy|tsc|typescript|compiler)`;
const reworking = anyOf(
  String.raw`^(?:refactor\w*|restructure|reorgani[sz]e|speed (?:\S+ )?up|optimi[sz]e|rename|document)\b`,
  `^(?:tidy(?: up)?|clean ?up)(?:$| ${code})`,
  String.raw`^(?:simplify|reformat|format|deduplicate) (?:\S+ ){0,2}(?:code|codebase|imports)\b`,
  String.raw`^make (?:\S+ ){1,5}${better}`,
  String.raw`^improve (?:\S+ ){0,2}(?:performance|readability)\b`,
  String.raw`^(?:add|write|improve) (?:\S+ )?(?:[jt]sdocs?|docstrings?|doc comments|documentation|type (?:hints|annotations))\b`,
  `^add (?:missing |typescript )?(?:types|comments)(?:$| (?:to|in|for) ${code})`,
  String.raw`^(?:fix|resolve|clear) (?:\S+ ){0,2}${linter}(?:$| (?:warnings?|errors?|issues?)\b)`,
  String.raw`^(?:remove|delete) (?:\S+ )?(?:dead code|duplication|unused (?:code|imports|variables))\b`,
  String.raw`^(?:extract|inline|split) .*\b(?:function|method|helper|module)s?\b`,
  '(?:リファクタ(?:リング)?|高速化|最適化|リネーム|コードを整理|(?:jsdoc|型注釈|型ヒント)を?追加)を?(?:する|します|して(?:ください)?)?$',
  '^(?:重构|重命名)',
);

const newBehaviour =
  /\b(?:returns?|throws?|raises?|prints?|gives?|should|must|now|no longer|instead|rather|wrong\w*|bugs?|by \w+ing)\b|変更|追加|修正|返|改为|并/;
/** To tidy, rename or speed up one of these is to change what users see. */
const outward =
  /\b(?:messages?|outputs?|wording|labels?|buttons?|titles?|flags?|options?|commands?|routes?|endpoints?|columns?|animations?|timeouts?|delays?|retries)\b/;

/** Says why or how, or what must still hold. */
const aside = anyOf(
  String.raw`\b(?:tests?|suite|checks?|lint\w*|build|ci|everything)\b.*\b(?:pass(?:es|ing)?|green|succeeds?|clean)$`,
  String.raw`\b(?:is|are|'s|has (?:become|grown)|got) (?:\w+ ){0,2}(?:slow|messy|a mess|long|duplicated|undocumented|unchanged|${better}|(?:hard|easy) to \w+)\b`,
  String.raw`^(?:do ?n[o']t|never) (?:change|touch|edit|modify|break|add)\b`,
  String.raw`^keep .*\b(?:api|signatures?|exports|the same|as (?:it is|they are))$`,
  String.raw`^use an? (?:\S+ )?(?:loop|map|set|lookup table|helper)$`,
  '^(?:run (?:the )?tests|update (?:the |its |all )?(?:callers|imports|docs|readme))$',
  String.raw`^\S+ (?:is|are) (?:only )?(?:used|called|defined) (?:by|from|in)\b`,
  // A lone name, as in "refactor total and shipping", or a section's title.
  '^(?:[!-~]+|done when|acceptance criteria)$',
  'テスト.{0,8}(?:通る|通す|パス|成功)|(?:遅い|読みにくい)$',
);

/**
 * The task asks for work that changes no behaviour, and for nothing else. There is no end to the ways of asking for a
 * change, so any clause that is not known to be harmless counts as one.
 */
export function isOnlyReworking(text: string): boolean {
  const lines = normal(text).split('\n');
  const inBody = new Set(lines.filter((line) => !line.startsWith('#')).flatMap(stemsOf));
  const onlyNamesTheTopic = (line: string): boolean =>
    line.startsWith('#') && !clausesOf(line).some(isReworking) && namesOnly(line, inBody);
  const clauses = lines.filter((line) => !onlyNamesTheTopic(line)).flatMap(clausesOf);
  return clauses.some(isReworking) && clauses.every((clause) => isReworking(clause) || aside.test(clause));
}

function namesOnly(heading: string, known: Set<string>): boolean {
  const stems = stemsOf(heading);
  return stems.length > 0 && stems.every((stem) => known.has(stem));
}

function clausesOf(line: string): string[] {
  const bare = line.replace(marker, '');
  const [labelled = '', name = ''] = label.exec(bare) ?? [];
  if (/^(?:verify|検証)$/.test(name) || (/^(?:target|対象)$/.test(name) && !newBehaviour.test(bare))) return [];
  return bare
    .slice(labelled.length)
    .split(sentenceEnd)
    .flatMap((sentence) => sentence.split(clauseEnd))
    .map((clause) => clause.slice(0, longestClause).replaceAll('*', '').trim().replace(politeness, ''))
    .filter((clause) => clause !== '');
}

function isReworking(clause: string): boolean {
  return reworking.test(clause) && !newBehaviour.test(clause.replace(reworking, '')) && !outward.test(clause);
}
