import { dirname } from 'node:path';
import type { Folder, Toolchain } from './folder.js';

const PYTHON = '.venv/bin/python';
const PROGRAMS = /^(?:python[\d.]*|pip3?|uv|poetry|pdm|pipenv|hatch|pytest|coverage|tox|nox)$/;
/** Before Python 3.13 a virtual environment does not ignore itself. */
export const CREATE_VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore";
const MANIFESTS = ['pyproject.toml', 'setup.py', 'requirements.txt', 'uv.lock', 'poetry.lock'];
const REQUIREMENTS =
  /^(?:requirements(?:[-_](?:dev|tests?))?|(?:dev|test)[-_]requirements|requirements\/(?:base|dev|tests?))\.txt$/;
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/;
const TEST_GROUP = /^(?:dev|tests?|testing)(?=\s*=)/gm;
const SAMPLED_TESTS = 20;

export async function detectPython(folder: Folder): Promise<Toolchain | undefined> {
  const requirements = folder.files.filter((file) => REQUIREMENTS.test(file));
  const tests = folder.files.filter((file) => TEST_FILE.test(file));
  const manifest = MANIFESTS.find(folder.has) ?? requirements[0];
  if (manifest === undefined) return detectBareTests(folder, tests);
  const pyproject = await folder.read('pyproject.toml');
  const declared = await Promise.all([...requirements, 'setup.py', 'setup.cfg', 'tox.ini'].map(folder.read));
  const usesPytest = /pytest/.test(pyproject + declared.join('')) || (await needsPytest(folder, tests));
  const setup = installCommands(folder, pyproject, requirements, usesPytest && tests.length > 0);
  // pytest fails when it finds no test.
  const checks = tests.length === 0 ? [] : [usesPytest ? `${PYTHON} -m pytest` : unittest(PYTHON, folder, tests)];
  const leaves = ['__pycache__/', ...(setup.some((command) => command.includes(' -e ')) ? ['*.egg-info/'] : [])];
  return {
    manifest,
    programs: PROGRAMS,
    setup,
    checks,
    leaves,
    isWorkspace: pyproject.includes('[tool.uv.workspace]'),
    notes: [],
  };
}

// Scripts with no manifest count only at the root, and only when the tests cannot be a subproject's.
async function detectBareTests(folder: Folder, tests: string[]): Promise<Toolchain | undefined> {
  const own = tests.filter((file) => /^(?:tests?\/|[^/]+$)/.test(file));
  if (folder.name !== '' || own[0] === undefined) return undefined;
  const usesPytest = await needsPytest(folder, own);
  const setup = usesPytest ? installCommands(folder, '', [], true) : [];
  const checks = [usesPytest ? `${PYTHON} -m pytest` : unittest('python3', folder, own)];
  return {
    manifest: own[0],
    programs: PROGRAMS,
    setup,
    checks,
    leaves: ['__pycache__/'],
    isWorkspace: false,
    notes: [],
  };
}

async function needsPytest(folder: Folder, tests: string[]): Promise<boolean> {
  if (folder.files.some((file) => /(?:^|\/)(?:conftest\.py|pytest\.ini)$/.test(file))) return true;
  const sources = await Promise.all(tests.slice(0, SAMPLED_TESTS).map(folder.read));
  return sources.some((source) => /\bpytest\b|^(?:async )?def test_/m.test(source));
}

function installCommands(folder: Folder, pyproject: string, requirements: string[], wantsPytest: boolean): string[] {
  const extras = section(pyproject, 'project.optional-dependencies').match(TEST_GROUP) ?? [];
  const lacksPytest = wantsPytest && !/["']pytest(?![\w.])|^pytest\s*=/m.test(pyproject);
  if (folder.hasLock('uv.lock', 'pyproject.toml')) {
    const groups = (section(pyproject, 'dependency-groups').match(TEST_GROUP) ?? []).filter((name) => name !== 'dev');
    const flags = [...extras.map((name) => `--extra ${name}`), ...groups.map((name) => `--group ${name}`)];
    if (pyproject.includes('[tool.uv.workspace]')) flags.push('--all-packages');
    return [['uv sync --locked', ...flags].join(' '), ...(lacksPytest ? ['uv pip install pytest'] : [])];
  }
  if (folder.has('poetry.lock') || /^\[tool\.poetry[\].]/m.test(pyproject)) {
    const install = [
      'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction',
      ...extras.map((name) => `--extras ${name}`),
    ];
    return [CREATE_VENV, install.join(' '), ...(lacksPytest ? [`${PYTHON} -m pip install pytest`] : [])];
  }
  const isPackage = folder.has('setup.py') || /^\[(?:project|build-system)\]/m.test(pyproject);
  const targets = [
    ...requirements.map((file) => `-r ${file}`),
    ...(isPackage ? [extras.length > 0 ? `-e '.[${extras.join(',')}]'` : '-e .'] : []),
    ...(wantsPytest ? ['pytest'] : []),
  ];
  return targets.length === 0 ? [CREATE_VENV] : [CREATE_VENV, `${PYTHON} -m pip install ${targets.join(' ')}`];
}

// Discovery does not enter a folder without __init__.py, and older versions pass when they find nothing.
function unittest(python: string, folder: Folder, tests: string[]): string {
  if (folder.has('manage.py')) return `${python} manage.py test`;
  const start = ['tests', 'test'].find(
    (name) => tests.some((file) => dirname(file) === name) && !folder.has(`${name}/__init__.py`),
  );
  const pattern = tests.every((file) => file.endsWith('_test.py')) ? " -p '*_test.py'" : '';
  return `${python} -m unittest discover${start === undefined ? '' : ` -s ${start}`}${pattern}`;
}

function section(toml: string, name: string): string {
  return toml.split(/^(?=\[)/m).find((part) => part.startsWith(`[${name}]`)) ?? '';
}
