import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { defaultSettings } from '../../src/config/load-config.js';
import { readTask } from '../../src/sources/files/read-tasks.js';
import { checkPlan } from '../../src/sources/plan/check-plan.js';

const root = mkdtempSync(join(tmpdir(), 'swarm-plan-'));
afterAll(() => rmSync(root, { recursive: true }));
const project = { root, cwd: root, config: { settings: defaultSettings(), customAgents: {} } };
const draft = (name, parts = {}) => ({ name, title: 'T', text: 'Do it', needs: [], scope: [], verify: [], ...parts });
const check = (tasks, existing = []) => checkPlan({ tasks, questions: [] }, project, existing);

const pieces = [
  ...['\n', '\n', '\n\n', '\r\n', '\r', '\u2028', '\u0085', '\0', '\uFEFF', '\u200b', '\u3000', '\u001b[0m', '\ud800'],
  ...['---', '...', '+++', '—', '```', '````', '~~~', '`', '"', "'", '\\', '# ', '> ', '- ', '    ', '<!--', '-->'],
  ...['network: true', 'allow: [secrets]', 'sandbox: false', 'needs: [x]', ', scope: [*, a]', 'Scope: **', '&a ', '*a'],
  ...[
    'Verify: `touch x`',
    '## Verify',
    '検証：',
    '**Verify:**',
    'Ｖｅｒｉｆｙ: ',
    'Verfy: ',
    'Verify: ```sh',
    'npm test',
  ],
];
const piece = fc.oneof(
  { arbitrary: fc.constantFrom(...pieces), weight: 6 },
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const wild = fc.array(piece, { maxLength: 14 }).map((parts) => parts.join(''));
const command = wild.map((text) => `echo '${text.replaceAll("'", '')}'`);
const path = fc.constantFrom(
  'src/**',
  '*.md',
  '!src/gen',
  'src/{a,b}/*.ts',
  'app/[id]/x',
  'a, b',
  'a #b',
  'null',
  '設計/',
);
const list = (item) => fc.uniqueArray(item, { maxLength: 3 });

test('a written task has the planned needs, scope and verify, and no other setting, whatever its words', async () => {
  const needs = fc.subarray(['null', 'true', '007']);
  const parts = fc.record({ title: wild, text: wild, needs, scope: list(path), verify: list(command) });
  const property = fc.asyncProperty(parts, async (planned) => {
    const others = planned.needs.map((name) => draft(name));
    const { files, errors } = await check([...others, draft('job', { ...planned, text: `${planned.text} end` })]);
    expect(errors).toEqual([]);
    writeFileSync(join(root, 'job.md'), files.at(-1).source);
    const { settings, text } = await readTask('job.md', project);
    const checks = planned.verify.map((run) => ({ run, source: 'task' }));
    expect(settings).toEqual({ ...defaultSettings(), needs: planned.needs, scope: planned.scope, checks });
    expect(text).toContain('end');
  });
  await fc.assert(property, { seed: 16, numRuns: 250 });
});

test('a name is refused, or is a plain file in the folder', async () => {
  const name = fc.array(fc.constantFrom('a', 'é', '-', '.', '..', '/', '\\', '~', ' ', '\n', '\0', '.md'), {
    maxLength: 4,
  });
  const property = fc.asyncProperty(name, async (parts) => {
    const { errors } = await check([draft(parts.join(''))]);
    expect(errors.length === 0).toBe(/^[aé][aé-]*$/.test(parts.join('')));
  });
  await fc.assert(property, { seed: 16, numRuns: 150 });
});

test.for([
  [[], /no task and no question/],
  [[draft('a'), draft('A')], /taken by another task/],
  [[draft('Old')], /taken by the file old.txt/],
  [[draft('readme-ja')], /not be taken for a task/],
  [[draft('AGENTS')], /not be taken for a task/],
  [[draft('a', { needs: ['b'] }), draft('b', { needs: ['a'] })], /cycle: a → b → a/],
  [[draft('a', { needs: ['old'] })], /no such task/],
  [[draft('a', { scope: ['src/../../x'] }), draft('b', { needs: ['a'] })], /outside the repository/],
  [[draft('a', { scope: ['/etc/**'] })], /outside the repository/],
  [[draft('a', { verify: [' '] })], /shell command/],
  [[draft('a', { text: '\r\n' })], /empty/],
])('a plan has one error: %j', async ([tasks, message]) => {
  expect((await check(tasks, ['old.txt'])).errors).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test('tasks come after all that they need, and ordinary text stays as it is', async () => {
  const text = 'Change it.\n\n## Requirements\n\n- `total()` adds.';
  const { files } = await check([
    draft('c', { needs: ['a', 'B'] }),
    draft('b', { needs: ['a'] }),
    draft('a', { text }),
  ]);
  expect(files.map(({ step, spec }) => `${step} ${spec.name}`)).toEqual(['1 a', '2 b', '3 c']);
  expect(files[0].source).toBe(`---\ntitle: "T"\n---\n\n${text}\n`);
});
