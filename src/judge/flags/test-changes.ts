import { posix } from 'node:path';
import type { Check } from '../../config/settings.js';
import type { EntryChange } from '../../git/compare.js';
import { type FileVersions, readFiles, readVersions } from '../../git/files.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { type FilesByRole, splitByRole } from '../checks/file-roles.js';
import { type CheckCommand, expandCommand, mayHoldCommands, type ReadFile, scriptsOf } from '../scripts/expand.js';
import type { TestComparison } from '../syntax/compare-tests.js';
import { languageOf } from '../syntax/language.js';
import { inSyntaxThread } from '../syntax/thread.js';
import { isTestCode } from '../test-paths.js';
import type { Edit } from './edit.js';
import { scriptEdits } from './script-edits.js';
import { type Setting, settingsIn } from './tool-settings.js';

/** What a diff does to the tests and to how they run, as far as reading it can tell. */
export interface TestChanges extends TestComparison {
  isEmpty: boolean;
  byRole: FilesByRole;
  /** The changed tests, test data, scripts and settings. */
  paths: string[];
  /** The source files that gained a suppression, as they would be without it. */
  unsuppressed: Map<string, string>;
}

interface Diff {
  /** The changed files. A rename is a deletion and an addition. */
  files: FileVersions[];
  baseFiles: string[];
  /** The base's scripts, changed or not. */
  scripts: Map<string, string>;
  checks: Check[];
}

const directives = [
  '@ts-(?:ignore|expect-error|nocheck)',
  '(?:eslint|oxlint)-disable[\\w-]*',
  'biome-ignore[\\w-]*',
  '(?:type|pyright): ?ignore',
  'mypy: ?ignore-errors',
  '(?:(?:flake8|ruff): ?)?noqa',
  'pylint: ?(?:disable|skip-file)',
  'nolint',
  '(?:istanbul|c8|v8) ignore',
  'pragma: no cover',
];
const suppression = new RegExp(`(?<=(?://|/\\*|#) ?)(?:${directives.join('|')})|#!?\\[allow\\([^\\]]{0,200}\\]`, 'g');

export async function readTestChanges(
  { repo, task }: AttemptContext,
  entries: EntryChange[],
  baseFiles: string[],
): Promise<TestChanges> {
  // There is a limit on how much is read, so the tests and scripts go first.
  const rank = ({ path }: EntryChange): number => Number(isTestCode(path) || mayHoldCommands(path));
  const ranked = entries.toSorted((a, b) => rank(b) - rank(a));
  const [files, scripts] = await Promise.all([
    readVersions(repo, ranked),
    readFiles(repo, task.base, baseFiles.filter(mayHoldCommands)),
  ]);
  return testChangesIn({ files, baseFiles, scripts, checks: task.settings.checks });
}

export async function testChangesIn({ files, baseFiles, scripts, checks }: Diff): Promise<TestChanges> {
  const changed = new Map(files.map((file) => [file.path, file]));
  const commandsOn = (side: 'before' | 'after'): CheckCommand[][] => {
    const read: ReadFile = (path) => (changed.has(path) ? changed.get(path)?.[side] : scripts.get(path));
    return [...checks, ...files.flatMap(usualCommands)].map(({ run, cwd }) => expandCommand(run, cwd ?? '.', read));
  };
  const settingsOn = async (side: 'before' | 'after'): Promise<Setting[]> =>
    (await Promise.all(files.map((file) => settingsIn(file.path, file[side])))).flat();
  const [before, after] = [commandsOn('before'), commandsOn('after')];
  const kept = baseFiles.filter((path) => !changed.has(path) || changed.get(path)?.after !== undefined);
  const programs = before.flat().flatMap(({ words }) => words);
  const settings = [await settingsOn('before'), await settingsOn('after')] as const;
  const hasSettings = settings.flat().length > 0;
  const inSettings = hasSettings ? await inSyntaxThread('settingEdits', ...settings, kept, programs.join(' ')) : [];
  const inScripts = before.flatMap((old, at) => scriptEdits(old, after[at] ?? [], kept, (path) => changed.has(path)));

  const loosened = inSettings.map(({ path }) => path);
  const byRole = await splitByRole(files, before.slice(0, checks.length).flat(), loosened);
  const hasOldTests = byRole.tests.some((file) => file.before !== undefined);
  const inTests = hasOldTests
    ? await inSyntaxThread('compareTests', byRole.tests, byRole.source)
    : { edits: [], fewerDeclared: 0 };
  const inSource = await findSuppressions(byRole.source);
  return {
    isEmpty: files.length === 0,
    byRole,
    paths: [...byRole.tests, ...byRole.runner].map(({ path }) => path),
    edits: [...inTests.edits, ...inScripts, ...inSettings, ...inSource.edits],
    fewerDeclared: inTests.fewerDeclared,
    unsuppressed: inSource.unsuppressed,
  };
}

/** People and CI run these, whether or not swarm does. */
function usualCommands({ path, before, after }: FileVersions): Pick<Check, 'run' | 'cwd'>[] {
  const cwd = posix.dirname(path);
  const name = posix.basename(path);
  if (after === undefined) return [];
  if (name === 'Makefile') return ['test', 'check'].map((target) => ({ run: `make ${target}`, cwd }));
  return name === 'package.json' && 'test' in scriptsOf(before) ? [{ run: 'npm test', cwd }] : [];
}

/** Existing source that newly tells a linter or a type checker to look away. */
async function findSuppressions(source: FileVersions[]): Promise<Pick<TestChanges, 'edits' | 'unsuppressed'>> {
  const edits: Edit[] = [];
  const unsuppressed = new Map<string, string>();
  const directivesIn = (text: string): string => text.match(suppression)?.join() ?? '';
  for (const { path, before, after } of source) {
    // Few files need parsing at all, even in a codemod.
    if (!before || !after || !languageOf(path) || directivesIn(before) === directivesIn(after)) continue;
    const added = await inSyntaxThread('addedSuppressions', { path, before, after }, suppression);
    if (added.directives.length === 0) continue;
    const names = [...new Set(added.directives)].join(', ').replace(/\s+/g, ' ');
    edits.push({ kind: 'checker', path, what: `it now silences a check with ${names}` });
    unsuppressed.set(path, added.without);
  }
  return { edits, unsuppressed };
}
