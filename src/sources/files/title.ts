import { stripVTControlCharacters } from 'node:util';
import type { Line } from './body.js';
import { BULLET, readLabel } from './label.js';

const MAX_LENGTH = 80;

/** The first heading, else what the `Do:` label says, else the first line. */
export function titleOf(body: Line[]): string {
  const lines = body.filter(({ kind, text }) => kind === 'text' && /[\p{L}\p{N}]/u.test(text));
  const heading = lines.find((line) => line.heading && readLabel(line.text) === undefined)?.heading;
  if (heading !== undefined) return plain(heading);
  const index = lines.findIndex(({ text }) => readLabel(text)?.kind === 'do');
  const next = index === -1 || readLabel(lines[index + 1]?.text ?? '') ? undefined : lines[index + 1]?.text;
  return plain(readLabel(lines[index]?.text ?? '')?.value || next || lines[0]?.text || '');
}

/** Safe for a terminal, a commit subject and a status file. */
export function oneLine(title: string): string {
  const line = stripVTControlCharacters(title)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const letters = [...new Intl.Segmenter().segment(line.slice(0, MAX_LENGTH * 20))].map(({ segment }) => segment);
  if (letters.length <= MAX_LENGTH) return letters.join('');
  return `${letters
    .slice(0, MAX_LENGTH - 1)
    .join('')
    .trimEnd()}…`;
}

function plain(line: string): string {
  return line
    .replace(BULLET, '')
    .trim()
    .replace(/^\*\*([^*]+)\*\*$/, '$1');
}
