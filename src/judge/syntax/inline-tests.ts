import { fieldOf, parse, partsOf, type SyntaxNode } from './parse.js';

/** Rust keeps tests in the file that they test. This separates the two, so that either can be combined with another version. */
export async function splitInlineTests(text: string): Promise<{ source: string; tests: string }> {
  const parts = { source: '', tests: '' };
  let from = 0;
  for (const { item, attributes } of itemsOf(await parse('lib.rs', text)).filter(isForTests)) {
    const { start } = attributes[0] ?? item;
    parts.source += text.slice(from, start);
    parts.tests += `${text.slice(start, item.end)}\n`;
    from = item.end;
  }
  return { source: parts.source + text.slice(from), tests: parts.tests };
}

export interface Item {
  item: SyntaxNode;
  attributes: SyntaxNode[];
}

/** The statements of a block. The grammar makes Rust's attributes siblings of the item that they belong to. */
export function itemsOf(block: SyntaxNode | undefined): Item[] {
  const items: Item[] = [];
  let attributes: SyntaxNode[] = [];
  for (const item of partsOf(block)) {
    if (item.type === 'attribute_item') attributes.push(item);
    else {
      items.push({ item, attributes });
      attributes = [];
    }
  }
  return items;
}

export function isTestAttribute({ text }: SyntaxNode): boolean {
  return /^#\[(?:\w+::)*(?:test|rstest|test_case)\b/.test(text);
}

export function isForTests({ item, attributes }: Item): boolean {
  if (attributes.some((each) => isTestAttribute(each) || /^#\[cfg\((?:all\()?test\b/.test(each.text))) return true;
  const inner = item.type === 'mod_item' ? itemsOf(fieldOf(item, 'body')) : [];
  return inner.some(({ attributes }) => attributes.some(isTestAttribute));
}
