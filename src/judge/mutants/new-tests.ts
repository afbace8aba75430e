import type { FileVersions } from '../../git/files.js';
import { nameMatcher } from '../flags/edit.js';
import { readTestCases, type TestCase } from '../syntax/test-cases.js';

/**
 * Whether one of the names from a runner's output is that of a test which these files add or rewrite. A title that is
 * computed fits any name, so it counts only if the output also names one of the files.
 */
export async function includesNewTest(reported: string[], files: FileVersions[], namesFile: boolean): Promise<boolean> {
  const isComputed = (names: string[]): boolean => names.every((name) => /^\$\{.*\}$/s.test(name));
  const tests = (await findNewTests(files)).filter((names) => namesFile || !isComputed(names));
  return tests.some((test) => reported.some(nameMatcher({ test })));
}

/** The groups and title of each test that these files add or rewrite. */
async function findNewTests(files: FileVersions[]): Promise<string[][]> {
  const identity = ({ names, statements }: TestCase): string => JSON.stringify([names, statements]);
  const old = new Set<string>();
  const now: TestCase[][] = [];
  for (const { path, before = '', after = '' } of files) {
    for (const test of await readTestCases(path, before, true)) old.add(identity(test));
    now.push(await readTestCases(path, after, true));
  }
  return now.flat().flatMap((test) => (test.names.length > 0 && !old.has(identity(test)) ? [test.names] : []));
}
