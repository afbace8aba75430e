import { posix } from 'node:path';
import type { FileVersions } from '../../git/versions.js';
import { splitInlineTests } from '../suite/inline-tests.js';
import { isFixture, isTestCode } from '../suite/paths.js';
import { isTestConfig } from './config-files.js';
import { type PlacedStep, parseJson, scriptsOf } from './expand.js';
import { isChecker, programFile } from './tools.js';

/** What a file is to the checks. A `shared` file holds both source and tests, or both source and settings. */
export type Role = 'test' | 'fixture' | 'runner' | 'shared' | 'source';

export interface Layers {
  roleOf(path: string): Role;
  /** A shared file with the source of one version and the tests and settings of another. */
  combine(path: string, source: string, tests: string): string;
}

const runnerKeys = ['jest', 'mocha', 'ava'];
const runnerSection = /^\[(?:tool[.:])?pytest\b/;

/** Tells the code under test from what tests it, given the steps of the base's checks. */
export function layersOf(steps: PlacedStep[]): Layers {
  const places = steps.flatMap(({ via }) => via);
  const executed = steps.map(({ words, cwd }) => posix.join(cwd, programFile(words) ?? ''));
  const checkers = new Set(
    [...places.filter(({ name }) => name === undefined).map(({ path }) => path), ...executed].filter(isChecker),
  );
  return {
    roleOf(path: string): Role {
      if (isTestConfig(path)) return 'runner';
      if (checkers.has(path)) return places.some((place) => place.path === path) ? 'runner' : 'test';
      if (isTestCode(path)) return 'test';
      if (isFixture(path)) return 'fixture';
      return /\.rs$|(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini)$/.test(path) ? 'shared' : 'source';
    },
    combine(path: string, source: string, tests: string): string {
      if (path.endsWith('.rs')) return combineRust(source, tests);
      if (!path.endsWith('.json')) return combineSections(source, tests);
      const scripts = places.flatMap((place) => (place.path === path && place.name ? [place.name] : []));
      return combinePackage(source, tests, scripts);
    },
  };
}

/** Whether the change to a shared file is in its tests or settings. */
export function changesTestLayer({ path, before = '', after = '' }: FileVersions, { combine }: Layers): boolean {
  return combine(path, after, before) !== after;
}

function combineRust(source: string, tests: string): string {
  const [own, other] = [splitInlineTests(source), splitInlineTests(tests)];
  return own.tests === other.tests ? source : `${own.source}\n${other.tests}`;
}

function combineSections(source: string, tests: string): string {
  const part = (text: string, ofRunner: boolean): string =>
    text
      .split(/^(?=\[)/m)
      .filter((section) => runnerSection.test(section) === ofRunner)
      .join('')
      .trim();
  return part(source, true) === part(tests, true) ? source : `${part(source, false)}\n\n${part(tests, true)}\n`;
}

function combinePackage(source: string, tests: string, names: string[]): string {
  const [own, other] = [parseJson(source), parseJson(tests)];
  if (own === undefined || other === undefined) return source;
  const scripts = scriptsOf(tests);
  const hooks = names.flatMap((name) => [`pre${name}`, name, `post${name}`]);
  const combined = {
    ...own,
    ...Object.fromEntries(runnerKeys.map((key) => [key, other[key]])),
    ...(hooks.length > 0 && {
      scripts: { ...scriptsOf(source), ...Object.fromEntries(hooks.map((name) => [name, scripts[name]])) },
    }),
  };
  return JSON.stringify(combined) === JSON.stringify(own) ? source : JSON.stringify(combined, undefined, 2);
}
