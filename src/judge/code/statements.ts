import type { Language } from './language.js';
import { is, type Node } from './node.js';

const continuation = /^(?:else|elif|except|catch|finally|as|from|\.|\?\.|\?|:|&&|\|\||\+|=|=>|->|\{)$/;
const unfinished = /^(?:[.,=+?:|&<]|=>|:=|&&|\|\||[=!]==?|else)$/;

/** Splits a block into statements. Decorators, attributes and `else` branches stay with theirs. */
export function statementsOf(nodes: Node[], language: Language): Node[][] {
  const statements: Node[][] = [];
  let current: Node[] = [];
  let decorating = false;
  for (const node of nodes) {
    const inGoHeader = language === 'go' && is(current[0], /^(?:if|for|switch)$/) && !is(current.at(-1), '{');
    const ends = is(node, ';') ? !inGoHeader : !decorating && begins(node, current, language);
    if (ends && current.length > 0) {
      statements.push(current);
      current = [];
    }
    if (current.length === 0 || node.indent !== undefined) decorating = is(node, /^[@#]$/);
    else if (node.kind === 'word' && language === 'rust') decorating = false;
    if (!(ends && is(node, ';'))) current.push(node);
  }
  return current.length > 0 ? [...statements, current] : statements;
}

function begins(node: Node, current: Node[], language: Language): boolean {
  const last = current.at(-1);
  if (language === 'python') return node.indent !== undefined && !is(node, /^(?:else|elif|except|finally)$/);
  if (is(node, continuation) || is(last, unfinished)) return false;
  if (is(current[0], /^(?:if|for|while)$/) && current.length === 2 && is(last, '(')) return false;
  if (is(last, '{') && !is(current[0], /^(?:const|let|var)$/) && (node.kind === 'word' || is(node, '#'))) {
    return !is(node, /^(?:in|of)$/);
  }
  return node.indent !== undefined;
}

/** The names that a statement assigns to, and what it assigns. */
export function assignmentIn(statement: Node[]): { names: string[]; value: Node[] } | undefined {
  const at = statement.findIndex((node) => is(node, /^:?=$/));
  const left = statement
    .slice(0, Math.max(at, 0))
    .filter((node) => !is(node, /^(?:export|pub|const|let|var|mut|static)$/));
  const typed = left.findIndex((node) => is(node, ':'));
  const targets = typed === -1 ? left : left.slice(0, typed);
  const isList = targets.every((node, index) => (index % 2 === 0 ? node.kind === 'word' : is(node, ',')));
  if (targets.length === 0 || !isList) return undefined;
  return {
    names: targets.filter(({ kind }) => kind === 'word').map(({ text }) => text),
    value: statement.slice(at + 1),
  };
}

/** The name of the function, class or type that a statement declares. */
export function declaredName(statement: Node[]): string | undefined {
  const assigned = assignmentIn(statement);
  if (assigned) return isFunction(assigned.value) ? assigned.names[0] : undefined;
  const at = statement.findIndex((node) =>
    is(node, /^(?:function|def|func|fn|class|struct|enum|trait|interface|type)$/),
  );
  if (at === -1 || is(statement[at - 1], /^[.=]$/) || is(statement[0], /^(?:import|from|go|defer|for)$/))
    return undefined;
  // A Go method has its receiver here, and a generator its star.
  const name = is(statement[at + 1], /^[(*]$/) ? statement[at + 2] : statement[at + 1];
  return name?.kind === 'word' ? name.text : undefined;
}

export function isFunction(value: Node[]): boolean {
  return is(value[0], /^(?:function|async|lambda|func|move|\|\|?)$/) || value.some((node) => is(node, '=>'));
}
