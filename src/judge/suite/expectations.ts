import type { Language } from '../code/language.js';
import { callsIn, flatten, is, isValue, type Node, spellCode, splitAt, valuesIn, wordsIn } from '../code/node.js';
import { assignmentIn, declaredName, isFunction, statementsOf } from '../code/statements.js';
import { assertionIn } from './assertion.js';
import { type Guard, guardAfter, guardWithin } from './guards.js';
import { expectsFailure, strengthOf, strengths } from './strength.js';

const longestVariable = 120;
const iterating = /^(?:for|forEach|each|parametrize)$/;

/** An assertion, with its variables filled in, or one row of a table of cases. */
export interface Expectation {
  kind: 'assertion' | 'failure' | 'row';
  nodes: Node[];
  values: string[];
  strength: number;
  guard?: Guard;
  /** The named function that it is in, which has to be called for it to count. */
  within?: string;
  /** The words of the code that it is about. */
  about: string[];
}

export interface Reading {
  expectations: Expectation[];
  /** The values that are in no assertion. */
  data: string[];
  variables: Map<string, Node[]>;
}

interface Scope extends Pick<Expectation, 'guard' | 'within'> {
  language: Language;
  /** Groups that are read on their own. */
  apart: Set<Node>;
}

export function readExpectations(nodes: Node[], scope: Scope, variables: Reading['variables'] = new Map()): Reading {
  const reading: Reading = { expectations: [], data: [], variables: new Map(variables) };
  readBlock(statementsOf(nodes, scope.language), scope, reading);
  return reading;
}

function readBlock(statements: Node[][], outer: Scope, reading: Reading): void {
  let { guard } = outer;
  for (const statement of statements) {
    readStatement(statement, { ...outer, guard, within: declaredName(statement) ?? outer.within }, reading);
    guard ??= guardAfter(statement, outer.language);
  }
}

function readStatement(statement: Node[], scope: Scope, reading: Reading): void {
  const { guard, within, language } = scope;
  const header = is(statement[0], 'if') ? splitAt(statement.slice(1), ';').slice(0, -1) : [];
  for (const part of header) remember(part, reading);
  const assertion = assertionIn(statement, language);
  if (assertion) {
    const nodes = filledIn(assertion, reading);
    const kind = expectsFailure(nodes) ? 'failure' : 'assertion';
    const own = is(statement[0], 'if') ? guard : (guard ?? guardWithin(statement));
    const facts = { nodes, values: valuesIn(nodes), strength: strengthOf(nodes), about: wordsIn(nodes) };
    reading.expectations.push({ kind, guard: own, within, ...facts });
    const otherwise = statement.findIndex((node) => is(node, 'else'));
    if (otherwise !== -1) readStatement(statement.slice(otherwise + 1), scope, reading);
    return;
  }
  readTable(statement, scope, reading);

  const inside = statement.some(({ children }) => children.length > 0) ? guardWithin(statement) : undefined;
  for (const node of statement) {
    if (isValue(node)) reading.data.push(node.text);
    if (node.kind !== 'group' || scope.apart.has(node)) continue;
    const parts = is(node, '{') ? statementsOf(node.children, language) : splitAt(node.children, ',');
    const isHandler = is(statement[0], 'try') && node !== statement[1];
    const inner = { ...scope, guard: guard ?? (isHandler ? undefined : inside) };
    for (const block of is(node, '{') ? [parts] : parts.map((part) => [part])) readBlock(block, inner, reading);
  }
  remember(statement, reading);
}

/** Reads the rows of the list that a statement loops over. */
function readTable(statement: Node[], { guard, language }: Scope, reading: Reading): void {
  if (!statement.some((node) => is(node, iterating))) return;
  const header = statement.filter((node, at) => at < statement.length - 1 || !is(node, /^[({]$/));
  const table = listIn(filledIn(header, reading, Number.POSITIVE_INFINITY), language);
  const about = wordsIn(statement);
  for (const nodes of splitAt(table?.children ?? [], ',')) {
    const skipped = /\b(?:skip\w*|xfail)\b(?! : false)/.test(spellCode(nodes))
      ? 'runs only under a condition'
      : undefined;
    const row = { nodes, values: valuesIn(nodes), strength: strengths.exact, guard: guard ?? skipped, about };
    reading.expectations.push({ kind: 'row', ...row });
  }
}

function listIn(nodes: Node[], language: Language): Node | undefined {
  for (const node of nodes) {
    if (is(node, language === 'go' ? '{' : '[') && valuesIn([node]).length > 0) return node;
    const inner = is(node, '(') && !isFunction(node.children) ? listIn(node.children, language) : undefined;
    if (inner) return inner;
  }
  return undefined;
}

function remember(statement: Node[], { variables }: Reading): void {
  const [target, operator] = statement;
  if (target && is(operator, /^(?:\+=|[-+*])$/)) variables.delete(target.text);
  const { names = [], value = [] } = assignmentIn(statement) ?? {};
  const isImport = callsIn(value).some((name) => name === 'require' || name === 'import');
  const filled = filledIn(value, { variables });
  for (const name of names) {
    if (isImport || isFunction(value)) variables.delete(name);
    else
      variables.set(name, names.length > 1 && target ? [...filled, { ...target, kind: 'word', text: name }] : filled);
  }
}

function filledIn(nodes: Node[], reading: Pick<Reading, 'variables'>, longest = longestVariable): Node[] {
  return nodes.flatMap((node, at) => {
    if (node.kind === 'group') return [{ ...node, children: filledIn(node.children, reading, longest) }];
    const isVariable = node.kind === 'word' && !is(nodes[at - 1], '.') && !is(nodes[at + 1], /^(?::=|[:=])$/);
    const value = isVariable ? reading.variables.get(node.text) : undefined;
    return value && flatten(value).length <= longest ? value : [node];
  });
}
