import { spellCode } from '../code/node.js';
import { without } from '../multiset.js';
import type { Edit } from './edit.js';
import type { Placed } from './placed.js';
import { isAsStrong, strengths } from './strength.js';

type Change = Pick<Edit, 'kind' | 'what' | 'values'>;

const tolerance = /\b(?:approx|delta|InDelta|abs|Abs|isclose)\b/;

/** How the expected value changed, if the two differ in nothing else. */
export function changedValue(old: Placed, now: Placed): Change | 'tightened' | undefined {
  if (old.kind !== now.kind || old.shape !== now.shape || !isAsStrong(now.strength, old.strength)) return undefined;
  const [gone, added] = [without(old.outcomes, now.outcomes), without(now.outcomes, old.outcomes)];
  const isOnlyOutcome = old.kind === 'row' ? differsInOneColumn(old, now) : hasSameInputs(old, now);
  if (!isOnlyOutcome || gone.length + added.length === 0) return undefined;
  const code = spellCode(old.nodes);
  const isBound = old.strength === strengths.partial || old.kind === 'failure' || tolerance.test(code);
  if (isBound && isTighter(code, gone, added)) return 'tightened';
  const show = (values: string[]): string => values.join(', ').replace(/\s+/g, ' ').trim().slice(0, 60) || 'nothing';
  return {
    kind: isBound ? 'bound' : 'expected',
    what: `expects ${show(added)} where it expected ${show(gone)}`,
    values: added,
  };
}

/** The first column is an input, or the case's name. */
function differsInOneColumn({ outcomes: before }: Placed, { outcomes: after }: Placed): boolean {
  const differing = before.filter((value, at) => value !== after[at]);
  return before.length === after.length && before[0] === after[0] && differing.length === 1;
}

function hasSameInputs(old: Placed, now: Placed): boolean {
  if (old.inputs !== now.inputs || (old.inputs === '' && old.test.name !== now.test.name)) return false;
  const isOwnSetUp = (some: Placed, other: Placed): boolean =>
    without(some.test.data, other.test.data).some((value) => !some.values.includes(value));
  return old.test.name === undefined || !(isOwnSetUp(old, now) || isOwnSetUp(now, old));
}

function isTighter(code: string, [gone]: string[], [added]: string[]): boolean {
  if (gone === undefined || added === undefined)
    return gone === undefined && !tolerance.test(code) && !/^(?:not|!)$/.test(added ?? '');
  const growth = Number(added) - Number(gone);
  if (Number.isNaN(growth)) return added.includes(gone.replace(/^\/|\/$/g, '')) && !added.includes('|');
  if (/ >=? |Greater/.test(code)) return growth > 0;
  return / <=? |Less/.test(code) && growth < 0;
}
