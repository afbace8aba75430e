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

const separator = '\n\n';

/** Joins parts within a size. Short ones stay whole, and long ones share the rest and lose their middle. */
export function shareRoom(parts: string[], maxChars: number): string {
  let room = maxChars - separator.length * (parts.length - 1);
  const shares = new Map<string, number>();
  for (const [index, part] of parts.toSorted((a, b) => a.length - b.length).entries()) {
    const share = Math.min(part.length, Math.floor(room / (parts.length - index)));
    shares.set(part, share);
    room -= share;
  }
  const fitted = (part: string, share = 0): string =>
    share > gap.length || share >= part.length ? clip(part, share) : '';
  return parts.map((part) => fitted(part, shares.get(part))).join(separator);
}
