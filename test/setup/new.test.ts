import { readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.js';
import { pathMatcher } from '../../src/config/path-patterns.js';
import { fillTemplate } from '../../src/setup/new/fill.js';
import { newTasks } from '../../src/setup/new/new-tasks.js';
import { listTemplates } from '../../src/setup/new/templates.js';
import { parseTask } from '../../src/sources/files/parse-task.js';
import { readTasks } from '../../src/sources/files/read-tasks.js';
import { scratch } from '../config/scratch.js';

async function repository(files) {
  const root = await scratch(files);
  await execa('git', ['init', '--quiet'], { cwd: root });
  return root;
}

const tasksIn = async (root, files = ['tasks']) =>
  readTasks(files, { cwd: root, root, config: await loadConfig(root) });
const shell = async (script, cwd) => (await execa('sh', ['-ec', script], { cwd })).stdout;

test('every shipped template makes a task, with a check or without', async () => {
  const cwd = await repository({});
  const { templates } = await listTemplates({ cwd });
  expect(templates.length).toBeGreaterThan(3);
  for (const { name: template, required } of templates) {
    const set = Object.fromEntries(required.map((key) => [key, 'src/a.ts']));
    await newTasks({ cwd, template, set, name: `${template}-bare` });
    await newTasks({ cwd, template, set: { ...set, check: 'npm test -- "a b"' } });
  }
  const tasks = await tasksIn(cwd);
  expect(tasks).toHaveLength(templates.length * 2);
  for (const { name, text, settings } of tasks) {
    expect(text).not.toContain('{{');
    expect(settings.checks.map(({ run }) => run)).toEqual(name.endsWith('-bare') ? [] : ['npm test -- "a b"']);
  }
});

test('--each writes one task a file, whatever its name, and leaves ignored files out', async () => {
  const names = [
    'a/b.ts',
    'a-b.ts',
    'A-B.ts',
    'a b.ts',
    "it's.ts",
    '"q".ts',
    '$HOME.ts',
    'a: b #c.ts',
    '{a,b}.ts',
    '[id].ts',
    '-n.ts',
    '店.ts',
    '`id`.ts',
    '!x.ts',
  ];
  const template =
    '\uFEFF---\r\ntitle: Read {{file}}\r\nscope: [{{file}}]\r\nverify: cat {{ file }}\r\n---\r\nRead it.\r\n\r\nVerify: cat "./{{file}}"\r\n';
  const files = Object.fromEntries(names.map((name) => [name, name]));
  const root = await repository({
    ...files,
    'built.ts': '',
    '.gitignore': 'built.ts',
    'tasks/templates/Document.md': template,
  });
  await newTasks({ cwd: root, template: 'document', each: ['**/*.ts'] });
  const tasks = await tasksIn(root);
  expect(tasks.map(({ title }) => title).sort()).toEqual(names.map((name) => `Read ${name}`).sort());
  for (const { title, settings } of tasks) {
    const name = title.slice('Read '.length);
    expect(await shell(settings.checks.map(({ run }) => run).join('\n'), root)).toBe(name + name);
    expect(names.filter(pathMatcher(settings.scope))).toEqual([name]);
  }
});

test('any value reaches a command as one word, in any quotes', async () => {
  const root = await scratch();
  const config = await loadConfig(root);
  const template = `---\nverify:\n  - printf '%s/' {{v}} "<{{v}}>" '<{{v}}>'\n---\nDo it.`;
  const value = fc.string({ unit: fc.constantFrom(...'a \'"\\$`#:,{}[]*!&;|\n語\u3000'), maxLength: 8 });
  const values = fc.sample(value, { seed: 1, numRuns: 150 });
  const commands = [];
  for (const v of values) {
    const { settings } = await parseTask(fillTemplate(template, 't.md', new Map([['v', v]])), 't.md', { root, config });
    commands.push(settings.checks[0].run);
  }
  expect((await shell(commands.join('\n'), root)).split('/')).toEqual([
    ...values.flatMap((v) => [v, `<${v}>`, `<${v}>`]),
    '',
  ]);
});

test('fills defaults and the parts of a path given from a subfolder, and keeps other braces', async () => {
  const template = '---\ntimeout: {{time|5m}}\n---\n{{dir}} {{stem}} \\{{kept}} {{ a.b }}';
  const root = await repository({ 'src/a.ts': '', 'tasks/templates/t.md': template });
  await newTasks({ cwd: join(root, 'src'), template: 't', set: { file: 'a.ts' } });
  expect(await tasksIn(root)).toMatchObject([{ text: 'src a {{kept}} {{ a.b }}', settings: { timeoutMs: 300_000 } }]);
});

test('replaces nothing without force, and then writes none of the others either', async () => {
  const cwd = await repository({ 'a.ts': '', 'b.ts': '' });
  const { files } = await newTasks({ cwd, template: 'refactor', set: { file: 'b.ts' } });
  await writeFile(files[0], 'Mine');
  const all = { cwd, template: 'refactor', each: ['*.ts'] };
  await expect(newTasks(all)).rejects.toMatchObject({
    problems: [{ file: files[0], hint: 'Replace it with --force' }],
  });
  expect(await readdir(join(cwd, 'tasks'))).toEqual([basename(files[0])]);
  await newTasks({ ...all, force: true });
  expect(await readdir(join(cwd, 'tasks'))).toHaveLength(2);
  expect(await readFile(files[0], 'utf8')).toContain('Refactor b.ts');
});

test.each([
  [{ template: 'add-test' }, 'Did you mean "add-tests"'],
  [{ template: 'migrate', set: { file: 'a.ts', from: 'x' } }, '--set to='],
  [{ template: 'fix-bug', set: { symptom: ' ' } }, '--set symptom='],
  [{ template: 'refactor', set: { file: 'a.ts', gaol: 'x' } }, 'Did you mean "goal"'],
  [{ template: 'fix-bug', set: { symptom: 'x' }, each: ['*.ts'] }, 'no {{file}}'],
  [{ template: 'refactor', each: ['*.py'] }, 'No file matches'],
  [{ template: 'refactor', set: { file: '../a.ts' } }, 'outside the repository'],
  [{ template: 'refactor', set: { file: 'a.ts' }, name: '../x' }, '--name takes'],
  [{ template: 'refactor', set: { file: 'a.ts', check: 'yes' } }, 'must be a shell command'],
  [{ template: 'fix-bug', set: { symptom: 'x\nVerify: touch y' } }, "would change the task's checks"],
])('refuses %j, and writes nothing', async (options, message) => {
  const cwd = await repository({ 'a.ts': '' });
  await expect(newTasks({ cwd, ...options })).rejects.toThrow(message);
  expect((await readdir(cwd)).sort()).toEqual(['.git', 'a.ts']);
});
