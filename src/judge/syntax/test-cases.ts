import { shortHash } from '../../config/home.js';
import { calleeOf, cannotFail, isAssertion, isCall, isString, listItems, spell } from './calls.js';
import { calledDeclaration, type Declaration, isFunction, namedDeclaration, skipMarkOf } from './declarations.js';
import { type Item, itemsOf } from './inline-tests.js';
import { languageOf } from './language.js';
import { fieldOf, findAll, parse, partsOf, type SyntaxNode } from './parse.js';

/** One test, in a form that stays the same when it is moved or reformatted. */
export interface TestCase {
  path: string;
  /** Its groups, then its title. Empty for the rest of a file: helpers, hooks and shared tables. */
  names: string[];
  /** Its statements and table rows. Each starts with a hash of the statements around it, such as an `if`. */
  statements: string[];
  /** Whatever keeps it from running or from failing, on itself or on a group around it. */
  marks: string[];
  /** How many of its assertions can fail, and what else it calls. */
  assertions: number;
  calls: string[];
  /** The code of those calls, and of its table rows. */
  inputs: string[];
}

interface Scope {
  /** The tests around the statement, innermost first, and last the rest of the file. */
  owners: [TestCase, ...TestCase[]];
  names: string[];
  /** The marks of each level. They are joined at the end, since a skip may stand below the tests that it applies to. */
  marks: string[][];
  around: string;
  inCallback: boolean;
  canFail: boolean;
  found: Map<TestCase, string[][]>;
}

const block = /^(?:statement_block|block|statement_list|class_body|(?:field_)?declaration_list)$/;
const table = /^(?:array|list|tuple|object|dictionary|literal_value|array_expression|token_tree)$/;
const noTestCode =
  /^(?:(?:future_)?import\w*|use_declaration|extern_crate_declaration|package_clause|pass_statement|hash_bang_line)$/;
const logging = /^(?:console\.|e?print|t\.Log|fmt\.|dbg$)/;

/** A file in another language, or one of data, counts as its lines. */
export async function readTestCases(path: string, text: string, isCode: boolean): Promise<TestCase[]> {
  const rest = newCase(path, []);
  if (!isCode || languageOf(path) === undefined) {
    const lines = text.split('\n').flatMap((line) => line.trim().replace(/,$/, '') || []);
    return [{ ...rest, statements: lines, inputs: lines }];
  }
  const marks = [text.match(/(?<=^\/\/)go:build .*/gm) ?? []];
  const found: Scope['found'] = new Map();
  const root = await parse(path, text.replaceAll('\r\n', '\n'));
  readBlock(root, { owners: [rest], names: [], marks, around: '', inCallback: false, canFail: true, found });
  const tests = [...found].map(([test, levels]) => ({ ...test, marks: levels.flat() }));
  const hasFocus = tests.some(({ marks }) => marks.includes('only'));
  const lastOfName = new Map(tests.map((test) => [test.names.join(), test]));
  for (const test of tests) {
    if (test.marks.includes('only')) test.marks = test.marks.filter((mark) => mark !== 'only');
    else if (hasFocus) test.marks.push('`only` on another test');
    if (languageOf(path) === 'python' && lastOfName.get(test.names.join()) !== test)
      test.marks.push('a later test of the same name');
  }
  return [rest, ...tests];
}

function newCase(path: string, names: string[]): TestCase {
  return { path, names, statements: [], marks: [], assertions: 0, calls: [], inputs: [] };
}

function readBlock(node: SyntaxNode, scope: Scope): void {
  const isInTest = scope.owners.length > 1;
  for (const statement of itemsOf(node)) {
    const declaration = isInTest || scope.around ? undefined : namedDeclaration(statement);
    if (declaration) readDeclaration(declaration, scope);
    else if (block.test(statement.item.type)) readBlock(statement.item, scope);
    else if (!isBoilerplate(statement)) readStatement(statement.item, scope);
    if (isInTest && statement.item.type === 'return_statement') return;
  }
}

function readDeclaration({ title, isGroup, body, marks, inputs }: Declaration, outer: Scope): void {
  const names = [...outer.names, title];
  const scope: Scope = { ...outer, names, marks: [...outer.marks, [...marks]], around: '', inCallback: false };
  if (!isGroup) {
    scope.owners = [newCase(outer.owners[0].path, names), ...outer.owners];
    scope.found.set(scope.owners[0], scope.marks);
  }
  for (const input of inputs) readStatement(input, scope);
  if (body) (block.test(body.type) ? readBlock : readStatement)(body, scope);
}

function readStatement(statement: SyntaxNode, scope: Scope): void {
  const mark = markOf(statement, scope);
  if (mark) return void scope.marks.at(-1)?.push(mark);
  const [owner] = scope.owners;
  const later: ((inner: Scope) => void)[] = [];
  const assertions: string[] = [];
  const head = spell(statement, (node) => {
    const declaration = calledDeclaration(node);
    if (declaration) later.push((inner) => readDeclaration(declaration, inner));
    else if (isAssertion(node)) {
      // The lists in an assertion are expected values, so a longer one is a change, and not a new case.
      assertions.push(spellWhole(node, scope));
    } else if (block.test(node.type)) later.push((inner) => readBlock(node, within(statement, node, inner)));
    else if (table.test(node.type) && !(node.type === 'token_tree' && node.text.startsWith('('))) {
      const rows = listItems(node).map((row) => row.map((part) => spellWhole(part, scope)).join(' '));
      later.push(({ around }) => {
        for (const row of rows) owner.statements.push(`${around} ${row}`);
        owner.inputs.push(rows.join());
      });
    } else {
      if (isCall(node)) count(node, scope);
      return false;
    }
    return true;
  });
  const text = [head, ...assertions].join(' ').trim();
  if (text !== '' && text !== 'await') owner.statements.push(`${scope.around} ${text}`);
  // Only tests that are declared inside the `if` depend on it.
  const isConditional = statement.type === 'if_statement' && scope.owners.length === 1;
  const marks = isConditional ? [...scope.marks, ['a condition'], []] : scope.marks;
  const inner = { ...scope, around: shortHash(scope.around + text), marks };
  for (const read of later) read(inner);
}

/** Spells a node with all that is in it, and counts its calls. */
function spellWhole(root: SyntaxNode, scope: Scope): string {
  let countedUpTo = 0;
  return spell(root, (node) => {
    // In `expect(a).toBe(a)`, the inner call is no assertion of its own.
    const isInner = node.start < countedUpTo;
    if (isAssertion(node) ? !isInner : isCall(node)) count(node, scope);
    if (isAssertion(node) && !isInner) countedUpTo = node.end;
    return false;
  });
}

function count(node: SyntaxNode, { owners, canFail }: Scope): void {
  if (!canFail) return;
  if (!isAssertion(node)) {
    if (logging.test(calleeOf(node))) return;
    owners[0].calls.push(calleeOf(node));
    owners[0].inputs.push(node.text);
  } else if (!cannotFail(node)) for (const owner of owners) owner.assertions++;
}

function within(statement: SyntaxNode, body: SyntaxNode, scope: Scope): Scope {
  const isOwnBlock = statement.children.includes(body);
  const condition = fieldOf(statement, 'condition');
  const neverRuns = isOwnBlock && condition !== undefined && /^(?:false|0)$/i.test(spell(condition));
  const swallowed = isOwnBlock && statement.children.some(swallowsFailures);
  return {
    ...scope,
    canFail: scope.canFail && !neverRuns && !swallowed,
    inCallback: scope.inCallback || findAll(statement, (node) => node === body || isFunction(node)).some(isFunction),
  };
}

function swallowsFailures(clause: SyntaxNode): boolean {
  const catchesAll = /^(?:catch\b|except\s*:|except.*\b(?:AssertionError|(?:Base)?Exception)\b)/.test(clause.text);
  if (!catchesAll || !clause.named) return false;
  return findAll(clause, (node) => isCall(node) || isAssertion(node)).every((node) => logging.test(calleeOf(node)));
}

/** A statement that only skips, or that leaves a test before its first assertion, with or without a condition. */
function markOf(statement: SyntaxNode, { owners, around, inCallback }: Scope): string | undefined {
  const isInTest = owners.length > 1;
  if (!isInTest && around !== '') return undefined;
  const isIf = /^if\b/.test(statement.text);
  if (!isIf && !/^(?:expression_statement|inner_attribute_item)$/.test(statement.type)) return undefined;
  const mayLeave = isIf && isInTest && !inCallback && owners[0].assertions === 0;
  const leaves = (node: SyntaxNode): boolean => mayLeave && /^(?:return|continue);?$/.test(node.text);
  const decides = (node: SyntaxNode): boolean => isFunction(node) || isAssertion(node) || !!skipMarkOf(node);
  const found = findAll(statement, (node) => decides(node) || leaves(node));
  const marks = found.map((node) => (leaves(node) ? 'an early return' : skipMarkOf(node)));
  return marks.includes(undefined) ? undefined : marks[0];
}

/** Imports, docstrings and the like. */
function isBoilerplate({ item }: Item): boolean {
  if (noTestCode.test(item.type) || /^(?:const|let|var)\s[^=;]*=\s*require\(/.test(item.text.slice(0, 2000)))
    return true;
  return item.type === 'expression_statement' && partsOf(item).every(isString);
}
