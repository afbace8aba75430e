import { type Found, foundAt, matchesOf, nextMatch } from './spans.js';

const label = '[A-Z\\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}';
const begin = new RegExp(`-{4,5} ?BEGIN ${label}`, 'g');
const end = new RegExp(`-{4,5} ?END ${label}`);
const lineBreak = /\n|\\n/g;
const longestKey = 20_000;

/** One full line of a key's body, whatever a diff, a logger or a string literal put around it. */
export const keyMaterial = /[A-Za-z\d+/]{40}[A-Za-z\d+/=]*/g;
const header = /^\W{0,40}(?:Proc-Type|DEK-Info|Version|Comment):/;
const lastLine = /^[\W\d]{0,40}[\w+/=-]*(?:\\r)?\W{0,8}$|[|:\]] (?:[A-Za-z\d+/=]{4})+\r?$/;

/** PEM private keys, armour included. One without an END line lasts while its lines could be part of a key. */
export function findPrivateKeys(text: string): Found[] {
  const begins = matchesOf(text, begin);
  return begins.flatMap((match, index) => {
    const bodyStart = match.index + match[0].length;
    const rest = text.slice(bodyStart, begins[index + 1]?.index);
    const closing = end.exec(rest.slice(0, longestKey));
    const length = closing ? closing.index + closing[0].length : bodyLength(rest);
    // Code that only names the armour lines holds no key.
    const isMention = /^\\?["'`/][),;\]]/.test(rest) && !hasKeyMaterial(rest.slice(0, length));
    return length === 0 || isMention ? [] : foundAt(match.index, match[0] + rest.slice(0, length));
  });
}

/** Whether a key is open at the end of the text; undefined if the text has no armour line. */
export function leavesKeyOpen(text: string): boolean | undefined {
  if (!text.includes('PRIVATE KEY')) return undefined;
  const last = matchesOf(text, begin).at(-1);
  if (end.test(text.slice(last?.index))) return false;
  return last && true;
}

export function couldBeKeyLine(line: string): boolean {
  return hasKeyMaterial(line) || header.test(line) || (line.length < 200 && lastLine.test(line));
}

function hasKeyMaterial(text: string): boolean {
  return text.search(keyMaterial) >= 0;
}

function bodyLength(rest: string): number {
  let length = 0;
  for (let start = 0; start < rest.length; ) {
    const stop = nextMatch(rest, lineBreak, start);
    const line = rest.slice(start, stop);
    if (!couldBeKeyLine(line)) break;
    if (/\w/.test(line)) length = start + line.trimEnd().length;
    start = stop + (rest[stop] === '\n' ? 1 : 2);
  }
  return length;
}
