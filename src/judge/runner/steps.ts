import { withoutQuoted } from '../../shell/script.js';

/** One simple command of a script. */
export interface Step {
  words: string[];
  /** Its failure does not fail the script. */
  tolerated: boolean;
}

const keyword = /^(?:[({!@]|if|then|else|elif|do|while|time|exec|env|cross-env|npx|bunx|\w+=.*)$/s;
const preparing = /^(?:cd|export|set|source|\.|echo|printf|true|:|fi|done|exit|mkdir|rm|[)}])$/;
const harmless = /^(?:true|:|echo|printf|exit 0)(?: |$)/;

/** The steps that a shell script runs. With `stops`, a failure on any line ends it, as under `set -e`. */
export function stepsOf(script: string, stops: boolean): Step[] {
  const text = script.replace(/\r/g, '').replaceAll('\\\n', ' ');
  const masked = withoutQuoted(text.replace(/^\s*#.*/gm, blank))
    .replace(/(?<=\s)#.*/g, blank)
    .replace(/[<>]&|&>/g, '__');
  const commands = [...masked.matchAll(/([^;&|\n]+)(&&|\|\||[;&|\n]|$)/g)]
    .map(({ 1: body = '', 2: then = '', index }) => ({ words: wordsOf(text.slice(index), body), then }))
    .filter(({ words }) => words.length > 0);
  const leaves = commands.findIndex(
    ({ words }, at) =>
      words.join(' ') === 'exit 0' && !/\b(?:if|case)\b|\(\) *\{/.test(masked) && commands[at - 1]?.then !== '||',
  );
  const reached = leaves === -1 ? commands : commands.slice(0, leaves + 1);
  const keepsStatus = /\$\?|PIPESTATUS/.test(text);
  const lastCommand = reached.findLastIndex(({ words }) => !/^(?:fi|[)}])$/.test(words.join(' ')));
  let strict = stops || /^#!.* -\w*e/.test(text);
  return reached.map(({ words, then }, at): Step => {
    if (words[0] === 'set')
      strict = /^set (?:.* )?-(?:\w*e|o errexit)/.test(words.join(' ')) || (strict && !words.includes('+e'));
    let end = at;
    while (reached[end]?.then === '&&' && end < reached.length - 1) end++;
    const [last, next] = [reached[end], reached[end + 1]];
    const forgiven = last?.then === '||' && harmless.test(next?.words.join(' ') ?? '') && next?.then !== '&&';
    const overtaken = end < lastCommand && /^[;\n]$/.test(last?.then ?? '') && !strict;
    const piped = then === '&' || (then === '|' && !text.includes('pipefail'));
    const bypassed = reached[at - 1]?.then === '||' && harmless.test(reached[at - 1]?.words.join(' ') ?? '');
    const own = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !keyword.test(word)),
      ),
    );
    return {
      words: own,
      tolerated: forgiven || bypassed || ((overtaken || piped) && !keepsStatus && words[0] !== 'if'),
    };
  });
}

/** Whether a step does more than prepare for another, or print. */
export function doesWork({ words, tolerated }: Step): boolean {
  return !tolerated && !preparing.test(words[0] ?? '');
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** The masked text shows where the words are, and the real text what they say. */
function wordsOf(text: string, masked: string): string[] {
  return [...masked.matchAll(/\S+/g)].map(({ 0: word, index }) =>
    text.slice(index, index + word.length).replace(/["']/g, ''),
  );
}
