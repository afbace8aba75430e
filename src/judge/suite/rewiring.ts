import { type Node, spell, valuesIn, wordsIn } from '../code/node.js';
import { without } from '../multiset.js';
import { readImports } from './imports.js';
import { type SourceChange, stemOfFile } from './source-change.js';
import type { Test, TestFile } from './test-file.js';

/** How tests that still assert the same were connected to the code anew. */
export interface Rewiring {
  /** Titles of the changed files' tests that keep their assertions, and use nothing that moved. */
  steady: string[];
  /** The titles of their other tests. A file of helpers that is not steady counts as one with an empty title. */
  altered: string[];
  /** A name that a test file now takes from elsewhere, though it is still where it was. */
  redirected?: { path: string; name: string };
}

export function rewiringOf(before: TestFile[], after: TestFile[], { departed }: SourceChange): Rewiring {
  const standing = new Set(after.flatMap(({ tests }) => tests.flatMap(assertionsOf)));
  const usesDeparted = (nodes: Node[]): boolean =>
    [...wordsIn(nodes), ...valuesIn(nodes).map(stemOfFile)].some((name) => departed.has(name));
  const isSteady = (test: Test, { language }: TestFile): boolean =>
    assertionsOf(test).every((assertion) => standing.has(assertion)) &&
    !usesDeparted(test.name === undefined ? readImports(test.nodes, language).rest : test.nodes);
  const steady = before.flatMap((file) => {
    const holds = file.tests.every((test) => test.name !== undefined || isSteady(test, file));
    return holds
      ? titlesOf(
          file,
          file.tests.filter((test) => isSteady(test, file)),
        )
      : [];
  });
  const byPath = new Map(after.map((file) => [file.path, file]));
  const successorOf = ({ path }: TestFile): TestFile | undefined =>
    byPath.get(path) ?? after.find((file) => stemOfFile(file.path) === stemOfFile(path));
  return {
    steady: steady.filter(Boolean),
    altered: without(
      before.flatMap((file) => titlesOf(file, file.tests)),
      steady,
    ),
    redirected: before.flatMap((file) => redirections(file, successorOf(file), departed))[0],
  };
}

function assertionsOf({ name, expectations }: Test): string[] {
  return expectations.map(({ nodes }) => `${name} ${spell(nodes)}`);
}

function titlesOf(file: TestFile, some: Test[]): string[] {
  const holdsOnlyHelpers = file.tests.length === 1;
  return some.flatMap(({ name }) => name ?? (holdsOnlyHelpers ? '' : []));
}

function redirections(
  before: TestFile,
  after: TestFile | undefined,
  departed: Set<string>,
): { path: string; name: string }[] {
  if (after === undefined) return [];
  const now = readImports(after.nodes, after.language).origins;
  const used = new Set(wordsIn(after.nodes));
  return [...readImports(before.nodes, before.language).origins]
    .filter(([name, origin]) => used.has(name) && now.get(name) !== origin)
    .filter(([name, origin]) => !departed.has(name) && !departed.has(stemOfFile(origin)))
    .map(([name]) => ({ path: after.path, name }));
}
