import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseYaml } from '../../src/config/yaml/parse.js';
import { SwarmError } from '../../src/error/swarm-error.js';

const pieces = [
  'npm',
  'a',
  ' ',
  ' ',
  ': ',
  ' #',
  '"',
  "'",
  '*',
  '!',
  '[',
  ']',
  '{',
  '}',
  ',',
  '-',
  '\n',
  '&',
  '$',
  '\\',
  '|',
  'é',
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => `x${parts.join('')}x`);

test('leaves the meaning of well-formed YAML alone', () => {
  const data = fc.record({
    base: text,
    setup: fc.array(text),
    scope: fc.array(text.filter((glob) => !glob.includes('\n'))),
    checks: fc.array(fc.record({ run: text })),
  });
  const property = fc.property(data, fc.constantFrom('block', 'flow' as const), (value, collectionStyle) => {
    expect(parseYaml(stringify(value, { collectionStyle }), 'swarm.yaml').data).toEqual(value);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('answers any text with data or an input error', () => {
  const property = fc.property(fc.array(fc.constantFrom(...pieces, 'scope: ', '\n- ', '：', '\t')), (parts) => {
    try {
      parseYaml(parts.join(''), 'swarm.yaml');
    } catch (error) {
      expect(error).toBeInstanceOf(SwarmError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  '! grep -q TODO src/a.ts',
  'grep -q "state: done" out.txt',
  "grep -q 'a #b' out.txt",
  '[ -f dist/app.js ]',
  '[ -f a ] && echo ok',
  '"./my script" --all',
  'npm run test:unit',
])('keeps the unquoted command %s whole', (command) => {
  const source = `verify: ${command}  # why\nchecks:\n  - ${command}\n  - run: ${command}\n`;
  expect(parseYaml(source, 'a').data).toEqual({ verify: command, checks: [command, { run: command }] });
});

test.each([
  ['scope: *.md', '*.md'],
  ['scope: {src,test}/**', '{src,test}/**'],
  [
    'scope: [**/*.ts, src/{a,b}/**, app/[id]/page.tsx, !*.snap] # why',
    ['**/*.ts', 'src/{a,b}/**', 'app/[id]/page.tsx', '!*.snap'],
  ],
  ['scope: [\n  *.md, # docs\n  "a, b"\n]', ['*.md', 'a, b']],
  ['SCOPE：\n\t- **/*.ts\n\t- src', ['**/*.ts', 'src']],
  ['scope:[src、test]', ['src', 'test']],
])('reads %j', (source, scope) => {
  expect(parseYaml(source, 'a').data).toEqual({ scope });
});

test.each([
  [`verify: "grep -F '{ a, scope: [x] }' f"`, "grep -F '{ a, scope: [x] }' f"],
  ['verify: \'grep -F "a, paths: [x]" f\'', 'grep -F "a, paths: [x]" f'],
  ["verify: grep -F 'a, copy: [x]' f", "grep -F 'a, copy: [x]' f"],
  ['verify: |\n  cat > f <<END\n  paths: [*.md]\n  END\n', 'cat > f <<END\npaths: [*.md]\nEND\n'],
  [
    'verify: [{ run："grep a, b：c, write: [x]", paths: [*.md] }]',
    [{ run: 'grep a, b：c, write: [x]', paths: ['*.md'] }],
  ],
])('repairs nothing inside the value of %j', (source, verify) => {
  expect(parseYaml(`scope: [*.md, it's/{a,b}/[id]/**]\n${source}`, 'a').data).toEqual({
    scope: ['*.md', "it's/{a,b}/[id]/**"],
    verify,
  });
});
