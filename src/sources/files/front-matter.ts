import { refuse } from '../../config/bad-input.js';
import { nearest } from '../../config/suggest.js';
import type { Problem } from '../../error/swarm-error.js';
import type { Line } from './body.js';
import { readLabel } from './label.js';

interface TaskParts {
  yaml: string;
  /** The line of the file on which `yaml` starts. */
  yamlLine: number;
  text: string;
  textLine: number;
}

// Editors with smart punctuation turn "---" into a long dash.
const RULE = /^\s*(?:-{3,}|[—–][—–-]*|[－ー]{3,})\s*$/;
const KEY = /^\s*["']?([\p{L}_][\p{L}\p{N}_-]*)["']?\s*[:：](?!\/\/)/u;

/** Tells front matter from a file that merely opens with a horizontal rule. */
export function splitFrontMatter(source: string, file: string, knownKeys: string[]): TaskParts {
  const lines = source.split('\n');
  const open = lines.findIndex((line) => line.trim() !== '');
  const opener = lines[open] ?? '';
  if (opener.trim() === '+++')
    refuse(file, 'TOML front matter is not supported', 'Write it as YAML between "---" lines', open + 1);
  // A rule that is indented further is part of a value.
  const closes = (line: string): boolean =>
    (RULE.test(line) || /^\.{3}\s*$/.test(line)) && line.search(/\S/) <= opener.search(/\S/) + 1;
  const close = lines.findIndex((line, index) => index > open && closes(line));
  const block = lines.slice(open + 1, close === -1 ? undefined : close);
  const hasFront = RULE.test(opener) && holdsSettings(block, close !== -1, knownKeys);
  const hint = 'Add a "---" line after the last setting, or remove this line if it is only a rule';
  if (hasFront && close === -1) refuse(file, 'the front matter is never closed', hint, open + 1);
  const below = hasFront ? close + 1 : 0;
  const firstText = lines.findIndex((line, index) => index >= below && line.trim() !== '');
  const start = Math.max(below, firstText);
  const text = lines.slice(start).join('\n').trimEnd();
  return { yaml: hasFront ? block.join('\n') : '', yamlLine: hasFront ? open + 2 : 1, text, textLine: start + 1 };
}

/** Settings below a title, or without their opening line, would otherwise pass for text and have no effect. */
export function findStrayFrontMatter(lines: Line[], knownKeys: string[]): Problem[] {
  let start: number | undefined;
  for (const [index, { text, kind, number }] of lines.entries()) {
    const opens = index === 0 || RULE.test(lines[index - 1]?.text ?? '');
    if (kind === 'text' && opens && knownKeys.includes(KEY.exec(text)?.[1] ?? '')) start = number;
    else if (start !== undefined && RULE.test(text)) {
      const hint = 'Put them at the very top, between two "---" lines, or in a code fence if they are an example';
      return [{ line: start, message: 'these settings are not front matter', hint }];
    } else if (!KEY.test(text) && !/^(?:\s|- |#)/.test(text)) start = undefined;
  }
  return [];
}

function holdsSettings(block: string[], closed: boolean, knownKeys: string[]): boolean {
  const content = block.filter((line) => line.trim() !== '');
  const [first] = content.filter((line) => !line.trim().startsWith('#'));
  if (first === undefined) {
    const commentedOut = (line: string): boolean => knownKeys.includes(/^\s*#\s*(\w+)[:：,]/.exec(line)?.[1] ?? '');
    return closed && (content.length === 0 || content.some(commentedOut));
  }
  const keys = content.flatMap((line) => KEY.exec(line)?.[1] ?? []);
  // "Verify" is a label too, so it alone does not make front matter.
  const settings = keys.filter((key) => knownKeys.includes(key.toLowerCase()) && key.toLowerCase() !== 'verify');
  const isLabelled = content.some((line) => ![undefined, 'verify'].includes(readLabel(line)?.kind));
  const firstKey = KEY.exec(first)?.[1];
  if (firstKey === undefined) {
    const lacksColon = knownKeys.includes(/^\s*(\w+)/.exec(first)?.[1] ?? '');
    return closed && (lacksColon || settings.some((key) => key === key.toLowerCase()));
  }
  // Labels below an unclosed `verify:` are the task's text, not a sign that the first line is a rule.
  if (isLabelled && settings.length === 0) return !closed && firstKey === 'verify';
  return closed || nearest(firstKey, knownKeys) !== undefined;
}
