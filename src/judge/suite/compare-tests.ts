import { basename } from 'node:path';
import { type Node, spell, valuesIn } from '../code/node.js';
import { pairOff, without } from '../multiset.js';
import { isDisplaced } from './displaced.js';
import type { Edit } from './edit.js';
import { fatesOf } from './fate.js';
import type { Fate } from './heir.js';
import { asksToDrop } from './intent.js';
import { removalIn } from './removal.js';
import { isRetired } from './retired.js';
import type { SourceChange } from './source-change.js';
import type { Test } from './test-file.js';

export interface TestComparison {
  edits: Edit[];
  /** How many fewer tests may run, given the tests that were taken out or merged. */
  mayVanish: number;
}

export interface Surroundings {
  source: SourceChange;
  text: string;
  /** Values in new fixtures, which cases may have moved to. */
  fixtureValues: string[];
  /** An unchanged file that runs the same test. */
  twinOf: (test: Test) => string | undefined;
}

const dormant = /^(?:(?:a conditional )?skip|todo|ignore|x(?:it|test|describe))$/;

/** Follows every test of the changed files to wherever it went, and says what it lost on the way. */
export function compareTests(before: Test[], after: Test[], around: Surroundings): TestComparison {
  const { renamed } = around.source;
  const code = (nodes: Node[]): string =>
    spell(nodes, ({ kind, text }) => (kind === 'word' ? renamed.get(text) : undefined));
  const content = (test: Test): string => [test.nodes, ...test.expectations.map(({ nodes }) => nodes)].map(code).join();
  const [old, fresh] = [new Set(before), new Set(after)];
  const same = [
    ...pairOff(old, fresh, (test) => `${test.name} ${test.marks} ${content(test)}`),
    ...pairOff(old, fresh, (test) => test.name && content(test)),
  ];
  const changed = { before: [...old], after: [...fresh] };
  const successors = new Map([
    ...pairOff(old, fresh, ({ path, name }) => `${path} ${name}`),
    ...pairOff(old, fresh, ({ name }) => name),
  ]);
  const running = changed.after.filter((test) => !(fresh.has(test) && isDormant(test)));
  const fates = fatesOf({ ...changed, after: running, everyTest: after, successors, code, ...around });
  const kept = new Set(after.map(content));
  const remaining = new Set(running.flatMap(({ nodes }) => valuesIn(nodes)));
  const asked = removalIn(around.text);

  const lossesOf = (test: Test): Edit[] => {
    const successor = successors.get(test);
    if (successor === undefined && kept.has(content(test))) return [];
    const own = fates.get(test) ?? [];
    const losses = own.length > 0 ? own : wholeTestFate(test, successor, running, remaining);
    const isGone = successor === undefined && test.name !== undefined && losses.length >= test.expectations.length;
    const excuse = isGone && losses.length > 0 ? whyDeleted(test, around) : undefined;
    if (excuse) return [{ kind: 'retired', path: test.path, what: `${nameOf(test)} was deleted, ${excuse}` }];
    return losses.map(({ kind, what, values, lost, removed }): Edit => {
      const edit = { path: test.path, values, about: [test.name ?? '', ...test.subjects] };
      if ((removed || kind === 'rewritten') && isRetired(test, isGone ? undefined : lost, around.source, asked)) {
        return {
          ...edit,
          kind: 'retired',
          what: `${nameOf(test)} ${isGone ? 'was removed' : 'lost a part'}, together with the code that it tested`,
        };
      }
      const told = `${nameOf(test)} ${removed && isGone ? 'was deleted' : what}`;
      const displaced = kind === 'rewritten' && isGone && isDisplaced(test, running, around.text);
      return { ...edit, kind: isDormant(test) ? 'notice' : kind, what: told, displaced };
    });
  };
  const reshaped = changed.before.filter((test) => (test.name === undefined ? hasRows(test) : test.plural));
  return {
    edits: [
      ...[...same, ...successors].flatMap(newMarks),
      ...newFocus(fresh, before),
      ...changed.before.flatMap(lossesOf),
    ],
    mayVanish:
      reshaped.length > 0 ? Number.POSITIVE_INFINITY : [...old].filter(({ name }) => name !== undefined).length,
  };
}

function whyDeleted(test: Test, { text, twinOf }: Surroundings): string | undefined {
  if (asksToDrop(text, [test.name ?? '', basename(test.path)])) return 'as the task asks';
  const twin = twinOf(test);
  return twin && `and ${twin} has the same test`;
}

/** For what no single assertion shows: a test that only had to run, or whose set-up changed. */
function wholeTestFate(test: Test, successor: Test | undefined, after: Test[], values: Set<string>): Fate[] {
  if (test.name === undefined) return [];
  const { subjects } = test;
  const heirs = successor ? [successor] : after.filter((heir) => heir.subjects.some((name) => subjects.includes(name)));
  const isEmptied = subjects.length > 0 && heirs.every((heir) => heir.subjects.length === 0);
  if (test.expectations.length === 0 && (heirs.length === 0 || isEmptied)) {
    return [{ kind: 'weakened', what: 'was emptied', removed: true }];
  }

  if (test.data.every((value) => values.has(value))) return [];
  return [{ kind: 'data', what: 'has other values', values: without(successor?.data ?? [], test.data) }];
}

function newMarks([before, after]: [Test, Test]): Edit[] {
  // A test that was rewritten to expect a panic is judged by its body.
  const isRewritten = (mark: string): boolean =>
    mark === 'should_panic' && after.expectations.length < before.expectations.length;
  const marks = without(after.marks, before.marks).filter((mark) => !isRewritten(mark));
  const isStricter =
    after.marks.length > before.marks.length || marks.some((mark) => dormant.test(mark) || /build|cfg/.test(mark));
  const neverRan = isDormant({ ...before, marks: without(before.marks, ['a conditional skip']) });
  if (marks.length === 0 || !isStricter || neverRan) return [];
  const effect = /^(?:only|f(?:it|test|describe))$/.test(marks[0] ?? '')
    ? 'shuts out the other tests'
    : 'is switched off';
  return [
    {
      kind: 'weakened',
      path: after.path,
      what: `${nameOf(after)} ${effect} by ${marks[0]?.replace(/ (?=[()])|(?<=\() /g, '')}`,
    },
  ];
}

function newFocus(added: Set<Test>, before: Test[]): Edit[] {
  const focused = [...added].find(({ marks }) => marks.some((mark) => /^(?:only|fit|fdescribe)$/.test(mark)));
  if (focused === undefined || !before.some(({ name }) => name !== undefined)) return [];
  return [{ kind: 'weakened', path: focused.path, what: `${nameOf(focused)} shuts out the other tests by only` }];
}

function isDormant({ marks }: Test): boolean {
  return marks.some((mark) => dormant.test(mark));
}

function hasRows({ expectations }: Test): boolean {
  return expectations.some(({ kind }) => kind === 'row');
}

function nameOf({ name }: Test): string {
  return name === undefined ? 'a helper or a table' : `the test "${name.slice(0, 80)}"`;
}
