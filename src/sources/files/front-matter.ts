import { nearest } from '../../config/suggest.js';
import { type Problem, SwarmError } from '../../error/swarm-error.js';
import type { Line } from './body.js';
import { readLabel } from './label.js';

export interface TaskParts {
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
  if (opener.trim() === '+++') {
    const hint = 'Write it as YAML between "---" lines, as in verify: npm test';
    throw new SwarmError('input', { file, line: open + 1, message: 'TOML front matter is not supported', hint });
  }
  if (!RULE.test(opener)) return parts(lines, [], 0, 0);
  // A rule that is indented further is part of a value.
  const closes = (line: string): boolean =>
    (RULE.test(line) || /^\.{3}\s*$/.test(line)) && line.search(/\S/) <= opener.search(/\S/) + 1;
  const close = lines.findIndex((line, index) => index > open && closes(line));
  const block = lines.slice(open + 1, close === -1 ? undefined : close);
  if (!holdsSettings(block, close !== -1, knownKeys)) return parts(lines, [], 0, 0);
  if (close !== -1) return parts(lines, block, open + 1, close + 1);
  const hint = 'Add a "---" line after the last setting, or remove this line if it is only a rule';
  throw new SwarmError('input', { file, line: open + 1, message: 'the front matter is never closed', hint });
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
  if (isLabelled && settings.length === 0) {
    // Labels below an unclosed `verify:` are the task's text, not a sign that the first line is a rule.
    return !closed && firstKey === 'verify';
  }
  return closed || nearest(firstKey, knownKeys) !== undefined;
}

function parts(lines: string[], block: string[], blockStart: number, textStart: number): TaskParts {
  const rest = lines.slice(textStart);
  const blanks = Math.max(
    0,
    rest.findIndex((line) => line.trim() !== ''),
  );
  const text = rest.slice(blanks).join('\n').trimEnd();
  return { yaml: block.join('\n'), yamlLine: blockStart + 1, text, textLine: textStart + blanks + 1 };
}
