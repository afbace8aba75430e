/** What is known of GitHub's contexts, by names in lower case such as `matrix.os`. */
export type Values = Record<string, string>;

/** The text with each `${{ … }}` replaced by its value. `undefined` if one is not known. */
export function fillIn(text: string, values: Values): string | undefined {
  const parts = text.split(/\$\{\{(.*?)\}\}/s).map((part, at) => (at % 2 === 0 ? part : valueFor(part, values)));
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** Whether an `if` holds while all goes well. `undefined` if that is not known, as for anything in brackets. */
export function holds(condition: string | undefined, values: Values): boolean | undefined {
  if (condition === undefined) return true;
  const expression = condition.replace(/^\s*\$\{\{(.*)\}\}\s*$/s, '$1');
  if (/(?<!\w)\(/.test(expression)) return undefined;
  const alternatives = expression.split('||').map((alternative) => {
    const terms = alternative.split('&&').map((term) => termHolds(term.trim(), values));
    return terms.includes(false) ? false : terms.includes(undefined) ? undefined : true;
  });
  return alternatives.includes(true) ? true : alternatives.includes(undefined) ? undefined : false;
}

function termHolds(term: string, values: Values): boolean | undefined {
  if (/^(?:success|always)\(\)$/.test(term)) return true;
  if (/^(?:failure|cancelled)\(\)$/.test(term)) return false;
  // A new worktree is like a run that found no cache.
  if (/^steps\.[\w-]+\.outputs\.cache-hit *!= *'true'$/.test(term)) return true;
  if (term.startsWith('!')) {
    const inner = termHolds(term.slice(1).trim(), values);
    return inner === undefined ? undefined : !inner;
  }
  const [left = '', operator, right = ''] = term.split(/([=!]=)/);
  const [a, b] = [left, right].map((side) => valueFor(side, values)?.toLowerCase());
  if (a === undefined) return undefined;
  if (operator === undefined) return !['', 'false', '0'].includes(a);
  return b === undefined ? undefined : (a === b) === (operator === '==');
}

function valueFor(written: string, values: Values): string | undefined {
  const term = written.trim();
  const literal = /^'([^']*)'$|^(true|false|[\d.]+)$/.exec(term);
  if (literal) return literal[1] ?? literal[2];
  return Object.hasOwn(values, term.toLowerCase()) ? values[term.toLowerCase()] : undefined;
}
