import { stripVTControlCharacters } from 'node:util';
import { bidiControls } from './bidi.js';

/** Text with nothing in it that a terminal would obey, or that would reorder what is read. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replace(bidiControls, '')
    .replace(/[^\P{Cc}\n\t]/gu, '');
}

export function oneLine(text: string, longest = 500): string {
  const line = plain(text).replace(/\s+/g, ' ').trim();
  return line.length > longest ? `${line.slice(0, longest - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : line;
}

/** A code block that its content cannot close. */
export function fence(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = '`'.repeat(longestRun + 1);
  return `${marks}\n${plain(text)}\n${marks}`;
}

/** Escapes would not do: GitHub finds links and mentions in escaped text too, but not in code. */
export function inlineCode(text: string, longest?: number): string {
  const line = oneLine(text, longest) || '?';
  const marks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const gap = marks.length > 1 ? ' ' : '';
  return `${marks}${gap}${line}${gap}${marks}`;
}

/** For a line of a local file that quotes an agent, and that scripts grep: it opens no tag, link or image. */
export function withoutMarkup(line: string): string {
  return line.replace(/<(?=[a-z!/?])/gi, '&lt;').replaceAll('](', ']&#40;');
}

/** Somebody else's words. No line of them starts at the margin, where it could pass for one of swarm's. */
export function quote(text: string): string {
  const inert = plain(text)
    .trim()
    .replace(/<(?=!--|\/?(?:blockquote|h\d|script|style|textarea|details|div)\b)/gi, '&lt;');
  return inert.replace(/^/gm, '> ').replace(/ $/gm, '');
}

/** A command's output, as code, and off the margin for the same reason. */
export function output(text: string): string {
  return plain(text).replace(/^(?=.)/gm, '    ');
}
