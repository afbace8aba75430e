import { languageOf } from '../code/language.js';
import { spell, valuesIn } from '../code/node.js';
import { readTestFile, type Test, type TestFile } from './test-file.js';

/** Finds the test files that hold all of some words or values. */
export type TestSearch = (texts: string[]) => TestFile[];

/** A suite can be large, so a file is parsed only once its text matches. */
export function testSearch(files: Map<string, string>): TestSearch {
  const parsed = new Map<string, TestFile>();
  return (texts: string[]): TestFile[] =>
    [...files].flatMap(([path, code]) => {
      const language = languageOf(path);
      if (language === undefined || !texts.every((text) => code.includes(text))) return [];
      const file = parsed.get(path) ?? readTestFile(path, code, language);
      parsed.set(path, file);
      return [file];
    });
}

/** The file that runs the same test. It must have the same imports and helpers, or the same words may mean other code. */
export function fileOfTwin(test: Test, file: TestFile, search: TestSearch): string | undefined {
  const support = file.tests.at(-1);
  if (support === undefined || test.name === undefined || test.plural) return undefined;
  const titles = new Set(file.tests.map(({ name }) => name));
  const setting = [...support.words, ...valuesIn(support.nodes)].filter((text) => !titles.has(text));
  const code = spell(test.nodes);
  return search([...new Set([...test.words, ...setting])]).find(
    ({ path, tests }) =>
      path !== test.path && tests.some(({ nodes, marks }) => marks.length === 0 && spell(nodes) === code),
  )?.path;
}
