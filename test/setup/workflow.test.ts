import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { detectProject } from '../../src/setup/detect/detect-project.js';
import { holds } from '../../src/setup/detect/workflow/expressions.js';
import { scratch } from '../config/scratch.js';

async function detect(workflow, files = {}) {
  const root = await scratch({ '.github/workflows/ci.yml': workflow, ...files });
  await execa('git', ['init', '--quiet'], { cwd: root });
  await execa('git', ['add', '.'], { cwd: root });
  return detectProject(root);
}

/** `@{x}` stands for one of GitHub's expressions. */
const withExpressions = (text) => text.replace(/@\{(.*?)\}/g, (_, inner) => `$\{{ ${inner} }}`);
const job = (...runs) => JSON.stringify({ on: 'push', jobs: { test: { steps: runs.map((run) => ({ run })) } } });
const NODE = {
  'package.json': JSON.stringify({
    scripts: { test: 'jest', lint: 'eslint .', build: 'tsc', all: 'tsc && npm publish' },
  }),
};

test('follows a workflow through its matrix, conditions and local actions, also with a BOM and CRLF', async () => {
  const workflow = withExpressions(`on: [pull_request]
env: { FORCE_COLOR: 1, TOKEN: "@{secrets.TOKEN}" }
jobs:
  windows: { runs-on: windows-latest, steps: [run: npm run test:windows] }
  deploy: { environment: production, steps: [run: npm run test:live] }
  lint: { steps: [run: npm ci, run: npm run lint] }
  test:
    runs-on: "@{matrix.os}"
    strategy: { matrix: { os: [macos-latest, ubuntu-latest], version: [3.10, 3.11] } }
    services: { db: { image: "postgres:16" } }
    steps:
      - uses: ./.github/actions/prepare
      - run: sudo apt-get install libfoo
      - run: npm run build
      - run: ./scripts/announce
      - run: npm run all
      - { run: npm run test:mac, if: "runner.os == 'macOS'" }
      - { run: npm run test:api, env: { KEY: "@{secrets.KEY}" } }
      - run: npm test -- @{steps.pick.outputs.files}
      - { run: "npm test -- --for @{matrix.version}", env: { TZ: Asia/Tokyo } }
  again: { steps: [run: npm ci, run: npm test] }
`);
  const action = withExpressions('inputs: { how: { default: ci } }\nruns:\n  steps:\n    - run: npm @{inputs.how}\n');
  const files = { ...NODE, '.github/actions/prepare/action.yml': action };
  const found = await detect(workflow, files);
  expect(found.fromWorkflows).toEqual({
    source: '.github/workflows/ci.yml',
    setup: ['npm ci', 'npm run build'],
    checks: [{ run: 'export TZ=Asia/Tokyo && npm test -- --for 3.10' }, { run: 'npm run lint' }],
  });
  expect(found.notes.join('\n')).toMatch(
    /postgres:16.*"services".*sudo.*publishes: npm run all.*secret: npm run test:api.*only GitHub/s,
  );
  expect((await detect(`\ufeff${workflow.replaceAll('\n', '\r\n')}`, files)).fromWorkflows).toEqual(
    found.fromWorkflows,
  );
});

test.for([
  [
    'one step that does it all',
    job('cd web\nnpm ci && \\\n  npm test'),
    { 'web/package.json': '{}' },
    { setup: ['cd web && npm ci'], checks: [{ run: 'npm test', cwd: 'web' }] },
  ],
  [
    'pip, which gets a virtual environment',
    job('pip install -e .', 'pytest'),
    { 'setup.py': '' },
    {
      setup: [expect.stringContaining('-m venv'), '. .venv/bin/activate && pip install -e .'],
      checks: [{ run: '. .venv/bin/activate && pytest' }],
    },
  ],
  [
    'tests that download, and a project that the workflow leaves out',
    job('go test -race ./...'),
    { 'go.mod': '', 'cli/Cargo.toml': '' },
    {
      setup: ['go mod download', 'cd cli && cargo fetch'],
      checks: [{ run: 'go test -race ./...' }, { run: 'cargo test --offline', cwd: 'cli' }],
    },
  ],
  [
    'an install that is joined to an unknown command',
    job('npm ci || ./report', 'npm test'),
    NODE,
    { setup: ['npm install --no-package-lock'] },
  ],
  [
    'a build folder in the workspace',
    withExpressions(`on: push
jobs:
  test:
    steps:
      - run: cmake -E make_directory @{github.workspace}/out
      - { run: cmake $GITHUB_WORKSPACE/test, working-directory: "@{github.workspace}/out" }
      - { run: ctest, working-directory: "@{github.workspace}/out" }
      - { run: make test, working-directory: other-checkout }`),
    {},
    { setup: ['cmake -E make_directory ./out', 'cd out && cmake ../test'], checks: [{ run: 'ctest', cwd: 'out' }] },
  ],
  [
    'a script that rewrites the expected output, with its comparison',
    job('cd tests\n./unittest.sh\ncd ..\n./announce.sh', 'git diff --exit-code'),
    { 'tests/unittest.sh': 'cc a.c\n./a.out > a.txt' },
    { checks: [{ run: './unittest.sh && cd .. && git diff --exit-code', cwd: 'tests' }] },
  ],
])('reads %s', async ([, workflow, files, plan]) => {
  expect((await detect(workflow, files)).fromWorkflows).toMatchObject(plan);
});

test.for([
  ['broken YAML', 'jobs: ['],
  ['an empty file', ''],
  ['a release', 'on: { push: { tags: [v*] } }\njobs: { a: { steps: [run: npm test] } }'],
  ['no tests', job('npm ci', 'npm run lint')],
])('takes nothing from %s', async ([, workflow]) => {
  expect((await detect(workflow, NODE)).fromWorkflows).toBeUndefined();
});

test('decides a condition only where every unknown value would give the same answer', () => {
  const term = fc.constantFrom("a == 'x'", "a != 'x'", 'b', '!b', "c == 'x'", '!c');
  const conditions = fc.array(fc.array(term, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(conditions, (alternatives) => {
      const condition = alternatives.map((terms) => terms.join(' && ')).join(' || ');
      const known = holds(condition, { a: 'X', b: '' });
      for (const c of ['x', '']) {
        const truths = ["a == 'x'", '!b', c ? "c == 'x'" : '!c'];
        const truth = alternatives.some((terms) => terms.every((each) => truths.includes(each)));
        expect(holds(condition, { a: 'X', b: '', c })).toBe(truth);
        expect(known ?? truth).toBe(truth);
      }
    }),
    { seed: 1 },
  );
});

test('writes a check once, however often the workflow runs it', async () => {
  const found = await detect(job('npm ci', 'npm test', 'npm run lint', 'npm test'), NODE);
  expect(found.fromWorkflows.checks).toEqual([{ run: 'npm test' }, { run: 'npm run lint' }]);
});
