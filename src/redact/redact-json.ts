import type { Redact } from './redact.js';
import { mask } from './spans.js';

/** JSON inside a string inside JSON: deeper than this, it is redacted as plain text. */
const deepest = 4;
const telling = /secret|token|pass|pw|key|auth|credential|cookie/i;
const nameLabel = /^"(?:parameter)?(?:name|key)"$/i;
const valueLabel = /^"(?:parameter)?value"$/i;

const inObject = (name: string, value: string): string => `{${name}:${value}}`;
/** Headers are also logged as lists, in which each name stands before its value. */
const inList = (name: string, value: string): string => `[${name},${value}]`;

export function isJson(text: string): boolean {
  const trimmed = text.trim();
  if (!['{}', '[]', '""'].includes(trimmed.charAt(0) + trimmed.slice(-1))) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Redacts valid JSON one scalar at a time, so that it stays valid and every other byte stays as it was. */
export function redactJson(json: string, redact: Redact, depth = 0): string {
  const scalar = /"|-?\d[\d.eE+-]*/g;
  let result = '';
  let done = 0;
  let previous = '';
  let isAfterItem = false;
  let subject: string | undefined;
  let list: string | undefined;
  for (let match = scalar.exec(json); match; match = scalar.exec(json)) {
    const end = match[0] === '"' ? endOfString(json, match.index) : scalar.lastIndex;
    const gap = json.slice(done, match.index);
    const literal = json.slice(match.index, end);
    const joint = gap.replace(/\s/g, '');
    if (joint !== ',') list = joint === ':[' ? previous : undefined;
    if (/[{}]/.test(joint)) subject = undefined;
    if (joint === ':' && nameLabel.test(previous)) subject = literal;
    const name = subject && valueLabel.test(previous) ? subject : previous;
    const isNamed = list
      ? hidesMore(inObject, list, `[${literal}]`, redact)
      : joint === ':' && hidesMore(inObject, name, literal, redact);
    const isPaired =
      joint === ',' && isAfterItem && previous.length <= 80 && hidesMore(inList, previous, literal, redact);
    result += gap + (isNamed || isPaired ? `"${mask}"` : redactScalar(literal, redact, depth));
    previous = literal;
    // What follows an object's value is the next key, which must stay.
    isAfterItem = joint !== ':';
    done = end;
    scalar.lastIndex = end;
  }
  return result + json.slice(done);
}

/** Whether more is hidden of a name and a value that stand together in `form` than of each alone. */
function hidesMore(form: typeof inObject, name: string, value: string, redact: Redact): boolean {
  return telling.test(name) && redact(form(name, value)) !== form(redact(name), redact(value));
}

function redactScalar(literal: string, redact: Redact, depth: number): string {
  const text: string = literal.startsWith('"') ? JSON.parse(literal) : literal;
  const redacted = depth < deepest && isJson(text) ? redactJson(text, redact, depth + 1) : redact(text);
  return redacted === text ? literal : JSON.stringify(redacted);
}

function endOfString(json: string, start: number): number {
  let index = start + 1;
  while (json[index] !== '"') index += json[index] === '\\' ? 2 : 1;
  return index + 1;
}
