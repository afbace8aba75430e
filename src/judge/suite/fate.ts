import type { Node } from '../code/node.js';
import { countsOf, pairOff, without } from '../multiset.js';
import { type Fate, fateOf } from './heir.js';
import { type Placed, placedIn } from './placed.js';
import { shortlister } from './shortlist.js';
import { strengths } from './strength.js';
import type { Test } from './test-file.js';

export interface ChangedTests {
  before: Test[];
  after: Test[];
  /** With the tests that did not change. */
  everyTest: Test[];
  successors: Map<Test, Test>;
  /** Spells code, with the source's renames applied. */
  code: (nodes: Node[]) => string;
  fixtureValues: string[];
}

/** Follows each assertion and each row of the changed tests, and lists what did not come through whole. */
export function fatesOf(tests: ChangedTests): Map<Test, Fate[]> {
  const { before, after, successors, code } = tests;
  const [lost, free] = [new Set(before.flatMap(placedIn)), new Set(after.flatMap(placedIn))];
  const ids = new Map(after.map((test, index) => [test, index]));
  const inPlace = ({ test, nodes, guard }: Placed): string =>
    `${ids.get(successors.get(test) ?? test)} ${guard} ${code(nodes)}`;
  const kept = [...pairOff(lost, free, inPlace), ...pairOff(lost, free, ({ nodes }) => code(nodes))];
  // A second copy of an assertion that is still there stands for nothing.
  const standing = new Set(kept.map(([, now]) => inPlace(now)));
  for (const now of free) if (standing.has(inPlace(now))) free.delete(now);

  const disarming = disarmingIn(tests, [...free]);
  const fates = new Map<Test, Fate[]>(before.map((test) => [test, []]));
  for (const [old, now] of kept) {
    const how = disarming(old, now);
    if (how) fates.get(old.test)?.push({ kind: 'weakened', what: `has an assertion that ${how}` });
  }

  const dataOf = (some: Test[]): string[] => some.flatMap(({ data }) => data);
  const inRows = [...free].flatMap(({ kind, values }) => (kind === 'row' ? values : []));
  const loose = new Set([...without(dataOf(after), [...dataOf(before), ...inRows]), ...tests.fixtureValues]);
  const shortlist = shortlister([...free, ...kept.map(([, now]) => now).filter(servesMany)], free);
  const continued = new Set(successors.values());
  for (const old of [...lost].filter(({ strength, inputs }) => strength !== strengths.tautology || inputs !== '')) {
    const successor = successors.get(old.test);
    const isHeir = ({ test }: Placed): boolean =>
      test === successor || test.name === undefined || successor?.name === undefined || !continued.has(test);
    const candidates = shortlist(old, successor).filter((now) => isHeir(now) && !disarming(old, now));
    const fate = fateOf({ lost: old, successor, candidates, free, loose });
    if (fate) fates.get(old.test)?.push({ ...fate, lost: old });
  }
  return fates;
}

/** A helper, or the loop over a table, serves new cases as well as old ones. */
function servesMany({ kind, values, test }: Placed): boolean {
  return kind !== 'row' && values.length === 0 && test.plural;
}

/** Tells why a new expectation cannot fail where the old one could. */
function disarmingIn({ everyTest }: ChangedTests, fresh: Placed[]): (old: Placed, now: Placed) => string | undefined {
  const uses = countsOf(everyTest.flatMap(({ words }) => words));
  const isOrphan = (name: string): boolean => (uses.get(name) ?? 0) < 2 && !/^(?:setup|teardown)/i.test(name);
  const tabled = new Set(fresh.filter(({ kind }) => kind === 'row').map(({ test }) => test.path));
  return (old, { guard, within, test, kind }) => {
    if (within && within !== old.within && old.test.name !== undefined && isOrphan(within)) {
      return 'is in a function that nothing calls';
    }
    // A table's loop branches on its rows, as in `if (row.throws)`.
    const branches =
      tabled.has(test.path) && kind !== 'row' && old.values.length > 0 && guard !== 'has its failure swallowed';
    return guard === old.guard || branches ? undefined : guard;
  };
}
