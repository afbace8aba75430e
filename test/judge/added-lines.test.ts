import { expect, test } from 'vitest';
import { addedLineFindings } from '../../src/judge/lines/added-lines.js';
import { jwt, keys, privateKey, publicKey, random } from '../redact/fakes.js';

const file = (path: string, text: string, removed: string[] = []) => ({
  path,
  added: text.split('\n').map((line, index) => ({ number: index + 1, text: line })),
  removed,
});
const options = { knownSecrets: ['swordfish-pie'], allowSecrets: false };
const codes = (path: string, text: string) => addedLineFindings([file(path, text)], options).map(({ code }) => code);

test.each(Object.entries({ ...keys, 'private key': privateKey }))(
  'names the file, line and kind of a %s',
  (kind, key) => {
    expect(addedLineFindings([file('a.ts', `\nconst token = \`${key}\`;`)], options)).toEqual([
      { code: 'secret_added', severity: 'error', path: 'a.ts', message: `a.ts:2 adds a secret (${kind})` },
    ]);
  },
);

test.each([
  `const clientSecret = '${random(32)}';`,
  `API_KEY=${random(32, 'hex', '0123456789abcdef')}`,
  `password: ${random(14)}`,
  'password = "qm!vd#KR%tw^hx&Pz"',
  'url = "postgres://app:w1nter-sea@db.shop.io/app"',
  `headers = { Authorization: 'Bearer ${random(40)}' }`,
  'connect("swordfish-pie")',
  `API_KEY=${['7c1e52a0', '9b3f', '4d68', 'a1f7', '3e85c2d94b06'].join('-')}`,
  `const blob = '${btoa('swordfish-pie')}';`,
  JSON.stringify({ key: privateKey }),
])('rejects secret %#', (text) => {
  expect(codes('a.ts', text)).toEqual(['secret_added']);
});

test.each([
  `OPENAI_API_KEY=sk-${'x'.repeat(40)}`,
  'API_KEY=your-key-here',
  `id = AKIA${'IOSFODNN7EXAMPLE'}`,
  'token: <token>',
  'postgres://user:password@localhost/app',
  `token = 'ghp_${'abcdefghijklmnopqrstuvwxyz0123456789'}'`,
  `const fakeToken = '${random(32)}';`,
  "password = 'hunter2'",
  `secret: ${btoa('my-test-secret-value')}`,
  `token = '${jwt({ name: 'John Doe' })}'`,
  `"integrity": "sha512-${random(86)}=="`,
  `nextPageToken: '${random(32)}'`,
  `password: '$2b$10$${random(53)}'`,
  privateKey.replace(/\n[\s\S]*\n/, '\n...\n'),
  publicKey,
  `http://example.com/cb#access_token=${random(22)}`,
])('accepts look-alike %#', (text) => {
  expect(codes('a.ts', text)).toEqual([]);
});

test('accepts a secret that only moved', () => {
  const text = `${keys['npm token']}\n${privateKey}`;
  const files = [file('new.ts', text.replace(/^/gm, '  ')), file('old.ts', '', text.split('\n'))];
  expect(addedLineFindings(files, options)).toEqual([]);
});

test('only warns where secrets are allowed', () => {
  const findings = addedLineFindings([file('a.ts', keys['npm token'])], { ...options, allowSecrets: true });
  expect(findings).toMatchObject([{ severity: 'warning' }]);
});

const conflict = '<<<<<<< HEAD\na();\n=======\nb();\n>>>>>>> topic';

test.each([
  ['a.ts', conflict],
  ['a.ts', `${conflict}\n`.replaceAll('\n', '\r\n')],
  ['a.ts', 'a();\n||||||| base\nb();'],
  ['a.ts', 'b();\n>>>>>>> topic'],
  ['a.ts', 'a();\n=======\nb();'],
  ['a.ts', `// a \` here\n${conflict}\n// and \` here`],
  ['a.md', `\`\`\`\ncode\n\`\`\`\n${conflict}\n\`\`\`\ncode\n\`\`\``],
])('rejects markers in %s: %j', (path, text) => {
  expect(codes(path, text)).toEqual(['conflict_markers']);
});

test.each([
  ['a.md', 'Install\n======='],
  ['a.rst', '=======\nInstall\n======='],
  ['a.py', 'Returns\n=======\nthe sum'],
  ['a.md', `\`\`\`text\n${conflict}\n\`\`\``],
  ['a.ts', `const text = \`\n${conflict}\n\`;`],
  ['a.ts', `const text = ${JSON.stringify(conflict)};`],
  ['a.py', `text = """\n${conflict}\n"""`],
  ['a.rs', `let text = r#"\n${conflict}\n"#;`],
  ['a.sh', `cat <<'EOF'\n${conflict}\nEOF`],
  ['test/fixtures/conflict.txt', conflict],
])('accepts %s: %j', (path, text) => {
  expect(codes(path, text)).toEqual([]);
});
