import { Language as Grammar, Parser, type TreeCursor } from 'web-tree-sitter';
import { readPackageFile } from '../../config/package.js';
import { languageOf } from './language.js';

/** A plain copy of a tree-sitter node. It is quicker to walk than the original, and needs no freeing. */
export interface SyntaxNode {
  type: string;
  /** What it is to its parent, such as `name` or `body`. */
  field: string | null;
  /** False for keywords and punctuation. */
  named: boolean;
  /** Its place in the text, in UTF-16 units. */
  start: number;
  end: number;
  text: string;
  children: SyntaxNode[];
}

/** Anything deeper stays one leaf, so that generated code cannot overflow the stack. */
const deepest = 400;
const parsers = new Map<string, Promise<Parser>>();
let runtime: Promise<void> | undefined;

/** Only for the syntax thread. A file in an unknown language is read as JavaScript, which covers JSON too. */
export async function parse(path: string, text: string): Promise<SyntaxNode> {
  const name = grammarOf(path);
  const parser = parsers.get(name) ?? loadParser(name);
  parsers.set(name, parser);
  const tree = (await parser).parse(text);
  if (tree === null) throw new Error(`Could not parse ${path}`);
  const cursor = tree.walk();
  try {
    return copy(cursor, text, 0);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

export function fieldOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}

export function isComment({ type }: SyntaxNode): boolean {
  return type.endsWith('comment');
}

/** A node's children, without keywords, punctuation and comments. */
export function partsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter((child) => child.named && !isComment(child)) ?? [];
}

/** The outermost nodes that match, from this one down. */
export function findAll(node: SyntaxNode, matches: (node: SyntaxNode) => boolean): SyntaxNode[] {
  return matches(node) ? [node] : node.children.flatMap((child) => findAll(child, matches));
}

function grammarOf(path: string): string {
  if (/\.[cm]?tsx?$/.test(path)) return path.endsWith('x') ? 'tsx' : 'typescript';
  const language = languageOf(path) ?? 'js';
  return language === 'js' ? 'javascript' : language;
}

async function loadParser(name: string): Promise<Parser> {
  runtime ??= Parser.init({ wasmBinary: readPackageFile('dist/grammars/web-tree-sitter.wasm') });
  await runtime;
  return new Parser().setLanguage(await Grammar.load(readPackageFile(`dist/grammars/tree-sitter-${name}.wasm`)));
}

function copy(cursor: TreeCursor, source: string, depth: number): SyntaxNode {
  const { nodeType: type, currentFieldName: field, nodeIsNamed: named, startIndex: start, endIndex: end } = cursor;
  const children: SyntaxNode[] = [];
  if (depth < deepest && cursor.gotoFirstChild()) {
    do children.push(copy(cursor, source, depth + 1));
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return { type, field, named, start, end, text: source.slice(start, end), children };
}
