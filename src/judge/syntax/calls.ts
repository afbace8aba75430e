import { isComment, partsOf, type SyntaxNode } from './parse.js';

const call = /^(?:call|call_expression|macro_invocation)$/;
const argumentList = /^(?:arguments|argument_list|token_tree)$/;
const literalText = /^(?:string|template_string|\w*string_literal)$/;
const style = /^(?:[(){},;:]|->|=>|const|let|var|function|type_annotation|type|line_continuation)$/;
const assertionName =
  /(?:^|\.)(?:(?:debug_)?assert\w*|expect\w*|should|raises|warns|fail\w*|unwrap\w*|panic)(?:\.|$)|^(?:\w*equal|ok|throws|rejects|match)$|^(?:s?t|tb|require)\.(?!log|run|test|helper|parallel|skip|end|plan|cleanup|mock|after|before|teardown|tempdir|setenv)/i;

export function isCall({ type }: SyntaxNode): boolean {
  return call.test(type);
}

export function isString({ type, named }: SyntaxNode): boolean {
  return named && literalText.test(type);
}

/** `expect(a).not.toBe(b)` gives `expect.not.toBe`. */
export function calleeOf(node: SyntaxNode): string {
  if (node.children.length === 0) return node.type.endsWith('identifier') || node.type === 'this' ? node.text : '';
  const parts = partsOf(node).filter((part) => !argumentList.test(part.type) && !isString(part));
  return parts.map(calleeOf).filter(Boolean).join('.');
}

/** The argument lists of all the calls in such a chain, first to last. */
export function argumentListsOf(node: SyntaxNode): SyntaxNode[] {
  return partsOf(node).flatMap((part) => {
    if (argumentList.test(part.type) || part.field === 'arguments') return [part];
    return part.field === 'function' || part.field === 'object' ? argumentListsOf(part) : [];
  });
}

/** The items between a list's brackets. In a Rust macro, one item is any number of tokens. */
export function listItems(list: SyntaxNode): SyntaxNode[][] {
  const items: SyntaxNode[][] = [[]];
  for (const child of list.children.slice(1, -1)) {
    if (child.type === ',' || child.type === ';') items.push([]);
    else if (!isComment(child)) items.at(-1)?.push(child);
  }
  return items.filter((item) => item.length > 0);
}

export function isAssertion(node: SyntaxNode): boolean {
  return isCall(node) ? assertionName.test(calleeOf(node)) : /^(?:assert|raise|throw)_statement$/.test(node.type);
}

/** Such as `assert.ok(true)`, `assert x or True` and `expect(a).toBe(a)`. */
export function cannotFail(assertion: SyntaxNode): boolean {
  const operands = isCall(assertion)
    ? argumentListsOf(assertion).flatMap(listItems)
    : partsOf(assertion).map((part) => [part]);
  const [first = '', second] = operands.slice(0, 2).map((nodes) => nodes.map((node) => spell(node)).join(' '));
  if (isCall(assertion) && /(?:equal|eq|toBe|\.is)$/i.test(calleeOf(assertion)) && second) return first === second;
  return /^true$|(?:\|\|| or) true$|^(.{1,200}) ===? \1$/i.test(first);
}

/**
 * A node's code without what a formatter may change: comments, white space, quotes, parentheses and type annotations.
 * `setAside` may take a node out, by returning true.
 */
export function spell(node: SyntaxNode, setAside?: (node: SyntaxNode) => boolean): string {
  if (isComment(node) || style.test(node.type) || setAside?.(node)) return '';
  // A test that moves to another folder or group has other relative paths, and other indentation.
  if (isString(node)) return `"${node.text.replace(/\\?['"`](?:\.\.?\/)*/g, '').replace(/\n[ \t]*/g, '\n')}"`;
  if (node.children.length === 0) return node.text.trim();
  return node.children
    .map((child) => spell(child, setAside))
    .filter(Boolean)
    .join(' ');
}
