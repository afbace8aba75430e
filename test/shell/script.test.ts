import { execa } from 'execa';
import { expect, test } from 'vitest';
import { failFast } from '../../src/shell/script.js';

test.each([
  ['false\ntrue', false],
  ['! true\ntrue', false],
  ['false && true\ntrue', false],
  ['false\ntrue || true', false],
  ['true # a comment\nfalse', false],
  ['for x in a b; do\n  false\ndone\ntrue', false],
  ['false; true\ntrue;\nfalse', false],
  ["true;\n\n# it's fine\ntrue", true],
  ['sleep 0 &\ntrue', true],
  ['cd /\ntest "$PWD" = /', true],
  ['test a = \\\n  a\n# done', true],
  ['grep -q a <<END\na\nEND', true],
])('%j passes: %s', async (script, passes) => {
  expect((await execa('sh', ['-c', failFast(script)], { reject: false })).failed).toBe(!passes);
});
