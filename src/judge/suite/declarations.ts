import type { Language } from '../code/language.js';
import { is, type Node, spell, spellCode, splitAt } from '../code/node.js';
import { declaredName, statementsOf } from '../code/statements.js';

export interface Declaration {
  name: string;
  body: Node;
  /** Whatever keeps it from running or from failing, as the code spells it. */
  marks: string[];
  /** It may stand for several tests in the runner's count. */
  plural: boolean;
}

type Context = Pick<Declaration, 'marks' | 'plural'>;

export function declarationsIn(nodes: Node[], language: Language, marks: string[]): Declaration[] {
  const context = { marks, plural: false };
  return language === 'js' ? calledTests(nodes, context) : namedTests(nodes, language, context);
}

const jsHead = /^(?:[xf]?(?:it|test|describe)|specify|suite|context)$/;
const jsModifier = /^(?:each|for|concurrent|sequential|serial|parallel|shuffle|describe|it|test)$/;
const jsMark = /^(?:skip|skipIf|runIf|if|todo|only|fails|failing|fail|fixme)$/;

function calledTests(nodes: Node[], outer: Context): Declaration[] {
  return nodes.flatMap((node, at): Declaration[] => {
    if (node.kind === 'group') {
      const call = callEndingAt(nodes, at);
      if (call === undefined) return calledTests(node.children, withinBlock(nodes, at, outer));
      const [title = [], ...rest] = splitAt(node.children, ',');
      const options = rest.filter(([first]) => is(first, '{')).map(spellCode);
      const marks = [
        ...outer.marks,
        ...call.filter((word, index) => (index === 0 ? /^[xf]/.test(word) : jsMark.test(word))),
        ...optionMarks(options.join()),
      ];
      const plural = outer.plural || call.some((word) => /^(?:each|for)$/.test(word));
      const inner = calledTests(node.children, { marks, plural });
      if (/describe|suite|context/.test(call.join())) return inner;
      return [{ name: title[0]?.text ?? '', body: node, marks, plural: plural || inner.length > 0 }];
    }
    return [];
  });
}

/** `{ skip: isWindows }` is another mark than `{ skip: true }`. */
function optionMarks(options: string): string[] {
  const found = options.matchAll(/\b(skip|todo|only|fails|expectFailure)\b(?! : false)( : (?:true|"") [,}])?/g);
  return [...found].map(([, name = '', constant]) => (name === 'skip' && !constant ? 'a conditional skip' : name));
}

/** The words of `test.skip.each(…)(…)`, if the group is the last of such a chain. */
function callEndingAt(nodes: Node[], at: number): string[] | undefined {
  if (!is(nodes[at], '(') || (is(nodes[at + 1], '(') && nodes[at + 1]?.indent === undefined)) return undefined;
  const words: string[] = [];
  for (let back = at - 1; back >= Math.max(0, at - 12); back--) {
    const node = nodes[back];
    if (node?.kind !== 'word') continue;
    words.unshift(node.text);
    if (!is(nodes[back - 1], '.')) break;
  }
  const isDeclaration = words.slice(1).every((word) => jsMark.test(word) || jsModifier.test(word));
  return jsHead.test(words[0] ?? '') && isDeclaration && nodes[at - 1]?.kind !== 'sign' ? words : undefined;
}

function withinBlock(nodes: Node[], at: number, outer: Context): Context {
  const header = nodes.slice(Math.max(0, at - 2), at);
  const conditional = is(nodes[at], '{') && is(header[0], 'if');
  return {
    marks: conditional ? [...outer.marks, 'if'] : outer.marks,
    plural: outer.plural || header.some((node) => is(node, /^(?:for|forEach|map)$/)),
  };
}

const isTest: Record<Exclude<Language, 'js'>, (name: string, header: string) => boolean> = {
  python: (name, header) => name.startsWith('test') && !/\bfixture\b/.test(header),
  go: (name, header) => /^(?:Test|Fuzz|Example)(?![a-z]|Main$)/.test(name) && header.startsWith('func'),
  rust: (_, header) => /# \[ (?:\w+ :: )*(?:test|rstest|test_case)\b/.test(header),
};

const headerMark =
  /(?<=@ (?:\w+ \. )*)(?:skip\w*|xfail|expectedFailure)\b|(?<=# \[ )(?:ignore|should_panic|cfg(?:_attr)? \( (?!test \) \])[^\]]*\))/g;
const blockMark =
  /^(?:pytestmark = .*?\b(skip\w*|xfail)\b|(__test__ = False)|(?:raise )?(?:\w+ \. )?(skip|SkipTest) \(|# ! \[ (cfg \( (?!test \)).*\)))/;

function namedTests(nodes: Node[], language: Exclude<Language, 'js'>, outer: Context): Declaration[] {
  const statements = statementsOf(nodes, language);
  const shared = statements.flatMap(
    (statement) => blockMark.exec(spellCode(statement))?.slice(1).filter(Boolean) ?? [],
  );
  const names = statements.map(declaredName);
  const lastOfName = new Map(names.map((name, index) => [name, index]));
  return statements.flatMap((statement, index): Declaration[] => {
    const [name, body] = [names[index], statement.at(-1)];
    if (body === undefined || !is(body, '{')) return [];
    const header = spell(statement.slice(0, -1));
    const marks = [...outer.marks, ...shared, ...(header.match(headerMark) ?? [])];
    if (language === 'python' && name && lastOfName.get(name) !== index) marks.push('a later definition of its name');
    const plural = outer.plural || /\b(?:parametrize|case|test_case)\b/.test(header);
    if (statement.some((node) => is(node, /^(?:class|mod)$/))) {
      if (/\bclass (?!Test)\w+$/.test(header)) marks.push('a class name that is not collected');
      return namedTests(body.children, language, { marks, plural });
    }
    if (name === undefined || !isTest[language](name, header)) return [];
    return [{ name, body, marks, plural: plural || /\. (?:Run|subTest) \(/.test(spellCode(body.children)) }];
  });
}
