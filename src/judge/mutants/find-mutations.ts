import { isForTests, itemsOf } from '../syntax/inline-tests.js';
import { type Language, languageOf } from '../syntax/language.js';
import { fieldOf, isComment, parse, partsOf, type SyntaxNode } from '../syntax/parse.js';
import type { Mutation } from './mutation.js';
import { smallChange, throwAtOnce } from './operators.js';

const functionType =
  /^(?:(?:generator_)?function_(?:declaration|expression|definition|item)|generator_function|arrow_function|method_(?:definition|declaration)|func_literal)$/;
/** Nothing in these runs as the program's own logic. */
const inert =
  /^(?:type(?:_annotation|_alias_declaration|_parameters|_arguments|_declaration|_item)?|(?:interface|ambient|use|import)_declaration|(?:future_)?import(?:_from)?_statement|(?:inner_)?attribute_item|decorator|macro_definition|assert_statement)$/;
const callType = /^(?:call|call_expression|macro_invocation)$/;
const logging =
  /^(?:(?:this|self|\w)\.)?_?(?:console|s?log|logger|logging|tracing|warnings|metrics)(?:\.|::)|^(?:debug|debug_assert\w*|dbg|trace|info|warn|error)$/i;

/** The changed functions of a file, each made to throw, and at most one fine mutation for each changed line. */
export async function findMutations(path: string, text: string, changedLines: number[]): Promise<Mutation[]> {
  const language = languageOf(path);
  if (language === undefined) return [];
  const changed = new Set(changedLines);
  const lineAt = lineFinder(text);
  const throwing = new Map<SyntaxNode, number>();
  const fine = new Map<number, Mutation>();

  const visit = (node: SyntaxNode, parent?: SyntaxNode, outer?: SyntaxNode): void => {
    if (isNotWorthTesting(node, language)) return;
    const owner = node.named && functionType.test(node.type) ? node : outer;
    const splice = parent && smallChange(node, parent, language);
    const line = lineAt(splice?.start ?? node.start);
    if (changed.has(line)) {
      if (splice && !fine.has(line) && lineAt(splice.end) === line)
        fine.set(line, { ...splice, path, line, kind: 'fine', within: owner?.start });
      // A line of brackets, or the semicolon after a logging call, is no change to what the function does.
      const isCode = node.children.length === 0 && /[^\s()[\]{};,]/.test(node.text);
      if (owner && isCode && !throwing.has(owner)) throwing.set(owner, line);
    }
    for (const child of childrenOf(node, language)) visit(child, node, owner);
  };
  visit(await parse(path, text));

  const throws = [...throwing].flatMap(([node, line]): Mutation[] => {
    const splice = throwAtOnce(node, language, text);
    return splice ? [{ ...splice, path, line, kind: 'throw', within: node.start }] : [];
  });
  return [...throws, ...fine.values()];
}

/** Code that nobody would write a test for. */
function isNotWorthTesting(node: SyntaxNode, language: Language): boolean {
  if (isComment(node) || (node.named && inert.test(node.type))) return true;
  if (node.type === 'expression_statement') return partsOf(node).every(({ type }) => type === 'string');
  if (language === 'python' && node.type === 'if_statement')
    return /^(?:__name__ *==|(?:\w+\.)?TYPE_CHECKING$)/.test(fieldOf(node, 'condition')?.text ?? '');
  if (!callType.test(node.type)) return false;
  const callee = (fieldOf(node, 'function') ?? fieldOf(node, 'macro'))?.text.slice(0, 100) ?? '';
  // Outside Rust's macros, a bare `error(…)` or `info(…)` is the program's own function.
  return logging.test(callee) && (language === 'rust' || callee === 'debug' || callee.includes('.'));
}

function childrenOf(node: SyntaxNode, language: Language): SyntaxNode[] {
  if (language !== 'rust' || !/^(?:source_file|declaration_list)$/.test(node.type)) return node.children;
  return itemsOf(node).flatMap((each) => (isForTests(each) ? [] : each.item));
}

function lineFinder(text: string): (offset: number) => number {
  const lines = new Uint32Array(text.length + 1);
  for (let offset = 0, line = 1; offset <= text.length; offset++) {
    lines[offset] = line;
    if (text[offset] === '\n') line++;
  }
  return (offset) => lines[offset] ?? 0;
}
