import { Lexer } from 'yaml';
import { withoutQuoted } from '../../shell/script.js';

const LINE = /^(?<lead> *(?:- +)?)(?:(?<key>[A-Za-z_][\w-]*):(?: +|$))?(?<value>.*)$/s;
const QUOTED_SCALAR = /^(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*'(?!'))/;
/** After a key in brackets. A quoted value is matched too, so that it is passed over. */
const WIDE_COLON = /(?=["'])(?<=[[{,:：]\s*)(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')|([{,]\s*[A-Za-z]+)\s*：\s*/g;
const WRAPPED = /^(?:`([^`]+)`|“([^“”]+)”|‘([^‘’]+)’)$/;

/**
 * Rewrites what people type into the YAML that they mean, line for line so that line numbers hold.
 * Shell commands and globs are full of YAML syntax: unquoted, `! grep x` would lose its `!` without a word.
 */
export function repairYaml(source: string): string {
  const anchors = new Set([...source.matchAll(/[:-] +&([\w-]+)/g)].map((match) => `*${match[1]}`));
  let valueIndent = Number.POSITIVE_INFINITY;
  let inBrackets = false;
  const lines = source.split('\n').map((original) => {
    const indented = original.replace(/^\s+/, (blank) => blank.replace(/[\t\u3000]/g, '  ').replace(/\s/g, ' '));
    const indent = indented.search(/\S/);
    if (indent === -1) return original;
    // The rest of a value that began on an earlier line, such as a `|` block, is the user's own text.
    if (indent > valueIndent) return inBrackets || !original.startsWith(' ') ? indented : original;
    if (indented[indent] === '#') return indented;
    const { lead = '', key, value = '' } = LINE.exec(repairPunctuation(indented))?.groups ?? {};
    if (key === undefined && !lead.includes('-')) {
      inBrackets = /^[[{]/.test(value);
      if (inBrackets) valueIndent = indent;
      return indented;
    }
    const opensBlock = /^(?:&[\w-]+)?\s*(?:#.*)?$/.test(value);
    valueIndent = opensBlock ? Number.POSITIVE_INFINITY : key === undefined ? indent : lead.length;
    inBrackets = /^[[{]/.test(value);
    const repaired = opensBlock || anchors.has(withoutComment(value)) ? value : repairValue(value.trim(), key);
    return `${lead}${key === undefined ? '' : `${key}: `}${repaired}`;
  });
  return quoteGlobLists(lines.join('\n'));
}

function repairPunctuation(line: string): string {
  return (
    line
      .replace(/^( *)(?:-\s+|[・•]\s*)/, '$1- ')
      .replace(/^( *(?:- )?[A-Za-z_][\w-]*)\s*(?:：\s*|:\s+|:$)/, (all, key: string) =>
        // In a list, "echo ：" is the start of a command.
        /- \S+\s/.test(all.replace(/[:：]\s*$/, '')) ? all : `${key}: `,
      )
      // Only at the margin: further in, "test:unit" is a value.
      .replace(/^([A-Za-z_][\w-]*)\s*:(?=\S)/, '$1: ')
  );
}

function repairValue(value: string, key: string | undefined): string {
  if (/^[|>][+\-\d]*(?:\s+#.*)?$/.test(value) || /^&[\w-]+\s/.test(value)) return value;
  const text = key?.toLowerCase() === 'title' ? value.replace(/\s+#(?:\s.*)?$/, '') : withoutComment(value);
  if (/^["']/.test(value)) {
    const rest = value.replace(QUOTED_SCALAR, '');
    return rest === value || /^(?:\s+#.*|:(?:\s.*)?)?$/.test(rest) ? value : JSON.stringify(text);
  }
  if (/^[[{]/.test(value) && !onlyLooksLikeCollection(text, key)) {
    return value.replace(WIDE_COLON, (all, key?: string) => (key === undefined ? all : `${key}: `));
  }
  const wrapped = WRAPPED.exec(text);
  if (wrapped) return JSON.stringify(wrapped[1] ?? wrapped[2] ?? wrapped[3]);
  return /^[*!@%`[{]|:(?:\s|$)|\s#/.test(text) ? JSON.stringify(text) : text;
}

// `[ -f dist/app.js ]`, `[WIP] Fix login` and `{src,test}/**`.
function onlyLooksLikeCollection(text: string, key: string | undefined): boolean {
  if (/^\[\[? +(?:!|-[a-zA-Z] |\S+ +(?:!?==?|-[a-z]{2}) |"?\$\()/.test(text)) return true;
  if (/^\{[^\s:：]+\}/.test(text)) return true;
  return key?.toLowerCase() === 'title'
    ? /^\[.*\]./.test(text)
    : /^\[[^\s\]]+\][^\s\]]/.test(text) && !text.endsWith(']');
}

function withoutComment(value: string): string {
  const start = withoutQuoted(value).search(/\s#/);
  return (start === -1 ? value : value.slice(0, start)).trim();
}

const LIST_START = /(?<=(?:^ *(?:- )?|[{,] *)(?:scope|copy|paths|write):\s+)\[/gim;
// A quote counts only at the start of an item.
const TOKEN = /(?<=(?:^|[,、，\n])\s*)(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')|(?<=\s)#.*|[\s\S]/g;

/** Quotes the items of `scope: [*.md, src/{a,b}/**]`, where YAML would see an alias and a mapping. */
function quoteGlobLists(source: string): string {
  const starts = listStarts(source);
  return [...source.matchAll(LIST_START)]
    .filter(({ index }) => starts.has(index))
    .reduceRight((text, { index }) => text.slice(0, index + 1) + quoteItems(text.slice(index + 1)), source);
}

/** Where YAML itself sees a list open. Any other `[` is inside a value or a comment, and is the user's own text. */
function listStarts(source: string): Set<number> {
  const starts = new Set<number>();
  let at = 0;
  for (const token of new Lexer().lex(source)) {
    if (token === '[') starts.add(at);
    // The lexer adds marks of its own.
    if (source.startsWith(token, at)) at += token.length;
  }
  return starts;
}

function quoteItems(rest: string): string {
  let done = '';
  let item = '';
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(TOKEN)) {
    if (depth === 0 && token === ']') return done + quote(item) + rest.slice(index);
    if (depth === 0 && (/^[,、，\n]$/.test(token) || (token.startsWith('#') && /(?:^|\s)$/.test(item)))) {
      // A new key: the list was never closed, which YAML reports better on the text as it was.
      if (/:\s/.test(item) && !/^\s*["']/.test(item)) return rest;
      done += quote(item) + token.replace(/^[、，]$/, ',');
      item = '';
      continue;
    }
    if (token === '[' || token === '{') depth += 1;
    if (token === ']' || token === '}') depth -= 1;
    item += token;
  }
  return rest;
}

function quote(item: string): string {
  return item.replace(/\S(?:.*\S)?/, (glob) =>
    /^["']|^\{.*:\s/.test(glob) ? glob : JSON.stringify(glob.replace(/^[“‘`](.*)[”’`]$/, '$1')),
  );
}
