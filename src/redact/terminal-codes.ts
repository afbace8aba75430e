import { matchesOf, type Span } from './spans.js';

/** The escape character, as it is or as JSON and string literals spell it. */
const esc = String.raw`(?:\x1b|\\{1,8}(?:u001[bB]|x1[bB]|033|e(?=\[)))`;
const terminator = String.raw`(?:[\x07\x9c]|\\{1,8}u0007|\x1b\\|(?<slashes>\\{1,8})u001[bB]\k<slashes>\k<slashes>)`;
const code = new RegExp(
  [
    // Colours and cursor moves; links and titles; character sets and the other short codes.
    String.raw`(?:${esc}\[|\x9b|\\{1,8}u009[bB])[0-?]{0,200}[ -/]{0,4}[@-~]`,
    String.raw`(?:${esc}[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x90-\x9f\\\n]{0,4096}${terminator}`,
    String.raw`${esc}(?:[ #-/]{1,4}[0-~]|[\dA-PR-TZcf-nq-uy=><~])?`,
    // Single characters that take no room on a screen.
    String.raw`[^\P{Cc}\t\n\r]|\p{Cf}|\\{1,8}u00(?:0[0-8bcef]|1[\da-f])`,
  ].join('|'),
  'gu',
);

/** The text as a terminal or the page shows it. */
export function withoutCodes(text: string): string {
  return text.replace(code, '');
}

/** Searches the text as it is shown, and gives the places in the text as it is. */
export function findShown<T extends Span>(text: string, find: (shown: string) => T[]): T[] {
  const spans = find(withoutCodes(text));
  if (spans.length === 0) return spans;
  const codes = matchesOf(text, code);
  const places = new Map<number, number>();
  let [passed, skipped] = [0, 0];
  for (const place of spans.flatMap(({ start, end }) => [start, end - 1]).sort((a, b) => a - b)) {
    for (let next = codes[passed]; next && next.index <= place + skipped; next = codes[++passed]) {
      skipped += next[0].length;
    }
    places.set(place, place + skipped);
  }
  const inText = (place: number): number => places.get(place) ?? 0;
  return spans.map((span) => ({ ...span, start: inText(span.start), end: inText(span.end - 1) + 1 }));
}

/** Searches both ways: a code can split a secret, but it can also hold one, as a link does, or be all that sets it apart. */
export function findDespiteCodes<T extends Span>(text: string, find: (text: string) => T[]): T[] {
  return text.search(code) < 0 ? find(text) : [...find(text), ...findShown(text, find)];
}
