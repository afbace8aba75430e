import { pairedValue, secretItems } from './lists.js';
import { type Secrecy, secrecyOf, suggestsSecret, takesPhrase } from './names.js';
import { type Found, mask, nextMatch } from './spans.js';
import { isCommonplace, isOption, isPath, isReference, looksChosen, looksRandom } from './values.js';
import { gutter } from './values-below.js';

/** A literal value given to a secret name. The span is the value's. */
export interface Assignment extends Found {
  name: string;
  secrecy: Secrecy;
  quoted: boolean;
}

// The search starts from a keyword and looks back for the rest of the name, which keeps ordinary text fast.
const keyword = String.raw`(?:secret|token|pass|pw|key|auth|credential)[\w-]{0,40}(?![\w-])`;
const wholeName = String.raw`(?<=(?<name>[\w-]{1,80}))`;
const nameEnd = String.raw`(?<nameQuote>\\{0,7}["']\]?)?`;
/** `"name": "DB_PASSWORD", "value":` gives the value to that name. */
const afterLabel = String.raw`(?<=(?:name|key)\\{0,7}["']? ?[:=] ?\\{0,7}["']?[\w.-]{1,80}\\{0,7}["']?)`;
const valueLabel = String.raw`(?:(?=[, \\])${afterLabel},?(?: |\\{1,7}n){0,40}\\{0,7}["']?(?:parameter)?value\\{0,7}["']?)?`;
const type = String.raw`(?:: ?&?[\w.[\]]{1,30} (?==)| string (?==))?`;
const operator = String.raw`[ \t]{0,40}(?::=|=>|=(?![=~])|:(?!:)|[：＝])[ \t\u3000]{0,40}`;
/** Where a space alone gives a name its value: a flag, a command that sets it, a Dockerfile, a `.netrc`. */
const setter = String.raw`(?:config(?:ure)? set|\bset(?:x|env| -[gux]{1,3})|(?:^|\n)ENV|machine \S{1,100}\s{1,9}login \S{1,100})\s{1,9}`;
const afterSpace = String.raw`(?= [^-])(?<=--[\w-]{1,40}|${setter}[\w./:@-]{1,120}) `;
/** `("X-Api-Key", "…")`, in a call or a list of headers. */
const inPair = String.raw`(?<pair>\\{0,7}["'], ?)(?=b?\\{0,7}["'])`;
const opening = String.raw`(?:[br]?(?<quote>\\{0,7}["'\x60]))?`;
const assignment = new RegExp(
  `${keyword}${wholeName}(?:${nameEnd}${valueLabel}${type}(?<operator>${operator})|${afterSpace}|${inPair})${opening}`,
  'gi',
);

const endOfWord = /[\s"'`]|\\{1,7}[nrt"']|[&;,](?=[\w-]{1,40}=)|[,;)}\]]{1,8}:?(?=[\s"']|$)/g;
const endOfPhrase = /[\r\n]|\\{1,7}[nr"]| #/g;
const startOfLine = new RegExp(String.raw`(?:^|\n|\\n)${gutter}[ \t+-]*(?:export )?$`);
const wordsToNumber = /^(?:[a-z]+ ){1,5}[a-z]*\d\w*/i;
const program =
  'npm|npx|pnpm|yarn|bun|node|deno|python3?|pytest|uv|poetry|go|cargo|make|just|mvn|gradle|dotnet|php|ruby|bundle|rails|rake|docker|psql|mysql|sudo|env|bash|sh|git';
/** The rest of a line in an env file, as against a variable that is set for one command. */
const plainWords = new RegExp(
  String.raw`^[a-z]+ (?!(?:${program})\b)[a-z\d]+(?: [a-z\d]+)*(?:$|[\r\n]|\\+[rn]| #)`,
  'i',
);
const afterString = /^(?:[\s),;\]]|\+\s|\+[\w.]+[+);]|\.\w+\(|$)/;
/** How much text around a name is read to judge it. Bounded, so that a line full of names takes linear time. */
const reach = 120;

/** Secret-named values in env, JSON, YAML, INI, query, flag and source form, at any depth of escaping. */
export function findAssignments(text: string): Assignment[] {
  const found: Assignment[] = [];
  assignment.lastIndex = 0;
  for (let match = assignment.exec(text); match; match = assignment.exec(text)) {
    const { name: written = '', nameQuote, quote, pair } = match.groups ?? {};
    const operator = match.groups?.operator?.normalize('NFKC') ?? ' ';
    const nameStart = text.lastIndexOf(written, match.index);
    const escaped = text[nameStart - 1] === '\\' ? 1 : 0;
    const name = written.slice(escaped);
    const secrecy = secrecyOf(name);
    const start = assignment.lastIndex;
    if (secrecy === 'none' || text.startsWith(mask, start)) continue;
    if (pair || (!quote && text[start] === '[')) {
      const items = pair ? pairedValue(text, start, name, secrecy) : secretItems(text, start + 1, name, secrecy);
      for (const item of items) found.push({ name, secrecy, quoted: true, ...item });
      continue;
    }

    const before = text.slice(Math.max(0, nameStart - reach), nameStart + escaped);
    const after = text.slice(start, start + reach);
    const site = { name, secrecy, operator, isNameQuoted: Boolean(nameQuote), before, after };
    const end = quote ? endOfQuoted(text, start, quote, site) : endOfBare(text, start, site);
    if (end === start) continue;
    assignment.lastIndex = end;
    const value = text.slice(start, end);
    if (isReference(value) || (secrecy !== 'password' && isOption(value))) continue;
    if (secrecy === 'maybe' && !suggestsSecret(name, value)) continue;
    found.push({ name, secrecy, quoted: Boolean(quote), start, end, value });
  }
  return found;
}

/** A name and its operator, with the text before the name and after the operator. */
interface Site {
  name: string;
  secrecy: Secrecy;
  operator: string;
  isNameQuoted: boolean;
  before: string;
  after: string;
}

function endOfQuoted(text: string, start: number, quote: string, site: Site): number {
  const { before, after, secrecy, isNameQuoted } = site;
  const mark = quote.slice(-1);
  // In `input("Password: ")` the quote closes a string, and in `a ? "token" : "b"` nothing is assigned.
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const isInString = !isNameQuoted && line.split(mark).length % 2 === 0;
  if ((isInString && afterString.test(after)) || /\? ["']$/.test(before)) return start;
  // Prose under a doubtful name may hold assignments of its own.
  if (secrecy === 'maybe' && /^[^"'`]*\s/.test(after)) return start;

  // Each level of escaping doubles the backslashes, so their number tells a closing quote from an inner one.
  const depth = quote.length - 1;
  let backslashes = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '\n' || character === '\r') return index;
    if (character === mark && backslashes % (2 * depth + 2) === depth) return index - depth;
    backslashes = character === '\\' ? backslashes + 1 : 0;
  }
  return text.length;
}

function endOfBare(text: string, start: number, site: Site): number {
  const { name, secrecy, operator, before, after } = site;
  const word = after.slice(0, nextMatch(after, endOfWord, 0));
  const startsLine = startOfLine.test(before.slice(-60));
  if (secrecy === 'maybe' && !suggestsSecret(name, word)) return start;
  // In the middle of a line, several words count as a passphrase only if the last one has a digit.
  const phrase = !startsLine && secrecy === 'password' && operator.startsWith(':') && wordsToNumber.exec(after)?.[0];
  if (phrase && looksChosen(phrase, 6)) return start + phrase.length;
  if (isCode({ ...site, startsLine, word, rest: after.slice(word.length) })) return start;
  const isWords = operator === '=' && plainWords.test(after) && !looksRandom(word, 12);
  const isPhrase = startsLine && takesPhrase(name) && (operator.startsWith(':') || isWords);
  return nextMatch(text, isPhrase ? endOfPhrase : endOfWord, start);
}

/** The unquoted `word` in `name: word` or `name = word`, and what surrounds it. */
interface BareWord extends Site {
  startsLine: boolean;
  word: string;
  rest: string;
}

const codeWord = /^(?:true|false|yes|no|on|off|null|nil|none|undefined|await|new|async|function|lambda|typeof|not)$/i;
const builtInType = /^(?:string|str|bytes|number|int|bool|boolean|any|unknown|object|text|[uif]\d+|u?int\d+\w*)[?!]?$/i;
const typeName = /^(?:[A-Z][a-z]+)*(?:Token|Str|String|Key|Secret|Type|Password|Credentials?|Buffer|Kind)[?!]?$/;
const punctuation = /^(?:[{[(]|\/[/*^[(\\]|[^\p{L}\p{N}]*$|[|>][+-]$)/u;
const base64 = /^[A-Za-z\d+/=]{32,120}$/;
const call = /^[&*!]{0,2}[A-Za-z_$][\w$.:?!]*[([<{]/;
const member = /^[&*!]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]?\.#?|::|->)[A-Za-z_$][\w$]*)+!?$/;
const identifier = /^[&*!@]{0,2}[A-Za-z_$][A-Za-z_$]*$/;

/** Tells `token = getToken()` and `password: string` from `TOKEN=abc` and `password: swordfish`. */
function isCode(bare: BareWord): boolean {
  const { name, secrecy, operator, word, rest } = bare;
  if (base64.test(word) && /\d/.test(word) && looksRandom(word)) return false;
  if (punctuation.test(word) || codeWord.test(word) || isReference(word)) return true;
  if (/^-?[\d._]+$/.test(word)) return word.length < (secrecy === 'password' ? 4 : 8);
  if (secrecy !== 'password' && isPath(word)) return true;
  const isVariable = operator === '=' && name === name.toUpperCase();
  if (isVariable && !/^(?:process|os|settings|self)\./.test(word)) return false;
  if (builtInType.test(word) || typeName.test(word)) return true;

  const callee = call.exec(word)?.[0];
  if (callee) return !looksRandom(callee);
  if (member.test(word)) return !word.split('.').some((part) => looksRandom(part));
  if (identifier.test(word)) return !looksRandom(word, 20) && !isSetting(bare);
  // A numbered variable, such as `token2`.
  const isName = word.length < 4 || isCommonplace(word) || (secrecy === 'maybe' && !looksRandom(word, 20));
  return /^\w+$/.test(word) && operator !== '=' && /^[,;)]/.test(rest) && isName;
}

/** A plain word is a value only where the line reads like a setting and not like a statement or a sentence. */
function isSetting({ name, secrecy, operator, startsLine, word, rest }: BareWord): boolean {
  if (/^[,)]/.test(rest) || word === name) return false;
  if (operator === '=' || /^x-|^api-key$/i.test(name)) return true;
  if (!startsLine || rest.startsWith(';')) return false;
  const endsLine = /^(?:\s*$|[\r\n]|\\+[rn]| +#)/.test(rest);
  if (operator.trim() === ':') return endsLine || (takesPhrase(name) && /^ +[\p{L}\d]/u.test(rest));
  return endsLine && secrecy === 'password' && /^[a-z]+$/.test(word) && secrecyOf(word) === 'none';
}
