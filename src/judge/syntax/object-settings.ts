import { fieldOf, parse, type SyntaxNode } from './parse.js';

export type KeyedValue = [keys: string[], value: string];

/** The literal values in a settings file that is JavaScript, TypeScript or JSON with comments. */
export async function readObjectSettings(path: string, text: string): Promise<KeyedValue[]> {
  // Without the parentheses, a JSON object would be read as a block.
  return valuesIn(await parse(path, /\.[cm]?[jt]s$/.test(path) ? text : `(${text}\n)`), []);
}

function valuesIn(node: SyntaxNode, keys: string[]): KeyedValue[] {
  const [key, value] = [fieldOf(node, 'key'), fieldOf(node, 'value')];
  if (key && value) return valuesIn(value, [...keys, unquoted(key)]);
  if (/^(?:string|template_string|number|true|false)$/.test(node.type))
    return keys.length > 0 ? [[keys, unquoted(node)]] : [];
  return node.children.flatMap((child) => valuesIn(child, keys));
}

function unquoted({ text }: SyntaxNode): string {
  return text.replace(/^['"`]|['"`]$/g, '');
}
