import { forEachChild, parse, type SyntaxNode } from 'unbash';

export type Quoting = 'none' | 'single' | 'double' | 'document';

/** One UTF-16 unit of a command as the shell sees it, once quotes and escapes are gone. */
export interface Letter {
  value: string;
  /** Its place in the command, with its backslash. */
  start: number;
  end: number;
  quoting: Quoting;
  /** Where the quote that holds it was opened. */
  openedAt: number;
}

export const MARKS: Record<Quoting, string> = { none: '', single: "'", double: '"', document: '' };

const QUOTING: Partial<Record<SyntaxNode['type'], Quoting>> = {
  SingleQuoted: 'single',
  DoubleQuoted: 'double',
  HereDocBody: 'document',
  CommandExpansion: 'none',
};

export function shellLetters(command: string): Letter[] {
  const letters = command
    .split('')
    .map((value, start): Letter => ({ value, start, end: start + 1, quoting: 'none', openedAt: 0 }));
  const dropped = new Set<number>();
  const visit = (node: SyntaxNode): void => {
    // Backticks with escapes inside are parsed from a copy, whose positions are not this command's.
    if (node.type === 'Script' && node.source !== undefined) return;
    const quoting = QUOTING[node.type];
    if (quoting)
      for (const letter of letters.slice(node.pos, node.end)) Object.assign(letter, { quoting, openedAt: node.pos });
    for (const at of [node.pos, node.end - 1]) if (quoting && command[at] === MARKS[quoting]) dropped.add(at);
    forEachChild(node, visit);
  };
  visit(parse(command));
  for (const [at, { value, quoting, start, end }] of letters.entries()) {
    const next = letters[at + 1];
    if (value !== '\\' || end - start > 1 || next === undefined) continue;
    if (quoting === 'none' || (quoting === 'double' && /["\\$`]/.test(next.value))) {
      dropped.add(at);
      next.start = at;
      if (next.value === '\n') dropped.add(at + 1);
    }
  }
  return letters.filter((_, at) => !dropped.has(at));
}
