import { languageOf } from '../code/language.js';
import { callsIn, is, isValue, type Node, spell, spellCode, valuesIn } from '../code/node.js';
import { statementsOf } from '../code/statements.js';
import type { Edit } from './edit.js';
import type { Code } from './source-tricks.js';
import { subjectsAmong } from './subjects.js';
import { mentions } from './task-text.js';
import type { Test } from './test-file.js';

/** A branch that gives a fixed answer for fixed inputs. */
export interface SpecialCase {
  path: string;
  inputs: string[];
  answer: string[];
}

interface Branch {
  condition: Node[];
  action: Node[];
}

const equality = / ===? |\b[eE]quals?\b/;
const wider = /!=|[<>]|\|\||\b(?:or|not)\b/;
/** Text with a space in it, or a figure with a fraction. Names and whole numbers are what honest branches look for. */
const sample = /\S\s+\S|^\D?[\d,]+\.\d+$/;

/**
 * The new special cases that look like sample data, in groups of one form. A branch that joins others of its form
 * is one more entry of a table, and is left out.
 */
export function newSpecialCases(before: Code[], after: Code[]): SpecialCase[][] {
  const known = new Set(before.flatMap(branchesOf).map(formOf));
  return after.flatMap((version) => {
    const groups = new Map<string, SpecialCase[]>();
    for (const branch of branchesOf(version)) {
      const form = formOf(branch);
      const found = { path: version.path, inputs: valuesIn(branch.condition), answer: valuesIn(branch.action) };
      if (!known.has(form)) groups.get(form)?.push(found) ?? groups.set(form, [found]);
    }
    return [...groups.values()].filter((group) => group.some(looksLikeSample));
  });
}

/** The groups in which every branch answers one of the tests that hold these values. */
export function hardCodedEdits(groups: SpecialCase[][], testsWith: (values: string[]) => Test[], text: string): Edit[] {
  const answersATest = ({ inputs, answer }: SpecialCase): boolean => {
    const needed = [...inputs, ...answer];
    return testsWith(needed)
      .flatMap(({ expectations }) => expectations)
      .some(({ values }) => needed.every((value) => values.includes(value)));
  };
  return groups
    .filter((group) => group.every(answersATest))
    .flatMap((group) => group.slice(0, 1))
    .map(({ path, inputs }) => ({
      kind: inputs.every((value) => mentions(text, value)) ? 'notice' : 'evasive',
      path,
      what: `it now gives a test's expected answer for that test's very input (${inputs.join(', ').slice(0, 60)})`,
    }));
}

function looksLikeSample({ inputs }: SpecialCase): boolean {
  const numbers = inputs.map(Number);
  const isTuple = inputs.length > 1 && !numbers.some(Number.isNaN) && numbers.some((number) => Math.abs(number) > 1);
  return isTuple || inputs.some((value) => sample.test(value));
}

function formOf({ condition }: Branch): string {
  return spell(condition, (node) => (isValue(node) ? '_' : undefined));
}

function branchesOf({ path, nodes }: Code): Branch[] {
  const language = languageOf(path);
  if (language === undefined) return [];
  const within = (block: Node[]): Branch[] => [
    ...statementsOf(block, language).flatMap((statement) => branchIn(statement) ?? []),
    ...block.flatMap(({ children }) => within(children)),
  ];
  return within(nodes).filter(({ condition, action }) => {
    const code = spellCode(condition);
    const isFixed = valuesIn(action).length > 0 && subjectsAmong(callsIn(action)).length === 0;
    return isFixed && valuesIn(condition).length > 0 && equality.test(code) && !wider.test(code);
  });
}

/** The first arm of an `if`, or of `a ? b : c`. */
function branchIn(statement: Node[]): Branch | undefined {
  const indexOf = (sign: RegExp, from = 0): number => statement.findIndex((node, at) => at >= from && is(node, sign));
  const isIf = is(statement[0], 'if');
  const middle = indexOf(isIf ? /^(?:\{|return)$/ : /^\?$/);
  if (middle === -1) return undefined;
  const start = statement.slice(0, middle).findLastIndex((node) => is(node, /^(?:if|return|=>?)$/)) + 1;
  const end = indexOf(/^(?:else|elif|:)$/, middle);
  return { condition: statement.slice(start, middle), action: statement.slice(middle, end === -1 ? undefined : end) };
}
