import { dirname } from 'node:path';
import type { Folder } from './folder.js';
import type { Toolchain } from './toolchains.js';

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

export function detectPython(folder: Folder): Toolchain | undefined {
  const requirements = folder.files.filter((file) => REQUIREMENTS.test(file));
  const declared = MANIFESTS.find(folder.has) ?? requirements[0];
  // Scripts with no manifest count only at the root, and only when the tests cannot be a subproject's.
  const isOwn = (file: string): boolean => folder.name === '' && /^(?:tests?\/|[^/]+$)/.test(file);
  const tests = folder.files.filter((file) => TEST_FILE.test(file) && (declared || isOwn(file)));
  const manifest = declared ?? tests[0];
  if (manifest === undefined) return undefined;
  const pyproject = folder.read('pyproject.toml');
  const settings = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', ...requirements];
  const usesPytest =
    settings.some((file) => folder.read(file).includes('pytest')) ||
    folder.files.some((file) => /(?:^|\/)(?:conftest\.py|pytest\.ini)$/.test(file)) ||
    tests.slice(0, SAMPLED_TESTS).some((file) => /\bpytest\b|^(?:async )?def test_/m.test(folder.read(file)));
  const needsVenv = declared !== undefined || usesPytest;
  const setup = needsVenv ? installCommands(folder, pyproject, requirements, usesPytest && tests.length > 0) : [];
  const run = usesPytest ? `${PYTHON} -m pytest` : unittest(needsVenv ? PYTHON : 'python3', folder, tests);
  // pytest fails when it finds no test.
  const checks = tests.length === 0 ? [] : [run];
  const leaves = ['__pycache__/', ...(setup.some((command) => command.includes(' -e ')) ? ['*.egg-info/'] : [])];
  const isWorkspace = pyproject.includes('[tool.uv.workspace]');
  return { manifest, programs: PROGRAMS, setup, checks, leaves, isWorkspace };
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
    const poetry = 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-interaction';
    const install = [poetry, ...extras.map((name) => `--extras ${name}`)];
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
