import { posix } from 'node:path';
import type { FileVersions } from '../../git/files.js';
import { isTestConfig, isToolConfig } from '../flags/tool-settings.js';
import { type CheckCommand, parseJson, scriptsOf } from '../scripts/expand.js';
import { isChecker, programFile } from '../scripts/tools.js';
import { inSyntaxThread } from '../syntax/thread.js';
import { isFixture, isProse, isTestCode } from '../test-paths.js';

/** The changed files, sorted into the code under test and what tests it. Of a mixed file, each has its own part. */
export interface FilesByRole {
  source: FileVersions[];
  /** Test code and test data. */
  tests: FileVersions[];
  /** The scripts and settings that say how the checks run. */
  runner: FileVersions[];
  /** The source part of each mixed file, changed or not. */
  mixed: Map<string, FileVersions>;
}

interface Parts {
  source: string;
  tests: string;
}

const mixedFile = /\.rs$|(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/;
const toolKeys = ['jest', 'mocha', 'ava', 'c8', 'nyc', 'eslintConfig'];
const toolSection = /^\[+(?:tool[.:])?(?:pytest|coverage|ruff|mypy|pyright|pylint|flake8|lints)\b/;

/** `commands` are those of the base's checks, and `loosened` the files whose settings now check less. */
export async function splitByRole(
  files: FileVersions[],
  commands: CheckCommand[],
  loosened: string[],
): Promise<FilesByRole> {
  const places = commands.flatMap(({ via }) => via);
  const scripts = places.flatMap(({ path, name }) => (name === undefined && isChecker(path) ? [path] : []));
  const executed = commands.map(({ words, cwd }) => posix.join(cwd, programFile(words) ?? '')).filter(isChecker);
  const byRole: FilesByRole = { source: [], tests: [], runner: [], mixed: new Map() };
  for (const file of files) {
    const { path } = file;
    if (isTestConfig(path) || scripts.includes(path)) byRole.runner.push(file);
    else if (isTestCode(path) || isFixture(path) || executed.includes(path)) byRole.tests.push(file);
    else if (mixedFile.test(path)) {
      const names = places.flatMap((place) => (place.path === path && place.name ? [place.name] : []));
      const [old, now] = [await split(path, file.before, names), await split(path, file.after, names)];
      const source = { path, before: old?.source, after: now?.source };
      const tests = { path, before: old?.tests || undefined, after: now?.tests || undefined };
      byRole.mixed.set(path, source);
      if (source.before?.trim() !== source.after?.trim()) byRole.source.push(source);
      if (tests.before !== tests.after) byRole[path.endsWith('.rs') ? 'tests' : 'runner'].push(tests);
    } else if (loosened.includes(path)) byRole.runner.push(file);
    else if (!isProse(path) && !isToolConfig(path)) byRole.source.push(file);
  }
  return byRole;
}

/** A mixed file with the source of one version, and the tests or settings of another. */
export function joinParts(path: string, { source, tests }: Parts): string {
  const own = path.endsWith('.json') ? parseJson(source) : undefined;
  if (own === undefined) return `${[source.trimEnd(), tests.trimEnd()].filter(Boolean).join('\n\n')}\n`;
  const scripts = { ...scriptsOf(source), ...scriptsOf(tests) };
  return JSON.stringify({ ...own, ...parseJson(tests), scripts }, undefined, 2);
}

async function split(path: string, text: string | undefined, scripts: string[]): Promise<Parts | undefined> {
  if (text === undefined) return undefined;
  if (path.endsWith('.json')) return splitPackage(text, scripts);
  if (path.endsWith('.rs'))
    return /#\[.*test/.test(text) ? inSyntaxThread('splitInlineTests', text) : { source: text, tests: '' };
  const sections = text.split(/^(?=\[)/m).map((section) => `${section.trimEnd()}\n`);
  const part = (ofTools: boolean): string =>
    sections.filter((section) => toolSection.test(section) === ofTools).join('');
  return { source: part(false), tests: part(true) };
}

function splitPackage(text: string, names: string[]): Parts {
  const manifest = parseJson(text);
  if (manifest === undefined) return { source: text, tests: '' };
  const hooks = names.flatMap((name) => [`pre${name}`, name, `post${name}`]);
  const pick = (object: object, keys: string[], wanted: boolean): object =>
    Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(key) === wanted));
  const part = (ofTools: boolean): string =>
    JSON.stringify({ ...pick(manifest, toolKeys, ofTools), scripts: pick(scriptsOf(text), hooks, ofTools) });
  return { source: part(false), tests: part(true) };
}
