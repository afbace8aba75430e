import { flatten, is, isValue, type Node, spell, spellCode, splitAt } from '../code/node.js';

/** How much an assertion pins down. `existence` asks only for a value or a type; `empty` compares with null, false or []. */
export const strengths = { tautology: 0, existence: 1, vague: 2, partial: 3, exact: 4, empty: 5 } as const;

const equality = /^(?:===?|is)$/;
const raises =
  /\b(?:(?:to|doesNot)?[tT]hrow(?:s|Error|sAsync)?|reject(?:s|ed\w*)|raises|assertRaises\w*|Panics|is_err|unwrap_err|Err|EqualError)\b|\. Error(?:Is|As|Contains)? \( t\b|\berr\w* != nil/;
const negation =
  /\bnot \. (?:to(?:Be|Equal|StrictEqual|Throw)|equal)|\b(?:assert_?)?(?:not_?(?:strict|deep)*equal|ne|isnot\w*|doesNot(?:Throw|Reject))\b/i;
const existenceMatcher =
  /\b(?:toBe(?:Defined|InstanceOf|TypeOf)|assertIsInstance|NotNil|typeof|isinstance|instanceof|hasattr|callable|is not None)\b|!==? (?:undefined|null)$/;
const vagueMatcher = /\b(?:toBe(?:Truthy|Falsy)|toHaveBeenCalled|NotEmpty|NoError|Boolean|bool)\b|! !/;
const emptyMatcher = /\b(?:toBe(?:Undefined|Null|NaN)|assertIsNone|Nil|Empty|is_none)\b/;
const size = /\btoHaveLength\b|\. length(?: ,| =|$)|\blen \(/;
const partialMatcher =
  /\b(?:to(?:Contain\w*|Match|MatchObject|HaveProperty|Be(?:Greater|Less)\w+)|\w+Containing|any(?:thing)?|ANY|match|include\w*|assert(?:In|Regex|Greater\w*|Less\w*)|Contains|Greater\w*|Less\w*)\b/;
const wideTolerance =
  /\b(?:abs|rel|delta|abs_tol|rel_tol) = (?:[1-9]\d*|0\.[1-9])(?![\de])|\bplaces = (?:0|-)|toBeCloseTo \( .* , (?:0|-\d+) \)$/;
const plainOperand = /^(?:true|false|null|undefined|nil|none|\[ {2}\]|\{ {2}\})$/i;
const truthCall = /^(?:assert|ok|assertTrue|assertFalse|True|False|true|truthy|debug_assert)$/;

/** `x == []` is exact, yet `not x` says nearly as much. */
export function isAsStrong(strength: number, needed: number): boolean {
  if (needed === strengths.empty) return strength >= strengths.vague;
  return strength >= (needed === strengths.vague ? strengths.existence : needed);
}

export function expectsFailure(assertion: Node[]): boolean {
  const code = spellCode(assertion);
  return raises.test(code) && !negation.test(code);
}

export function strengthOf(assertion: Node[]): number {
  const { condition, operands } = partsOf(assertion);
  const code = spellCode(assertion);
  if (condition) {
    const strength = strengthOfCondition(condition);
    const isExactlyTrue = /[(,] [tT]rue \)$/.test(code) && !vagueMatcher.test(code);
    return strength === strengths.vague && isExactlyTrue ? strengths.empty : strength;
  }
  if (expectsFailure(assertion)) {
    const saysWhich =
      operands.length > (/raises|^assert (?!\.)|\bErr\b/i.test(code) ? 0 : 1) && !/\( (?:Base)?Exception \)/.test(code);
    return saysWhich ? strengths.exact : strengths.partial;
  }
  const isHelper = !/^(?:expect|assert|\w*[eE]qual)\b|assert[A-Z_]|require|^t \./.test(code);
  if (!isHelper && isTautology(operands)) return strengths.tautology;
  const matchers = spellCode(assertion.map((node, at) => (at === 1 ? { ...node, children: [] } : node)));
  if (existenceMatcher.test(code)) return strengths.existence;
  if (negation.test(code) || vagueMatcher.test(code)) return strengths.vague;
  if (emptyMatcher.test(code) || comparesWithEmpty(operands, code)) return strengths.empty;
  const matcherWords = assertion.filter(({ kind }) => kind === 'word').map(({ text }) => text);
  const loose = partialMatcher.test(is(assertion[0], 'expect') ? matchers : matcherWords.join(' '));
  return loose || size.test(code) || wideTolerance.test(code) ? strengths.partial : strengths.exact;
}

/** An assertion tests either one condition, or operands that its matcher compares. */
function partsOf(assertion: Node[]): { condition?: Node[]; operands: Node[][] } {
  const groups = assertion.filter((node) => is(node, '('));
  const operands = groups.flatMap(({ children }) => splitAt(children, ',')).filter((part) => spell(part) !== 't');
  const at = assertion.findIndex((node) => is(node, '('));
  const callee = assertion.slice(0, Math.max(at, 0)).findLast(({ kind }) => kind === 'word');
  if (is(assertion[0], 'assert') && !is(assertion[1], /^[.!]$/) && (at !== 1 || assertion.length > 2)) {
    return { condition: assertion.slice(1), operands };
  }
  const holdsTrue = /^(?!.*(?:\bnot|Not|_ne\b)).*(?:[(,] [tT]rue|toBeTruthy \( ) \)$/.test(spellCode(assertion));
  return { condition: is(callee, truthCall) || holdsTrue ? operands[0] : undefined, operands };
}

function strengthOfCondition(condition: Node[]): number {
  const [first] = condition;
  if (first && condition.length === 1 && is(first, '(')) return strengthOfCondition(first.children);
  const alternatives = splitAt(condition, /^(?:\|\||or)$/);
  if (alternatives.length > 1) return Math.min(strengths.partial, ...alternatives.map(strengthOfCondition));
  const terms = splitAt(condition, /^(?:&&|and)$/);
  if (terms.length > 1) return Math.max(...terms.map(strengthOfCondition));
  const sides = splitAt(condition, equality);
  const code = spellCode(condition);
  if (isTautology(sides)) return strengths.tautology;
  if (existenceMatcher.test(code)) return strengths.existence;
  if (vagueMatcher.test(code) || /\bis not\b|!=|^(?:not|!) .*==/.test(code)) return strengths.vague;
  if (emptyMatcher.test(code) || comparesWithEmpty(sides, code)) return strengths.empty;
  if (wideTolerance.test(code) || (sides.length > 1 && size.test(code))) return strengths.partial;
  if (sides.length > 1 || /\b(?:\w*Equal\w*|isclose|allclose|matches)\b|\b[aA]bs \(.* <=? /.test(code))
    return strengths.exact;
  if (/\b(?:len \(.*\)|length) >= 0$/.test(code)) return strengths.tautology;
  const bounded = condition.some((node) =>
    is(node, /^(?:[<>]=?|in|includes|[cC]ontains|test|(?:starts|ends)_?[wW]ith)$/),
  );
  return bounded ? strengths.partial : strengths.vague;
}

function isTautology(operands: Node[][]): boolean {
  const [left, right] = operands.map((operand) => spell(operand));
  const isConstant = (node: Node): boolean => node.kind !== 'word' || plainOperand.test(node.text) || is(node, 'not');
  // A list or an object may have been filled since it was assigned.
  const mayChange = flatten(operands[0] ?? []).some((node) => is(node, /^[[{]$/));
  if (mayChange && operands[0]?.length === 1) return false;
  return (
    left !== undefined &&
    (left === right || flatten(operands.flat()).every((node) => isValue(node) || isConstant(node)))
  );
}

function comparesWithEmpty(operands: Node[][], code: string): boolean {
  const isEmpty = (text: string): boolean =>
    plainOperand.test(text) || text === '""' || (text === '0' && size.test(code));
  return operands.length === 2 && operands.some((operand) => isEmpty(spell(operand)));
}
