const comment = /\/\/[^\n]*|\/\*.*?(?:\*\/|$)/;
const literals = ['"', "'", '`'].map((mark) => String.raw`${mark}[^${mark}\\]*(?:\\.[^${mark}\\]*)*${mark}?`);
const token = new RegExp([comment.source, ...literals, String.raw`[\w$]+|\S`].join('|'), 'gs');
const escapeSequence = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(.))/gis;
const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };

export interface ScriptLiterals {
  /** Every string in the script. */
  strings: string[];
  /** The values of the properties with this name, in order. Undefined stands for one that is computed. */
  valuesOf(...names: string[]): (string | undefined)[];
}

/** In code mode the model calls its tools from JavaScript. This reads what is written out there, and runs nothing. */
export function readScript(script: string): ScriptLiterals {
  const tokens = (script.match(token) ?? []).filter((text) => !/^\/[/*]/.test(text));
  const valueAfter = (key: number): string | undefined => {
    const [colon, value = '', next = ''] = tokens.slice(key + 1, key + 4);
    const computed = !isString(value) || (value[0] === '`' && /(?<!\\)\$\{/.test(value));
    return colon === ':' && !computed && /^[,}]$/.test(next) ? decode(value) : undefined;
  };
  const isKey = (at: number): boolean => /^[{,]$/.test(tokens[at - 1] ?? '') && /^[:,}]$/.test(tokens[at + 1] ?? '');
  const words = tokens.map((text) => (isString(text) ? decode(text) : text));
  return {
    strings: words.filter((_, at) => isString(tokens[at] ?? '')),
    valuesOf: (...names) => words.flatMap((word, at) => (names.includes(word) && isKey(at) ? [valueAfter(at)] : [])),
  };
}

function isString(text: string): boolean {
  return /^["'`]/.test(text);
}

function decode(literal: string): string {
  return literal.slice(1, -1).replace(escapeSequence, (_, point, unit, byte, letter: string) => {
    const hex: string | undefined = point ?? unit ?? byte;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (escapes[letter] ?? letter);
  });
}
