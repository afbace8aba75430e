import type { Language } from './language.js';
import { is, type Node, splitAt, wordsIn } from './node.js';
import { assignmentIn, declaredName, statementsOf } from './statements.js';

export interface Definition {
  name: string;
  nodes: Node[];
}

/** A file's functions, types, methods and constants. Local variables are left out. */
export function definitionsIn(nodes: Node[], language: Language): Definition[] {
  return statementsOf(nodes, language).flatMap((statement): Definition[] => {
    const holdsMembers = statement.some((node) => is(node, /^(?:class|impl|mod|namespace|exports)$/));
    const body = statement.findLast((node) => is(node, '{'));
    const name = declaredName(statement) ?? assignmentIn(statement)?.names[0] ?? memberName(statement);
    const members = holdsMembers && body ? membersOf(body, statement, language) : [];
    const imported = statement.some((node) => is(node, /^(?:require|import)$/));
    return name === undefined || imported ? members : [{ name, nodes: statement }, ...members];
  });
}

/** The names that a JavaScript module exports. Of a list or an object, all its words. */
export function exportsIn(nodes: Node[]): string[] {
  return statementsOf(nodes, 'js')
    .filter((statement) => statement.some((node) => is(node, /^exports?$/)))
    .flatMap((statement) => {
      const name = is(statement[0], 'export') ? declaredName(statement) : undefined;
      return name === undefined ? wordsIn(statement) : [name];
    });
}

function membersOf(body: Node, statement: Node[], language: Language): Definition[] {
  if (!statement.some((node) => is(node, 'exports'))) return definitionsIn(body.children, language);
  if (!is(statement.at(-2), '=')) return [];
  return splitAt(body.children, ',').flatMap((entry) =>
    entry[0] && entry.length > 1 ? [{ name: entry[0].text, nodes: entry }] : [],
  );
}

/** `exports.name = …`, or a method of a JavaScript class. */
function memberName(statement: Node[]): string | undefined {
  const exported = statement.findIndex((node) => is(node, 'exports'));
  if (exported !== -1) return is(statement[exported + 1], '.') ? statement[exported + 2]?.text : undefined;
  const name = statement[statement.findIndex((node) => is(node, '(')) - 1];
  const isMethod =
    is(statement.at(-1), '{') && name?.kind === 'word' && !is(statement[0], /^(?:if|for|while|switch|with)$/);
  return isMethod ? name.text : undefined;
}
