import type { Language } from '../syntax/language.js';
import { fieldOf, partsOf, type SyntaxNode } from '../syntax/parse.js';
import type { Splice } from './mutation.js';

/** Behind a condition, since compilers refuse unreachable code, or narrow no types in it. */
const throwStatements: Record<Language, string> = {
  js: "if (Math.PI) throw new Error('swarm_' + 'mutant');",
  python: 'raise RuntimeError("swarm_" + "mutant")',
  go: 'if true { panic("swarm_" + "mutant") };',
  rust: 'if true { panic!("swarm_{}", "mutant"); }',
};

const opposites = new Map(
  [
    ['===', '!=='],
    ['==', '!='],
    ['<', '>='],
    ['>', '<='],
    ['&&', '||'],
    ['and', 'or'],
    ['is', 'is not'],
    ['in', 'not in'],
    ['+', '-'],
    ['*', '/'],
    ['+=', '-='],
    ['true', 'false'],
    ['True', 'False'],
  ].flatMap(([a = '', b = '']): [string, string][] => [
    [a, b],
    [b, a],
  ]),
);
const operation =
  /^(?:binary_expression|(?:binary|boolean|comparison)_operator|augmented_assignment\w*|compound_assignment_expr|assignment_statement)$/;
const stringType = /^(?:string|(?:interpreted_)?string_literal|template_string)$/;
/** A value that is returned or given a name. One that is passed on is more often a message or a limit. */
const valueHolder = /^(?:return_\w+|variable_declarator|assignment|expression_list|(?:const|static)_item|pair)$/;

/** Makes a function fail as soon as it is called. Nothing for one that has no code. */
export function throwAtOnce(node: SyntaxNode, language: Language, text: string): Splice | undefined {
  const body = fieldOf(node, 'body');
  const statement = throwStatements[language];
  const name = fieldOf(node, 'name')?.text;
  const change = `${name ? `\`${name}\`` : 'the function'} throws at once`;
  const insertAt = (start: number, insert: string): Splice => ({ start, end: start, insert, change });
  if (body === undefined) return undefined;
  if (language === 'python') {
    // The docstring stays first, since it may hold doctests.
    const first = partsOf(body).find((part) => !/^(?:[ru]?["']|\.\.\.$|pass$)/i.test(part.text));
    if (first === undefined) return undefined;
    const indent = text.slice(text.lastIndexOf('\n', first.start) + 1, first.start);
    return insertAt(first.start, indent.trim() === '' ? `${statement}\n${indent}` : `${statement}; `);
  }
  if (!body.type.endsWith('block'))
    return insertAt(body.start, "Math.PI ? (() => { throw new Error('swarm_' + 'mutant'); })() : ");
  // A constant function in Rust can neither format a message, nor fail without failing the build.
  const isConstant = node.children.some(({ type, text }) => type === 'function_modifiers' && text.includes('const'));
  return isConstant || partsOf(body).length === 0 ? undefined : insertAt(body.start + 1, ` ${statement}`);
}

/** A change to this one node that should give another result, and most likely still compiles. */
export function smallChange(node: SyntaxNode, parent: SyntaxNode, language: Language): Splice | undefined {
  const { type, text, field } = node;
  const becomes = (insert: string, { start, end, text: old }: SyntaxNode = node): Splice => ({
    start,
    end,
    insert,
    change: `\`${old}\` becomes \`${insert}\``,
  });
  if (field === 'condition' && /^(?:if|elif|ternary)_/.test(parent.type)) {
    const inner = type === 'parenthesized_expression' ? partsOf(node)[0] : node;
    // Rust's `if let` is no expression, and a condition with an operator is changed there.
    if (inner && !inner.type.startsWith('let_') && !operation.test(inner.type))
      return becomes(language === 'python' ? `not (${inner.text})` : `!(${inner.text})`, inner);
  }
  const opposite = opposites.get(text);
  if (opposite && /^(?:true|false)$/i.test(type)) return becomes(opposite);
  if (opposite && field?.startsWith('operator') && operation.test(parent.type)) {
    const joinsText = text.startsWith('+') && parent.children.some((side) => stringType.test(side.type));
    // `a-+b` would become `a++b`, and only Python has `not in`.
    const fits = /^[+-]$/.test(text) ? !/^[+-]/.test(fieldOf(parent, 'right')?.text ?? '') : true;
    if (!joinsText && fits && (text !== 'in' || language === 'python')) return becomes(opposite);
  }
  if (!valueHolder.test(parent.type) || field === 'key') return undefined;
  if (/^(?:number|integer|int(?:eger)?_literal)$/.test(type) && /^(?:0|[1-9]\d{0,14})$/.test(text))
    return becomes(String(Number(text) + 1));
  return stringType.test(type) && /^(["'`]).*[^"'`]\1$/.test(text)
    ? becomes(`${text.slice(0, -1)}X${text.at(-1)}`)
    : undefined;
}
