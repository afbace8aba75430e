import { type Secrecy, suggestsSecret } from './names.js';
import { type Found, foundAt } from './spans.js';
import { isPath, isReference, looksChosen, looksRandom } from './values.js';

const quoted = String.raw`\\{0,7}(["'])(?<quoted>(?:(?!\1)[^\\\n]){0,4096})\\{0,7}\1`;
const bare = String.raw`(?<bare>[\w+/=!@#%^*~-]{1,4096})`;
const item = new RegExp(String.raw` {0,40}(?:${quoted}|${bare}) {0,40}(?:,|(?=[\]#\r\n]|$))`, 'dy');
const secondOfPair = /[^\s"'\\]{1,4096}(?=\\{0,7}["'])/y;

/** The secrets among the items that start at `from`. `password: ['required']` and `tokens = ['if']` are code. */
export function secretItems(text: string, from: number, name: string, secrecy: Secrecy): Found[] {
  const spans: Found[] = [];
  item.lastIndex = from;
  for (let match = item.exec(text); match; match = item.exec(text)) {
    const { quoted, bare } = match.indices?.groups ?? {};
    const [start, end] = quoted ?? bare ?? [0, 0];
    const value = text.slice(start, end);
    const isSecret =
      secrecy === 'maybe' ? suggestsSecret(name, value) : looksChosen(value, 6) || (quoted && /s$/i.test(name));
    if (isSecret && value !== '' && !isReference(value) && !isPath(value)) spans.push(foundAt(start, value));
  }
  return spans;
}

/** The secret at `from`, in the string that follows a quoted name. Mostly that is another name, so the value decides. */
export function pairedValue(text: string, from: number, name: string, secrecy: Secrecy): Found[] {
  secondOfPair.lastIndex = from;
  const value = secondOfPair.exec(text)?.[0];
  if (value === undefined || isReference(value) || isPath(value) || value.includes('://')) return [];
  const isSecret = secrecy === 'maybe' ? suggestsSecret(name, value) : looksRandom(value) || looksChosen(value, 7);
  return isSecret ? [foundAt(from, value)] : [];
}
