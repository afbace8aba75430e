import type { Redact } from '../redact/redact.js';
import { plain } from '../report/markdown.js';

const gap = ' […] ';

/** Cuts out the middle: a request is at the start of a text, and its verdict at the end. */
export function clip(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const kept = Math.max(0, longest - gap.length);
  const head = text.slice(0, Math.ceil(kept / 2)).replace(/[\uD800-\uDBFF]$/, '');
  const tail = text.slice(text.length - Math.floor(kept / 2)).replace(/^[\uDC00-\uDFFF]/, '');
  return head + gap + tail;
}

/**
 * Somebody else's text, made safe to keep. The order matters: a colour code inside a secret would hide it from
 * the patterns, and so would a cut.
 */
export function excerpt(text: string, longest: number, redact: Redact): string {
  // A slice of a string keeps all of that string in memory. A copy does not.
  return Buffer.from(clip(redact(plain(text)).replace(/^\n+/, '').trimEnd(), longest)).toString();
}

/** Joins parts within a size. Short ones stay whole, and long ones share the rest and lose their middle. */
export function shareRoom(parts: string[], maxChars: number): string {
  const joined = (longest: number): string =>
    parts.map((part) => (longest > gap.length || part.length <= longest ? clip(part, longest) : '')).join('\n\n');
  return joined(largest(0, maxChars, (longest) => joined(longest).length <= maxChars));
}

/** The largest number in the range that passes, by bisection, or else the lowest. */
export function largest(lowest: number, highest: number, passes: (value: number) => boolean): number {
  if (passes(highest)) return highest;
  let [low, high] = [lowest, highest];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}
