import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCommands } from '../../src/shell/parse.js';
import { quoteWord } from '../../src/shell/script.js';

const outline = (script) =>
  parseCommands(script)
    .map(({ words, next, negated, within }) =>
      [...within.map((kind) => `[${kind}]`), negated ? '!' : [], ...words, next].flat().join(' '),
    )
    .join(' ');

test.each([
  ['a && b || c |& d; e &\nf # g', 'a && b || c | d ; e & f ;'],
  ['(cd x; make) || true', '[subshell] cd x ; [subshell] make || true ;'],
  ['if ! a; then b; else c; fi && d', '[condition] ! a ; [branch] b && [branch] c && d ;'],
  [`bash -lc 'npm test | tail' && e`, '[sh -c] npm test | [sh -c] tail && e ;'],
  ['cat > a <<END\nnpm test\nEND\nb', 'cat ; b ;'],
  ['f() { a; }\nfor x in 1; do b; done', '[function] [group] a ; [loop] b ;'],
])('%j is %s', (script, expected) => {
  expect(outline(script)).toBe(expected);
});

test('keeps assignments, redirects and substitutions apart from the words', () => {
  expect(parseCommands(`true; A='1 2' run "$(b c)" 2>&1 >'o p'`)[1]).toMatchObject({
    assignments: ['A=1 2'],
    words: ['run', '$(b c)'],
    redirects: [
      { operator: '2>&', target: '1' },
      { operator: '>', target: 'o p' },
    ],
    substitutions: [{ words: ['b', 'c'] }],
    start: 6,
  });
});

test('reads back any quoted words, and never throws', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab \n\'"\\$`(){}<>|&;#!=é') });
  const property = fc.property(fc.array(text), (words) => {
    expect(parseCommands(['echo', ...words].map(quoteWord).join(' '))[0]?.words).toEqual(['echo', ...words]);
    parseCommands(words.join(' '));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
