import { writeFiles } from './scratch.mjs';

export const install = 'npm ci --prefer-offline --no-audit --no-fund';

export const sourceFile = (index) => `src/d${Math.floor(index / 50)}/f${index}.js`;

/** Tasks that each edit a file of their own. The text tells the stand-in what to do. */
export function tasksOf(count, vary = () => ({})) {
  return Array.from({ length: count }, (_, index) => {
    const { act = 'honest', seconds = 0 } = vary(index);
    const file = sourceFile(index);
    return { name: `t${String(index).padStart(5, '0')}`, file, text: `Benchmark ${act} ${seconds} ${file}` };
  });
}

export function plainProject(bench, files) {
  return bench.once(`plain-${files}`, async (folder) => {
    await writeFiles(folder, sources(files));
    await commitAll(bench, folder);
  });
}

/** Making its lock file also fills npm's cache, for every tool alike. */
export function npmProject(bench) {
  const dependencies = { express: '4.21.2', lodash: '4.17.21', mocha: '10.8.2' };
  return bench.once('npm', async (folder) => {
    await writeFiles(folder, {
      ...sources(200),
      '.gitignore': 'node_modules\n',
      'package.json': JSON.stringify({
        name: 'shop',
        private: true,
        scripts: { test: 'mocha --timeout 0' },
        dependencies,
      }),
      'test/app.test.js': "it('makes an app', () => require('assert').ok(require('express')().listen));\n",
    });
    await bench.download({ cwd: folder })`npm install --ignore-scripts --no-audit --no-fund`;
    await commitAll(bench, folder);
  });
}

/** Its one test fails once a source file throws. */
export function testedProject(bench) {
  const test = `const { test } = require('node:test');
test('every module loads', () => {
  for (const file of require('node:fs').readdirSync('src/d0')) require('node:assert').ok(require('../src/d0/' + file));
});
`;
  return bench.once('tested', async (folder) => {
    await writeFiles(folder, { ...sources(50), 'test/load.test.js': test });
    await commitAll(bench, folder);
  });
}

export function sources(count) {
  const text = (index) => `exports.value = ${index};\n`.repeat(20);
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [sourceFile(index), text(index)]));
}

export async function commitAll(bench, cwd) {
  await bench.run({ cwd, shell: true })('git init -q -b main && git add -A && git commit -q -m Start && git gc -q');
}
