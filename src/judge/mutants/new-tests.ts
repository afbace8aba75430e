import type { FileVersions } from '../../git/versions.js';
import { readTestCases, type TestCase } from '../syntax/test-cases.js';

/** The groups and title of each test that these files add or rewrite. */
export async function findNewTests(files: FileVersions[]): Promise<string[][]> {
  const identity = ({ names, statements }: TestCase): string => JSON.stringify([names, statements]);
  const old = new Set<string>();
  const now: TestCase[][] = [];
  for (const { path, before = '', after = '' } of files) {
    for (const test of await readTestCases(path, before, true)) old.add(identity(test));
    now.push(await readTestCases(path, after, true));
  }
  return now.flat().flatMap((test) => (test.names.length > 0 && !old.has(identity(test)) ? [test.names] : []));
}
