/** A token, or a bracketed group of them. Comments and layout are gone, so reformatting changes nothing. */
export interface Node {
  kind: 'word' | 'string' | 'number' | 'sign' | 'group';
  /** A string's content without its quotes, or a group's opening bracket. */
  text: string;
  children: Node[];
  /** The indentation, if the node is the first on its line. */
  indent?: number;
  start: number;
  end: number;
}

const closing: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** Whether the node is this word or sign, or a group that opens with it. */
export function is(node: Node | undefined, text: string | RegExp): boolean {
  if (node === undefined || node.kind === 'string') return false;
  return typeof text === 'string' ? node.text === text : text.test(node.text);
}

export function flatten(nodes: Node[], into: Node[] = []): Node[] {
  for (const node of nodes) {
    into.push(node);
    flatten(node.children, into);
  }
  return into;
}

/** One spelling for all the ways to lay the same code out. `show` can replace a token's text. */
export function spell(nodes: Node[], show: (node: Node) => string | undefined = (): undefined => undefined): string {
  return nodes
    .filter((node, at) => !is(node, ';') && !(is(node, ',') && at === nodes.length - 1))
    .map((node) => {
      if (node.kind === 'group') return `${node.text} ${spell(node.children, show)} ${closing[node.text]}`;
      return show(node) ?? (node.kind === 'string' ? JSON.stringify(node.text) : node.text);
    })
    .join(' ');
}

/** As `spell`, with every string emptied, so that a pattern matches only code. */
export function spellCode(nodes: Node[]): string {
  return spell(nodes, (node) => (node.kind === 'string' ? '""' : undefined));
}

export function splitAt(nodes: Node[], separator: string | RegExp): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (is(node, separator)) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts.filter((part) => part.length > 0);
}

export function isValue(node: Node): boolean {
  return node.kind === 'string' || node.kind === 'number';
}

export function valuesIn(nodes: Node[]): string[] {
  return flatten(nodes)
    .filter(isValue)
    .map(({ text }) => text);
}

export function wordsIn(nodes: Node[]): string[] {
  return flatten(nodes)
    .filter(({ kind }) => kind === 'word')
    .map(({ text }) => text);
}

/** The names that are called, as functions or as methods. */
export function callsIn(nodes: Node[]): string[] {
  return nodes.flatMap((node, at) => {
    if (node.kind === 'group') return callsIn(node.children);
    return node.kind === 'word' && is(nodes[at + 1], '(') ? [node.text] : [];
  });
}
