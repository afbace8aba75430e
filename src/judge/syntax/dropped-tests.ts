import type { FileVersions } from '../../git/files.js';
import type { Edit } from '../flags/edit.js';
import { countsOf } from '../multiset.js';
import { spell } from './calls.js';
import { languageOf } from './language.js';
import { parse } from './parse.js';
import type { TestCase } from './test-cases.js';

const runnerCall = /^(?:s?t|tb)\./;

/**
 * Makes a function that says whether the rest of a change accounts for what a test lost. It does if a test that gained
 * something calls the same code, or if the source lost a name that the test used, as when an option is removed.
 */
export async function dropReader(
  grown: TestCase[],
  source: FileVersions[],
): Promise<(old: TestCase, lost: string[]) => Edit['dropped']> {
  const calledNow = new Set(grown.flatMap(({ calls }) => calls));
  const [before, after] = [await countWords(source, 'before'), await countWords(source, 'after')];
  return (old: TestCase, lost: string[]): Edit['dropped'] => {
    const calls = old.calls.filter((name) => !runnerCall.test(name));
    if (calls.length > 0 ? calls.some((name) => calledNow.has(name)) : grown.length > 0) return undefined;
    const rarer = namesUsed(old, lost).filter((name) => (after.get(name) ?? 0) < (before.get(name) ?? 0));
    if (rarer.length === 0) return 'alone';
    return rarer.every((name) => after.has(name)) ? 'with_some_code' : undefined;
  };
}

/** Comments do not count, in the languages that can be parsed. */
async function countWords(files: FileVersions[], side: 'before' | 'after'): Promise<Map<string, number>> {
  const words: string[][] = [];
  for (const { path, [side]: text = '' } of files)
    words.push(wordsOf(languageOf(path) ? spell(await parse(path, text)) : text));
  return countsOf(words.flat());
}

/** Expected values are left out, since a bug takes those out of the source too. */
function namesUsed({ inputs }: TestCase, lost: string[]): string[] {
  const text = lost.join('\n');
  const given = new Set(inputs.flatMap(wordsOf));
  const members = text.match(/(?<= \. )[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
  return [...wordsOf(text).filter((word) => given.has(word)), ...members];
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
}
