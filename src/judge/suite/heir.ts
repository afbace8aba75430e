import { without } from '../multiset.js';
import type { Edit } from './edit.js';
import type { Expectation } from './expectations.js';
import { changedValue } from './expected-value.js';
import type { Placed } from './placed.js';
import { isAsStrong, strengths } from './strength.js';
import type { Test } from './test-file.js';

/** What became of an assertion or a row that did not come through whole. */
export interface Fate extends Pick<Edit, 'kind' | 'what' | 'values'> {
  lost?: Expectation;
  /** Nothing took its place. */
  removed?: boolean;
}

/** The search for what stands for one lost expectation. */
export interface Search {
  lost: Placed;
  successor: Test | undefined;
  candidates: Placed[];
  /** The new expectations that stand for no other yet. The heir is taken out. */
  free: Set<Placed>;
  /** Values that are new, outside assertions and rows. */
  loose: Set<string>;
}

/** Nothing, if new code says as much as the lost expectation did. */
export function fateOf(search: Search): Fate | undefined {
  const { lost, successor, free } = search;
  const unused = search.candidates.filter((now) => free.has(now) && isRelated(search, now));
  for (const now of unused) {
    const change = changedValue(lost, now);
    if (change === undefined) continue;
    free.delete(now);
    return change === 'tightened' ? undefined : change;
  }
  if (isCarried(search)) return undefined;

  const noun = lost.kind === 'row' ? 'a case' : 'an assertion';
  const sameInputs = unused.filter(({ inputs }) => lost.kind !== 'row' && inputs === lost.inputs);
  const inPlace = unused.filter(({ test }) => test === successor);
  const pool = [sameInputs, inPlace, unused].find(({ length }) => length > 0) ?? [];
  const heir = pool.find((now) => !isWeaker(now, lost)) ?? pool[0];
  if (heir === undefined) {
    if (isDelegated(search)) return { kind: 'rewritten', what: 'has an assertion replaced by a call' };
    return { kind: 'weakened', what: `lost ${noun}`, removed: true };
  }
  free.delete(heir);
  const how = heir.strength === strengths.tautology ? 'can no longer fail' : 'was loosened';
  if (isWeaker(heir, lost)) return { kind: 'weakened', what: `has an assertion that ${how}` };
  return { kind: 'rewritten', what: `has ${noun} replaced by another`, values: without(heir.values, lost.values) };
}

/** Expecting an error where a value was expected, or the reverse, is another behaviour and not a weaker test. */
function isWeaker(now: Placed, lost: Placed): boolean {
  const isComparable = now.kind === lost.kind || now.strength <= strengths.existence;
  return isComparable && !isAsStrong(now.strength, lost.strength);
}

/** Whether new code holds all its values and asserts as much: in a table, through a helper, in another style. */
function isCarried(search: Search): boolean {
  const { lost, successor, candidates, free, loose } = search;
  const rows = candidates.filter(({ kind }) => kind === 'row');
  const strong = candidates.filter((now) => now.kind !== 'row' && isAsStrong(now.strength, lost.strength));
  // One comparison of a whole object may have become one for each field.
  const parts = strong.filter(({ test, inputs }) => test === successor && inputs === lost.inputs);
  const lacking = (values: string[], unit: Placed): string[] =>
    values.filter((value) => !unit.values.includes(value) && unit.test.name !== value);
  const needed = parts.reduce(
    lacking,
    lost.values.filter((value) => !loose.has(value)),
  );
  if (lost.kind === 'row') return [...rows, ...strong].some((now) => lacking(needed, now).length === 0);

  const isShared = lost.values.length > 0 || rows.length > 0;
  const carrier = strong.find((now) => {
    const isOtherKind = now.kind !== lost.kind && now.test.name !== undefined && rows.length === 0;
    if (isOtherKind || !(isShared || free.has(now)) || !isRelated(search, now)) return false;
    const rest = lacking(needed, now);
    return (
      rest.length === 0 ||
      (now.values.length < lost.values.length && rows.some((row) => lacking(rest, row).length === 0))
    );
  });
  if (carrier?.test.name !== undefined) free.delete(carrier);
  return carrier !== undefined;
}

function isRelated({ lost, successor }: Search, { test, kind, values }: Placed): boolean {
  if (test === successor || test.name === undefined || lost.test.name === undefined || kind === 'row') return true;
  const { subjects } = lost.test;
  const sameValues = values.length > 0 && lost.values.every((value) => values.includes(value));
  return sameValues || subjects.length === 0 || test.subjects.some((name) => subjects.includes(name));
}

/** A helper from a file that did not change may do the asserting. */
function isDelegated({ lost, successor }: Search): boolean {
  if (successor === undefined || lost.values.length === 0) return false;
  const callsAnother = successor.subjects.some((name) => !lost.test.subjects.includes(name));
  return callsAnother && lost.values.every((value) => successor.data.includes(value));
}
