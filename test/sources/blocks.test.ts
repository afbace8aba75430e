import fc from 'fast-check';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { blocksOf } from '../../src/sources/files/blocks.js';

const line = fc.constantFrom(
  ...['', '', '', 'text', '- a', '1. b', '2. c', '  d', '    e', '> f', '# G', '===', '---'],
  ...['```', '```sh', '  ```', '- ```', '> ```', '~~~', '<!--', '-->', '<div>', '<pre>'],
);

function spansIn(node: Nodes): string[] {
  if (!['code', 'heading', 'html'].includes(node.type)) return 'children' in node ? node.children.flatMap(spansIn) : [];
  // Indented code is plain text to a task, and is not looked for.
  return node.type === 'code' && !node.lang
    ? []
    : [`${node.type} ${node.position?.start.line} ${node.position?.end.line}`];
}

test('parsing piece by piece finds the blocks that parsing the whole text does', () => {
  fc.assert(
    fc.property(fc.array(line, { maxLength: 20, size: 'max' }), (lines) => {
      const found = blocksOf(lines)
        .filter(({ node }) => node.type !== 'code' || node.lang)
        .map(({ node, start, end }) => `${node.type} ${start + 1} ${end}`);
      expect(found.sort()).toEqual(spansIn(fromMarkdown(lines.join('\n'))).sort());
    }),
    { seed: 1, numRuns: 400 },
  );
});
