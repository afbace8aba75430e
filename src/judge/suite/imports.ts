import type { Language } from '../code/language.js';
import { is, type Node, spell, valuesIn, wordsIn } from '../code/node.js';
import { statementsOf } from '../code/statements.js';

const keyword = /^(?:import|export|from|as|type|const|let|var|await|require|default)$/;

export interface Imports {
  /** Each imported name, and where it comes from. */
  origins: Map<string, string>;
  /** The statements that import nothing. */
  rest: Node[];
}

/** Reads the imports at the top level of a file. */
export function readImports(nodes: Node[], language: Language): Imports {
  const statements = statementsOf(nodes, language).map((code) => ({ code, bound: bindingsIn(code, language) }));
  return {
    origins: new Map(statements.flatMap(({ bound }) => bound)),
    rest: statements.flatMap(({ code, bound }) => (bound.length > 0 ? [] : code)),
  };
}

function bindingsIn(statement: Node[], language: Language): [name: string, origin: string][] {
  const bind = (names: Node[], origin: string): [string, string][] =>
    wordsIn(names).flatMap((name) => (keyword.test(name) ? [] : [[name, origin]]));
  if (language === 'js') {
    const at = statement.findIndex(
      (node, at) => is(node, /^(?:from|require|import)$/) && at > 0 && !is(statement[at - 1], '.'),
    );
    const [path] = at === -1 ? [] : valuesIn(statement.slice(at));
    // A test that moves to another folder spells the same module otherwise.
    return path === undefined ? [] : bind(statement.slice(0, at), path.replace(/^(?:\.+\/)+|\.[cm]?[jt]sx?$/g, ''));
  }
  if (!is(statement[0], /^(?:import|from|use)$/)) return [];
  if (language === 'go') return valuesIn(statement).map((path) => [path.replace(/.*\//, ''), path]);
  const at = is(statement[0], 'from') ? statement.findIndex((node) => is(node, 'import')) : -1;
  return bind(statement.slice(at), spell(statement.slice(0, at)));
}
