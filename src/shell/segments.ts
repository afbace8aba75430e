import { withoutQuoted } from './script.js';

/** One simple command of a script. */
export interface Segment {
  /** Without quotes and redirections. */
  words: string[];
  /** The operator after it: `&&`, `||`, `|`, `&`, or `;`, which also stands for a line break and for the end. */
  next: string;
}

const shellCall = /^\s*(?:\S*\/)?(?:ba|z|da)?sh(?: -\w+)*? -\w*c\s+(["'].*)$/s;
const hereDocument = /(?<!<)<<-? ?['"]?([A-Za-z_]\w*)['"]?/;
const redirection = /(?:(?<!\S)\d|&)?>>?(?:&[\d-]|\s*[^\s;&|()]+)|<\s*[^\s;&|()]+/;
const comment = /(?<!\S)#[^\n]*/;
const operator = /(?<operator>(?:&&|\|\||\|&?)\s*|[;&\n])/;
const token = new RegExp(
  `${redirection.source}|${comment.source}|${operator.source}|(?<word>(?:\\$\\([^()]*\\)|[^\\s;&|()<>])+)`,
  'g',
);
const keyword = /^(?:[{}]|do|done|then|else|fi)$/;
const longestScript = 20_000;

/** Cuts a script into its simple commands. Groups are flattened, which is enough to tell what ran and in what order. */
export function segmentsOf(script: string): Segment[] {
  const text = withoutHereDocuments(unwrapped(script)).replaceAll('\\\n', ' ').slice(0, longestScript);
  const segments: Segment[] = [];
  let words: string[] = [];
  for (const { 0: match, index, groups } of `${withoutQuoted(text)}\n`.matchAll(token)) {
    if (groups?.word && !(words.length === 0 && keyword.test(match))) {
      words.push(unquoted(text.slice(index, index + match.length)));
    } else if (groups?.operator && words.length > 0) {
      segments.push({ words, next: match.trim().replace('|&', '|') || ';' });
      words = [];
    }
  }
  return segments;
}

/** Codex logs every command as `bash -lc '…'`. */
function unwrapped(script: string): string {
  const quoted = shellCall.exec(script.trim())?.[1];
  return quoted === undefined || /\s/.test(withoutQuoted(quoted)) ? script : unwrapped(unquoted(quoted));
}

/** A file that the agent writes may hold commands that it never ran. */
function withoutHereDocuments(script: string): string {
  const kept: string[] = [];
  let end: string | undefined;
  for (const line of script.split('\n')) {
    if (end === undefined) {
      end = hereDocument.exec(line)?.[1];
      kept.push(line.replace(hereDocument, ''));
    } else if (line.trim() === end) end = undefined;
  }
  return kept.join('\n');
}

function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? '',
  );
}
