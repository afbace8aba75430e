import { percentDecoded } from './spans.js';
import { isKnown, type TreeIndex } from './tree-index.js';

/** A run of text that could be a path. `name` is that run without emphasis, line suffix or the repository's root. */
export interface Token {
  name: string;
  start: number;
  end: number;
}

const plain = String.raw`[\w.@+$~%*-]|\?(?=[\w.?])|\{[^{}]{1,1000}\}|<[\w-]{1,30}>(?=[./_-])`;
const firstSegment = new RegExp(`(?:${plain}){1,255}`, 'y');
const route = String.raw`\[{1,2}[\w.-]{1,60}\]{1,2}|\([\w.-]{1,60}\)(?=/)`;
const nonAscii = String.raw`[\p{L}\d_-]{1,80}(?:\.[a-z]\w*|(?=/))`;
const laterSegment = new RegExp(
  String.raw`(?=[\w-]{0,80}[^\x00-\x7F])${nonAscii}|(?:${route}|${plain})(?:${plain}){0,255}`,
  'uy',
);
const lineNumbers = String.raw`:L?\d+(?:(?:[:–~-]|, ?)L?\d+\b(?![\w./])){0,20}`;
const functionName = String.raw`(?<=\.\w{1,9})(?:::?|#)[\w$.:]{1,200}\(\)`;
const lineSuffix = new RegExp(String.raw`${functionName}|${lineNumbers}|#[\w-]+|::[\w:]+|\(\d+,\d+\)`, 'y');
const endingSuffix = new RegExp(String.raw`(?:${functionName}|${lineNumbers}|#[\w-]*)$`);
const url = /[a-z]{2,10}:\/\/[^\s)>]*/y;

/** Cuts text into words and paths. */
export function tokensOf(text: string, index: TreeIndex): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < text.length; ) {
    const skipped = lengthAt(url, text, start);
    const end = skipped > 0 ? start : pathEnd(text, start, index);
    if (end === start) {
      start += Math.max(1, skipped);
      continue;
    }
    const written = text.slice(start, end);
    // A full stop belongs to the sentence.
    const length = /\w/.test(written)
      ? written.replace(/(?<![.*_~])([*_~]*)\.{1,3}[*_~]{0,3}$/, '$1').length
      : written.length;
    const suffix = lengthAt(lineSuffix, text, end);
    tokens.push({
      name: nameOf(written.slice(0, length), index),
      start,
      end: suffix > 0 ? end + suffix : start + length,
    });
    start = end + suffix;
  }
  return tokens;
}

/** The name for text that is one path from end to end, such as a link's target. */
export function wholeName(text: string, index: TreeIndex): string {
  return withoutRoot(text.trim().replace(endingSuffix, ''), index);
}

function pathEnd(text: string, start: number, index: TreeIndex): number {
  const opening = /^(?:\*\*|~~)(?=[^*])/.test(text.slice(start, start + 3)) ? 2 : 0;
  const root = index.roots.find((folder) => text.startsWith(folder, start + opening));
  let at = start + (root === undefined ? 0 : opening + root.length);
  if (root === undefined) {
    const odd = oddLength(text, start + opening, index);
    at += Math.max(odd > 0 ? opening + odd : 0, lengthAt(firstSegment, text, start));
  } else at += lengthAt(firstSegment, text, at);
  for (let depth = 0; text[at] === '/' && depth < 64; depth++) {
    at += 1 + Math.max(oddLength(text, at + 1, index), lengthAt(laterSegment, text, at + 1));
  }
  return at;
}

function oddLength(text: string, at: number, index: TreeIndex): number {
  const fits = (length: number): boolean =>
    index.oddNames.has(text.slice(at, at + length)) && !/^\.?[A-Za-z\d]/.test(text.slice(at + length, at + length + 2));
  return index.oddLengths.get(text.slice(at, at + 2))?.find(fits) ?? (fits(1) ? 1 : 0);
}

function lengthAt(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0].length ?? 0;
}

function nameOf(written: string, index: TreeIndex): string {
  if (!/[*~_%/@+-]/.test(written)) return written;
  const bare = withoutRoot(withoutEmphasis(written), index);
  const readings = [bare, withoutRoot(percentDecoded(bare), index), bare.replace(/^[@+_-]{1,2}|_{1,2}$/g, '')];
  return readings.find((name) => isKnown(name, index)) ?? bare.replace(/^(_{1,2})(.+\.\w+?)\1$/, '$2');
}

function withoutEmphasis(written: string): string {
  const wrapped = /^(\*{1,3})([^*.].*[^*/]|\.[^*]+)\1$/.exec(written)?.[2];
  return (wrapped ?? written.replace(/^\*\*(?=[^*/])|(?<=[^*/])\*\*$/g, '')).replace(/^~~|~~$/g, '');
}

function withoutRoot(name: string, index: TreeIndex): string {
  const root = index.roots.find((folder) => name === folder || name.startsWith(`${folder}/`));
  // The `./` keeps a path that is spelled out from the root from being taken for a bare name.
  return root === undefined ? name : `./${name.slice(root.length + 1)}`;
}
