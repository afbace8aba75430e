/** A stretch of text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** A span with its text. */
export interface Found extends Span {
  value: string;
}

export function foundAt(start: number, value: string): Found {
  return { start, end: start + value.length, value };
}

export const mask = '[REDACTED]';

/** Replaces the spans with the mask. Spans that overlap or touch share one. */
export function hide(text: string, spans: Span[]): string {
  let result = '';
  let done = -1;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start > done) result += text.slice(Math.max(done, 0), start) + mask;
    done = Math.max(done, end);
  }
  return result + text.slice(Math.max(done, 0));
}

/** As `hide`, with a mask for each line of a span, so that the text keeps its lines. */
export function hideByLine(text: string, spans: Span[]): string {
  const lines = spans.flatMap(({ start, end }) =>
    matchesOf(text.slice(start, end), /[^\r\n]+/g).map((line) => foundAt(start + line.index, line[0])),
  );
  return hide(text, lines);
}

/** Where a global pattern next matches, or the end of the text. */
export function nextMatch(text: string, pattern: RegExp, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** `matchAll` without its copy of the pattern, which costs more than searching a short line. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
