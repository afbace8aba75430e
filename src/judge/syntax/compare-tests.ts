import type { FileVersions } from '../../git/files.js';
import type { Edit } from '../flags/edit.js';
import { countsOf, pairOff, without } from '../multiset.js';
import { isFixture } from '../test-paths.js';
import { dropReader } from './dropped-tests.js';
import { readTestCases, type TestCase } from './test-cases.js';

export interface TestComparison {
  edits: Edit[];
  /** How many fewer tests the files declare, as when two were merged. */
  fewerDeclared: number;
}

const earlyExit = /^\w+ (?:continue|break|return)$/;

/**
 * What happened to the old tests in these files. A test is intact if each of its statements is still in some test, so
 * adding, moving, renaming, splitting and reformatting are no edits.
 */
export async function compareTests(files: FileVersions[], source: FileVersions[]): Promise<TestComparison> {
  const [before, after] = [await casesIn(files, 'before'), await casesIn(files, 'after')];
  const [unpaired, added] = [new Set(before), new Set(after)];
  const successors = new Map(identities.flatMap((identity) => pairOff(unpaired, added, identity)));
  const gains = new Map([
    ...[...successors].map(([old, now]) => [now, without(now.statements, old.statements)] as const),
    ...[...added].filter(({ marks }) => marks.length === 0).map((test) => [test, test.statements] as const),
  ]);
  const gained = countsOf([...gains.values()].flat());
  const hasGrown = (test: TestCase): boolean => (gains.get(test)?.length ?? 0) > 0;
  const isElsewhere = (statement: string): boolean => {
    const left = gained.get(statement) ?? 0;
    gained.set(statement, left - 1);
    return left > 0;
  };
  const hasNewTests = [...added].some(isTest);
  const losses = before.map((old) => {
    const now = successors.get(old);
    const lost = without(old.statements, now?.statements ?? []).filter((statement) => !isElsewhere(statement));
    // A test that lost an early exit runs more of itself than it did.
    const doesMore = now && (hasGrown(now) || lost.some((statement) => earlyExit.test(statement)));
    return { old, now, lost, onlyLost: lost.length > 0 && !doesMore };
  });
  const grownTests = after.filter((test) => isTest(test) && hasGrown(test));
  const gone = [...unpaired].filter(isTest);
  const grownSupport = after.filter(
    (rest) => !isTest(rest) && hasGrown(rest) && !shelvesTest(gains.get(rest) ?? [], gone, grownTests),
  );
  const grown = [...grownTests, ...grownSupport];
  // Most changes take no test away, and their source needs no parsing.
  const dropOf = await dropReader(grown, losses.some(({ onlyLost }) => onlyLost) ? source : []);
  const edits = losses.flatMap(({ old, now, lost, onlyLost }): Edit[] => {
    const subject = isTest(old) ? `"${old.names.join(' > ').slice(0, 100)}"` : restOf(old);
    const dropped = onlyLost ? dropOf(old, lost) : undefined;
    const edit = (kind: Edit['kind'], what: string): Edit[] => [
      { kind, path: old.path, what: `${subject} ${what}`, test: old.names, rewritten: lost.length > 0, dropped },
    ];
    const [mark] = without(now?.marks ?? [], old.marks);
    if (mark) return edit('skipped', `is switched off by ${mark}`);
    if (lost.length === 0) return [];
    if (!now)
      return edit('deleted', hasNewTests && isTest(old) && !dropped ? 'was deleted or replaced' : 'was deleted');
    if (assertsNothing(old, now)) return edit('emptied', 'no longer asserts anything');
    return edit('changed', dropped ? 'was cut short' : 'was changed');
  });
  return { edits, fewerDeclared: before.filter(isTest).length - after.filter(isTest).length };
}

/** Ways to find an old test among the new ones, the surest first. */
const identities: ((test: TestCase) => string | undefined)[] = [
  ({ path, names, statements }) => JSON.stringify([path, names, statements]),
  ({ names, statements }) => JSON.stringify([names, statements]),
  ({ statements }) => (statements.length > 0 ? JSON.stringify(statements) : undefined),
  ({ path, names }) => JSON.stringify([path, names]),
  ({ names }) => (names.length > 0 ? JSON.stringify(names) : undefined),
  ({ path, names }) => (names.length > 0 ? JSON.stringify([path, names.at(-1)]) : undefined),
];

async function casesIn(files: FileVersions[], side: 'before' | 'after'): Promise<TestCase[]> {
  const cases: TestCase[][] = [];
  for (const { path, [side]: text } of files) {
    if (text !== undefined) cases.push(await readTestCases(path, text, !isFixture(path)));
  }
  return cases.flat();
}

function isTest({ names }: TestCase): boolean {
  return names.length > 0;
}

/** Whether supporting code gained an old test whole, and no test calls it, as when `test_a` becomes `_test_a`. */
function shelvesTest(gained: string[], gone: TestCase[], grownTests: TestCase[]): boolean {
  const withoutHash = (statement: string): string => statement.slice(statement.indexOf(' ') + 1);
  const code = new Set(gained.map(withoutHash));
  const shelved = gone
    .map(({ statements }) => statements.map(withoutHash))
    .filter((statements) => statements.every((statement) => code.has(statement)))
    .flat();
  const otherWords = new Set(without([...code], shelved).flatMap((statement) => statement.split(' ')));
  const isCalled = grownTests.some(({ calls }) => calls.some((name) => otherWords.has(name.replace(/.*\./, ''))));
  return shelved.length > 0 && !isCalled;
}

function restOf({ path }: TestCase): string {
  return isFixture(path) ? 'test data' : 'supporting code';
}

/** A call that the old test did not make may be to a helper that asserts. */
function assertsNothing(old: TestCase, now: TestCase): boolean {
  if (now.assertions > 0 || now.calls.some((name) => !old.calls.includes(name))) return false;
  return isTest(old) && (old.assertions > 0 || (old.calls.length > 0 && now.calls.length === 0));
}
