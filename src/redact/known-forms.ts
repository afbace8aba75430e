import { type Found, foundAt, mask } from './spans.js';

const shortestValue = 4;
const shortestPart = 8;

/** The ways in which known values show up in output: as they are, escaped, encoded, or one line at a time. */
export function formsOf(values: string[]): string[] {
  const whole = values.map((value) => value.trim()).filter((value) => value.length >= shortestValue);
  const lines = whole
    .flatMap((value) => value.split(/[\r\n]+/))
    .map((line) => line.trim())
    .filter((line) => line.length >= shortestPart && !line.startsWith('-----'));
  const forms = [...new Set([...whole, ...lines])].flatMap((value) => [value, ...escaped(value), ...inBase64(value)]);
  return [...new Set(forms)].filter((form) => !mask.includes(form));
}

export function findForms(text: string, forms: string[]): Found[] {
  const spans: Found[] = [];
  for (const form of forms) {
    for (let start = text.indexOf(form); start >= 0; start = text.indexOf(form, start + form.length))
      spans.push(foundAt(start, form));
  }
  return spans;
}

function escaped(value: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const once = inJson(value);
  const inAscii = once.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  // The trip through bytes mends lone surrogates, on which encodeURIComponent throws.
  const inUrl = encodeURIComponent(Buffer.from(value).toString());
  const inForm = new URLSearchParams({ '': value }).toString().slice(1);
  return [once, inJson(once), inAscii, once.replaceAll('/', '\\/'), inUrl, inForm];
}

/** Inside a longer text, such as `user:password`, a value can start at any of three byte offsets. */
function inBase64(value: string): string[] {
  const bytes = Buffer.from(value);
  if (bytes.length < shortestPart) return [];
  return (['base64', 'base64url'] as const).flatMap((encoding) => [
    bytes.toString(encoding),
    ...[0, 1, 2].map((offset) =>
      Buffer.concat([Buffer.alloc(offset), bytes])
        .toString(encoding)
        .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
    ),
  ]);
}
