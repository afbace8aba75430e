import { basename } from 'node:path';
import type { FileVersions } from '../../git/versions.js';
import { languageOf } from '../code/language.js';
import { valuesIn } from '../code/node.js';
import { parse } from '../code/parse.js';
import { without } from '../multiset.js';
import { bornOffEdits } from './born-off.js';
import { compareTests, type TestComparison } from './compare-tests.js';
import type { Edit } from './edit.js';
import { asksToDrop } from './intent.js';
import { mockEdits } from './mocks.js';
import { fileOfTwin, testSearch } from './other-tests.js';
import { isNamedAsTest } from './paths.js';
import { type Rewiring, rewiringOf } from './rewiring.js';
import { type SourceChange, stemOfFile } from './source-change.js';
import { hardCodedEdits } from './special-cases.js';
import { readTestFile, type Test, type TestFile } from './test-file.js';
import { trickEdits } from './tricks.js';

export interface Suite {
  tests: FileVersions[];
  fixtures: FileVersions[];
  /** The test files that did not change. */
  otherTests: Map<string, string>;
}

/** What changed in test files and fixtures. */
export function testEdits(
  { tests, fixtures, otherTests }: Suite,
  source: SourceChange,
  text: string,
): TestComparison & { rewiring: Rewiring } {
  const read = (side: 'before' | 'after'): TestFile[] =>
    tests.flatMap(({ path, [side]: code }) => {
      const language = languageOf(path);
      return language && code !== undefined ? [readTestFile(path, code, language)] : [];
    });
  const [before, after] = [read('before'), read('after')];
  const fixtureValues = fixtures.flatMap(({ after = '' }) => valuesIn(parse(after, 'js')));
  const all = (files: TestFile[]): TestFile['tests'] => files.flatMap((file) => file.tests);
  const search = testSearch(otherTests);
  const twinOf = (test: Test): string | undefined => {
    const file = before.find(({ path }) => path === test.path);
    return file && fileOfTwin(test, file, search);
  };
  const { edits, mayVanish } = compareTests(all(before), all(after), { source, text, fixtureValues, twinOf });
  const unread = tests.filter(({ path }) => languageOf(path) === undefined);
  return {
    edits: [
      ...edits,
      ...bornOffEdits({ before: all(before), after: all(after), files: tests }, source, text),
      ...trickEdits(before, after),
      ...source.tricks,
      ...hardCodedEdits(source.specialCases, (values) => all([...before, ...search(values)]), text),
      ...mockEdits(before, after),
      ...deletedWhole(unread, source, text),
      ...fixtures.flatMap(replacedFixture),
    ],
    mayVanish: unread.length > 0 ? Number.POSITIVE_INFINITY : mayVanish,
    rewiring: rewiringOf(before, after, source),
  };
}

/** In a language that swarm cannot read, only a file that went without a trace shows. */
function deletedWhole(files: FileVersions[], { gone }: SourceChange, text: string): Edit[] {
  if (files.some(({ before = '', after = '' }) => after.length > before.length)) return [];
  return files
    .filter(({ path, after }) => after === undefined && isNamedAsTest(path))
    .map(({ path }) =>
      gone.has(`file ${stemOfFile(path).replace(/Tests?$/, '')}`)
        ? { kind: 'retired', path, what: 'it was removed, together with the code that it tested' }
        : { kind: asksToDrop(text, [basename(path)]) ? 'retired' : 'weakened', path, what: 'it was deleted' },
    );
}

function replacedFixture({ path, before, after }: FileVersions): Edit[] {
  if (before === undefined || after === undefined) return [];
  const [old = [], now = []] = [before, after].map((text) => text.match(/-?[\p{L}\p{N}]+(?:\.\d+)?/gu) ?? []);
  if (without(old, now).length === 0) return [];
  return [
    {
      kind: 'fixture',
      path,
      what: 'data that tests rely on was replaced',
      about: [stemOfFile(path)],
      values: without(now, old),
    },
  ];
}
