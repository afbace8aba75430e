import type { Language } from './language.js';
import { is, type Node } from './node.js';

const deepest = 100;

// An unclosed string or comment takes the rest of its line or file, so that no text is scanned twice.
const slashComment = String.raw`//.*|/\*[\s\S]*?(?:\*/|$(?![\s\S]))`;
const quoted = (quote: string): string => String.raw`${quote}(?:\\[\s\S]|[^\\\n${quote}])*${quote}?`;
const multiline = (quote: string): string => String.raw`${quote}(?:\\[\s\S]|[^\\])*?(?:${quote}|$(?![\s\S]))`;
const regexLiteral = String.raw`(?<=[(,=:[!&|?] ?|return )/(?![*/>])(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,500}/[a-z]*`;
// Text in JSX has no quotes around it.
const notAnApostrophe = String.raw`(?<!\w)`;
const rustRaw = String.raw`b?r(?<hashes>#*)"[\s\S]*?(?:"\k<hashes>|$(?![\s\S]))`;
const rustCharacter = String.raw`b?'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;

const lexers: Record<Language, RegExp> = {
  js: lexer(slashComment, [quoted('"'), notAnApostrophe + quoted("'"), multiline('`'), regexLiteral]),
  python: lexer(String.raw`#.*|\\\n`, [
    `[rRbBfFuU]{0,2}(?:${[multiline('"""'), multiline("'''"), quoted('"'), quoted("'")].join('|')})`,
  ]),
  go: lexer(slashComment, [quoted('"'), quoted("'"), '`[^`]*`?']),
  rust: lexer(slashComment, [rustRaw, `b?${multiline('"')}`, rustCharacter]),
};

/** Any text parses. A Python block becomes a `{` group, so that all languages have the same shape. */
export function parse(text: string, language: Language): Node[] {
  const root: Node[] = [];
  const open: Node[] = [];
  let indent: number | undefined = 0;
  for (const match of text.matchAll(lexers[language])) {
    const { comment, line, string, number, word } = match.groups ?? {};
    if (line !== undefined) indent = line.length - 1;
    if (line !== undefined || comment !== undefined) continue;
    const [token, start, end] = [match[0], match.index, match.index + match[0].length];
    const node: Node = { kind: 'sign', text: token, children: [], indent, start, end };
    indent = undefined;
    if (string !== undefined) Object.assign(node, { kind: 'string', text: contentOf(string) });
    else if (number !== undefined) Object.assign(node, { kind: 'number', text: numberOf(number) });
    else if (word !== undefined) node.kind = 'word';
    else if (/^[)\]}]$/.test(token)) {
      Object.assign(open.pop() ?? {}, { end });
      continue;
    }
    const siblings = open.at(-1)?.children ?? root;
    if (node.kind === 'number' && endsInMinusSign(siblings)) Object.assign(node, siblings.pop(), negated(node));
    siblings.push(node);
    if (is(node, /^[([{]$/) && open.length < deepest) open.push(Object.assign(node, { kind: 'group' }));
  }
  return language === 'python' ? withBlocks(root) : root;
}

function lexer(comment: string, strings: string[]): RegExp {
  const number = String.raw`\d\w*(?:\.\d\w*)?(?:(?<=e)-\d+)?`;
  const word = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
  const sign = String.raw`[=!]==?|[<>:+]=|=>|->|::|&&|\|\||\?\.|\S`;
  return new RegExp(
    `(?<comment>${comment})|(?<line>\\n[ \\t]*)|(?<string>${strings.join('|')})|(?<number>${number})|(?<word>${word})|${sign}`,
    'gu',
  );
}

function contentOf(literal: string): string {
  return literal
    .replace(/^[a-zA-Z]{0,2}#*("""|'''|["'`])([\s\S]*)\1#*$/, '$2')
    .replace(/\\(["'])/g, '$1')
    .replaceAll('\r', '');
}

function numberOf(literal: string): string {
  const number = Number(literal.replace(/_|[iuf](?:\d+|size)$/g, ''));
  return Number.isNaN(number) ? literal : String(number);
}

function endsInMinusSign(nodes: Node[]): boolean {
  return is(nodes.at(-1), '-') && (nodes.at(-2)?.kind ?? 'sign') === 'sign';
}

function negated({ text, end }: Node): Partial<Node> {
  return { kind: 'number', text: `-${text}`, end };
}

function withBlocks(nodes: Node[]): Node[] {
  const root: Node[] = [];
  const open: { indent: number; block: Node }[] = [];
  let header: number | undefined;
  for (const node of nodes) {
    if (node.indent !== undefined) {
      while ((open.at(-1)?.indent ?? -1) >= node.indent) open.pop();
      const opensBlock = is(node, /^(?:async|def|class|if|elif|else|for|while|try|except|finally|with)$/);
      header = opensBlock && open.length < deepest ? node.indent : undefined;
    }
    (open.at(-1)?.block.children ?? root).push(node);
    if (header !== undefined && is(node, ':')) {
      open.push({ indent: header, block: Object.assign(node, { kind: 'group', text: '{' }) });
      header = undefined;
    }
  }
  return root;
}
